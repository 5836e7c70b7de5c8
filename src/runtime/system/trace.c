#include "trace.h"

#include "entries.h"
#include "error.h"

bool is_tracing;

void trace_record(const char *kind, const char *name, uint64_t bytes, double start) {
  const double seconds = os_clock() - start;
  const char *names[] = {"kind", "name", "bytes", "seconds", ""};
  SEXP step = PROTECT(Rf_mkNamed(VECSXP, names));
  SET_VECTOR_ELT(step, 0, Rf_mkString(kind));
  SET_VECTOR_ELT(step, 1, Rf_mkString(name));
  SET_VECTOR_ELT(step, 2, Rf_ScalarReal((double)bytes));
  SET_VECTOR_ELT(step, 3, Rf_ScalarReal(ISNAN(seconds) ? NA_REAL : seconds));
  call_package("record_step", step);
  UNPROTECT(1);
}

// Turns tracing on or off.
SEXP ffi_set_tracing(SEXP on) {
  is_tracing = Rf_asLogical(on) == TRUE;
  return R_NilValue;
}

// Gives the seconds on a clock that never steps.
SEXP ffi_clock(void) {
  return Rf_ScalarReal(os_clock());
}
