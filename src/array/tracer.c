// A tracer's first datum is the vector that it stands for, and its second a `tracer_t`.
#include "tracer.h"

#include "../graph/tape.h"

#include <R_ext/Altrep.h>

typedef struct {
  uint64_t serial;
  // When it was last noted as read.
  uint64_t epoch;
  bool is_computed;
} tracer_t;

// By SEXPTYPE.
static R_altrep_class_t classes[REALSXP + 1];

// Gives a tracer's fixed part.
static tracer_t *tracer_data(SEXP x) {
  return (tracer_t *)RAW(R_altrep_data2(x));
}

SEXP tracer_new(SEXP values, uint64_t serial, bool is_computed) {
  SEXP data = PROTECT(Rf_allocVector(RAWSXP, sizeof(tracer_t)));
  *(tracer_t *)RAW(data) = (tracer_t){serial, UINT64_MAX, is_computed};
  SEXP x = R_new_altrep(classes[TYPEOF(values)], values, data);
  // R then copies it before any change, to its values or to its attributes.
  MARK_NOT_MUTABLE(x);
  UNPROTECT(1);
  return x;
}

bool is_tracer(SEXP x) {
  return ALTREP(x) && element_of_vector(x) != NO_ELEMENT &&
         R_altrep_inherits(x, classes[TYPEOF(x)]);
}

uint64_t tracer_serial(SEXP x) {
  return is_tracer(x) ? tracer_data(x)->serial : 0;
}

SEXP tracer_values(SEXP x) {
  while (is_tracer(x)) {
    x = R_altrep_data1(x);
  }
  return x;
}

// Tells whether the tape has yet to hear of a read.
static bool is_unnoted(SEXP x) {
  const tracer_t *data = tracer_data(x);
  return is_recording && data->epoch != tape_epoch && tape_slot(data->serial) > 0;
}

void tracer_note_read(SEXP tracer) {
  tracer_t *data = tracer_data(tracer);
  if (is_unnoted(tracer)) {
    data->epoch = tape_epoch;
    tape_note_read(tape_slot(data->serial), data->is_computed ? R_NilValue : tracer_values(tracer));
  }
}

// Gives a tracer's length.
static R_xlen_t length_of(SEXP x) {
  return XLENGTH(R_altrep_data1(x));
}

// Whether the next call of data_of() is only to note a read. R turns its collector off for that
// method alone, and callers of the others do not expect a collection.
static bool only_notes;

// Gives R the address of the values.
static void *data_of(SEXP x, Rboolean writable) {
  (void)writable;
  const bool gives_values = !only_notes;
  only_notes = false;
  tracer_note_read(x);
  return gives_values ? (void *)DATAPTR_RO(R_altrep_data1(x)) : tracer_data(x);
}

// Gives the vector that a tracer stands for, to read it.
static SEXP values_to_read(SEXP x) {
  if (is_unnoted(x)) {
    only_notes = true;
    (void)DATAPTR_RO(x);
  }
  return R_altrep_data1(x);
}

// Gives that address if the values have one.
static const void *data_or_null(SEXP x) {
  return DATAPTR_OR_NULL(values_to_read(x));
}

// Gives R one double.
static double real_element(SEXP x, R_xlen_t i) {
  return REAL_ELT(values_to_read(x), i);
}

// Gives R one integer.
static int integer_element(SEXP x, R_xlen_t i) {
  return INTEGER_ELT(values_to_read(x), i);
}

// Gives R one logical.
static int logical_element(SEXP x, R_xlen_t i) {
  return LOGICAL_ELT(values_to_read(x), i);
}

// Sets the methods that all three classes share, and gives the class.
static R_altrep_class_t with_methods(R_altrep_class_t class) {
  R_set_altrep_Length_method(class, length_of);
  R_set_altvec_Dataptr_method(class, data_of);
  R_set_altvec_Dataptr_or_null_method(class, data_or_null);
  return class;
}

void tracer_init(DllInfo *dll) {
  classes[LGLSXP] = with_methods(R_make_altlogical_class("logical_tracer", "ropencl", dll));
  R_set_altlogical_Elt_method(classes[LGLSXP], logical_element);
  classes[INTSXP] = with_methods(R_make_altinteger_class("integer_tracer", "ropencl", dll));
  R_set_altinteger_Elt_method(classes[INTSXP], integer_element);
  classes[REALSXP] = with_methods(R_make_altreal_class("real_tracer", "ropencl", dll));
  R_set_altreal_Elt_method(classes[REALSXP], real_element);
}
