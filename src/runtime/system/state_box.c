#include "state_box.h"

#include "error.h"

#include <R_ext/Altrep.h>

static R_altrep_class_t state_boxes;

SEXP state_box_new(SEXP content, SEXP saver) {
  return R_new_altrep(state_boxes, content, saver);
}

SEXP state_box_content(SEXP x) {
  return R_altrep_inherits(x, state_boxes) ? R_altrep_data1(x) : R_NilValue;
}

SEXP state_box_state(SEXP x) {
  return R_altrep_inherits(x, state_boxes) && R_altrep_data1(x) == R_NilValue ? R_altrep_data2(x)
                                                                              : R_NilValue;
}

// Gives a box's length, which is 0.
static R_xlen_t no_length(SEXP x) {
  (void)x;
  return 0;
}

// Gives R a pointer for a box's values, of which there are none.
static void *no_data(SEXP x, Rboolean writable) {
  static Rbyte nothing;
  (void)x;
  (void)writable;
  return &nothing;
}

// Gives the state to serialize. A box that was read back is saved again as it came.
static SEXP save(SEXP x) {
  SEXP content = R_altrep_data1(x);
  return content == R_NilValue ? R_altrep_data2(x)
                               : call_package(CHAR(PRINTNAME(R_altrep_data2(x))), content);
}

// Makes a box of a saved state. Nothing is checked here, so that the rest of a workspace loads
// whatever this holds.
static SEXP restore(SEXP class, SEXP state) {
  (void)class;
  return R_new_altrep(state_boxes, R_NilValue, state);
}

void state_box_init(DllInfo *dll) {
  // Saved files know the class by this name.
  state_boxes = R_make_altraw_class("keepsake", "ropencl", dll);
  R_set_altrep_Length_method(state_boxes, no_length);
  R_set_altvec_Dataptr_method(state_boxes, no_data);
  R_set_altrep_Serialized_state_method(state_boxes, save);
  R_set_altrep_Unserialize_method(state_boxes, restore);
}
