// Shape proxies: raw vectors that have a length but no memory. R's own setters of attributes work
// on one, so an array's names and dimensions follow R's rules without a copy of them.
#include "../runtime/system/error.h"
#include "entries.h"

#include <R_ext/Altrep.h>

static R_altrep_class_t proxies;

// Makes a proxy of that length.
SEXP ffi_shape_proxy(SEXP length) {
  return R_new_altrep(proxies, length, R_NilValue);
}

// Gives a proxy's length.
static R_xlen_t proxy_length(SEXP x) {
  return (R_xlen_t)Rf_asReal(R_altrep_data1(x));
}

// Makes another proxy of the same length.
static SEXP proxy_duplicate(SEXP x, Rboolean deep) {
  (void)deep;
  return ffi_shape_proxy(R_altrep_data1(x));
}

// Raises an error, since a proxy has no values.
static void *proxy_data(SEXP x, Rboolean writable) {
  (void)x;
  (void)writable;
  fail("unsupported", "The values of this array are on the device.");
}

void shape_proxy_init(DllInfo *dll) {
  proxies = R_make_altraw_class("shape_proxy", "ropencl", dll);
  R_set_altrep_Length_method(proxies, proxy_length);
  R_set_altrep_Duplicate_method(proxies, proxy_duplicate);
  R_set_altvec_Dataptr_method(proxies, proxy_data);
}
