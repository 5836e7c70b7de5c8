#include "keepsake.h"

#include "error.h"

#include <R_ext/Altrep.h>

static R_altrep_class_t keepsakes;

SEXP keepsake_new(SEXP content, SEXP saver) {
  return R_new_altrep(keepsakes, content, saver);
}

SEXP keepsake_content(SEXP x) {
  return R_altrep_inherits(x, keepsakes) ? R_altrep_data1(x) : R_NilValue;
}

SEXP keepsake_state(SEXP x) {
  return R_altrep_inherits(x, keepsakes) && R_altrep_data1(x) == R_NilValue ? R_altrep_data2(x)
                                                                            : R_NilValue;
}

static R_xlen_t no_length(SEXP x) {
  (void)x;
  return 0;
}

static void *no_data(SEXP x, Rboolean writable) {
  static Rbyte nothing;
  (void)x;
  (void)writable;
  return &nothing;
}

static SEXP save(SEXP x) {
  SEXP content = R_altrep_data1(x);
  return content == R_NilValue ? R_altrep_data2(x)
                               : call_package(CHAR(PRINTNAME(R_altrep_data2(x))), content);
}

// Nothing is checked here, so that the rest of a workspace loads whatever this holds.
static SEXP restore(SEXP class, SEXP state) {
  (void)class;
  return R_new_altrep(keepsakes, R_NilValue, state);
}

void keepsake_init(DllInfo *dll) {
  keepsakes = R_make_altraw_class("keepsake", "ropencl", dll);
  R_set_altrep_Length_method(keepsakes, no_length);
  R_set_altvec_Dataptr_method(keepsakes, no_data);
  R_set_altrep_Serialized_state_method(keepsakes, save);
  R_set_altrep_Unserialize_method(keepsakes, restore);
}
