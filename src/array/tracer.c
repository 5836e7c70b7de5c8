// A tracer's first datum is the vector that it stands for, and its second a `tracer_t`. R may
// change a copy, which stands for the tracer that it was made from until then.
#include "tracer.h"

#include "../graph/tape.h"
#include "array.h"
#include "vector.h"

#include <R_ext/Altrep.h>

typedef struct {
  uint64_t serial;
  // When it was last noted as read.
  uint64_t epoch;
  bool is_computed;
  bool is_copy;
} tracer_t;

// By SEXPTYPE.
static R_altrep_class_t classes[REALSXP + 1];

// Gives a tracer's fixed part.
static tracer_t *tracer_data(SEXP x) {
  return (tracer_t *)RAW(R_altrep_data2(x));
}

SEXP tracer_new(SEXP values, uint64_t serial, bool is_computed) {
  SEXP data = PROTECT(Rf_allocVector(RAWSXP, sizeof(tracer_t)));
  *(tracer_t *)RAW(data) = (tracer_t){serial, UINT64_MAX, is_computed, false};
  SEXP x = R_new_altrep(classes[TYPEOF(values)], values, data);
  // R then copies it before any change, to its values or to its attributes.
  MARK_NOT_MUTABLE(x);
  UNPROTECT(1);
  return x;
}

bool is_tracer(SEXP x) {
  return ALTREP(x) && element_of_vector(x) != NO_ELEMENT && TYPEOF(x) != CPLXSXP &&
         R_altrep_inherits(x, classes[TYPEOF(x)]);
}

// Counts an attribute.
static SEXP count_attribute(SEXP name, SEXP value, void *count) {
  (void)name;
  (void)value;
  ++*(size_t *)count;
  return NULL;
}

typedef struct {
  SEXP original;
  size_t count;
  bool differs;
} comparison_t;

// Compares one attribute of a copy with its original's.
static SEXP compare_attribute(SEXP name, SEXP value, void *data) {
  comparison_t *comparison = data;
  SEXP other = PROTECT(Rf_getAttrib(comparison->original, name));
  comparison->differs |= value != other && !R_compute_identical(value, other, 0);
  comparison->count--;
  UNPROTECT(1);
  return NULL;
}

bool tracer_is_unchanged(SEXP tracer) {
  if (!tracer_data(tracer)->is_copy) {
    return true;
  }
  comparison_t comparison = {.original = R_altrep_data1(tracer)};
  each_attribute(comparison.original, count_attribute, &comparison.count);
  each_attribute(tracer, compare_attribute, &comparison);
  return is_tracer(comparison.original) && !comparison.differs && comparison.count == 0;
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
    const uint32_t slot = tape_slot(data->serial);
    if (data->is_computed && tape_guards_computed && tape_depth == 0 && slot > 0) {
      tape_add_computed_guard(slot, tracer_values(tracer), false);
    } else {
      tape_note_read(slot, data->is_computed ? R_NilValue : tracer_values(tracer));
    }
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
  const bool gives_values = !only_notes;
  only_notes = false;
  tracer_note_read(x);
  if (gives_values && writable && tracer_data(x)->is_copy && is_tracer(R_altrep_data1(x))) {
    R_set_altrep_data1(x, copy_values(tracer_values(x)));
    tracer_data(x)->serial = 0;
  }
  return gives_values ? (void *)DATAPTR_RO(tracer_values(x)) : tracer_data(x);
}

// Gives the vector that a tracer stands for, to read it.
static SEXP values_to_read(SEXP x) {
  if (is_unnoted(x)) {
    only_notes = true;
    (void)DATAPTR_RO(x);
  }
  return tracer_values(x);
}

// Copies a tracer for R, as that does before each assignment to a part. This is no read.
static SEXP duplicate_of(SEXP x, Rboolean deep) {
  (void)deep;
  const tracer_t *data = tracer_data(x);
  SEXP original = data->is_copy ? R_altrep_data1(x) : x;
  if (!is_tracer(original) || tape_slot(data->serial) == 0) {
    return NULL;
  }
  SEXP own = PROTECT(Rf_allocVector(RAWSXP, sizeof *data));
  *(tracer_t *)RAW(own) = (tracer_t){data->serial, UINT64_MAX, data->is_computed, true};
  SEXP copy = R_new_altrep(classes[TYPEOF(x)], original, own);
  UNPROTECT(1);
  return copy;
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
  R_set_altrep_Duplicate_method(class, duplicate_of);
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
