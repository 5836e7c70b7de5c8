// A raw vector that has a length but no memory. R's own setters of attributes work on it, so an
// array's names and dimensions follow R's rules without a copy of them.
#include "../runtime/system/error.h"
#include "entries.h"

#include <R_ext/Altrep.h>

static R_altrep_class_t phantoms;

SEXP ffi_phantom(SEXP length) {
  return R_new_altrep(phantoms, length, R_NilValue);
}

static R_xlen_t phantom_length(SEXP x) {
  return (R_xlen_t)Rf_asReal(R_altrep_data1(x));
}

static SEXP phantom_duplicate(SEXP x, Rboolean deep) {
  (void)deep;
  return ffi_phantom(R_altrep_data1(x));
}

static void *phantom_data(SEXP x, Rboolean writable) {
  (void)x;
  (void)writable;
  fail("unsupported", "The values of this array are on the device.");
}

void phantom_init(DllInfo *dll) {
  phantoms = R_make_altraw_class("phantom", "ropencl", dll);
  R_set_altrep_Length_method(phantoms, phantom_length);
  R_set_altrep_Duplicate_method(phantoms, phantom_duplicate);
  R_set_altvec_Dataptr_method(phantoms, phantom_data);
}
