#include "status.h"

#include "../runtime/system/fields.h"
#include "../runtime/system/scope.h"

static const char *const status_classes[] = {[ROPENCL_ARGUMENT_ERROR] = "ropencl_argument_error",
                                             [ROPENCL_MEMORY_ERROR] = "ropencl_memory_error",
                                             [ROPENCL_DEVICE_ERROR] = "ropencl_device_error",
                                             [ROPENCL_STATE_ERROR] = "ropencl_state_error",
                                             [ROPENCL_UNSUPPORTED_ERROR] =
                                                 "ropencl_unsupported_error",
                                             [ROPENCL_DRIVER_ERROR] = "ropencl_driver_error",
                                             [ROPENCL_INTERRUPTED] = "interrupt"};

// A pair of the last failure's condition and its message, or NULL before the first call.
static SEXP failure;

typedef struct {
  SEXP (*body)(void *);
  void *data;
  ropencl_status_t status;
} attempt_t;

// Runs an attempt's body.
static SEXP run_body(void *data) {
  attempt_t *attempt = data;
  scope_run(attempt->body, attempt->data);
  attempt->status = ROPENCL_OK;
  return R_NilValue;
}

// Notes the condition that has ended an attempt.
static SEXP note_failure(SEXP condition, void *data) {
  attempt_t *attempt = data;
  for (ropencl_status_t status = ROPENCL_ARGUMENT_ERROR; status < ROPENCL_OTHER_ERROR; status++) {
    attempt->status = Rf_inherits(condition, status_classes[status]) ? status : attempt->status;
  }
  SETCAR(failure, condition);
  SEXP message = field(condition, "message");
  const bool has_text = Rf_isString(message) && XLENGTH(message) > 0;
  SETCDR(failure,
         Rf_mkCharCE(has_text ? Rf_translateCharUTF8(STRING_ELT(message, 0)) : "Interrupted.",
                     CE_UTF8));
  return R_NilValue;
}

// Runs an attempt, and catches its errors and Ctrl-C.
static void run_caught(void *attempt) {
  if (!failure) {
    SEXP pair = PROTECT(Rf_cons(R_NilValue, R_NilValue));
    R_PreserveObject(pair);
    failure = pair;
    UNPROTECT(1);
  }
  SEXP classes = PROTECT(Rf_allocVector(STRSXP, 2));
  SET_STRING_ELT(classes, 0, Rf_mkChar("error"));
  SET_STRING_ELT(classes, 1, Rf_mkChar("interrupt"));
  R_tryCatch(run_body, attempt, classes, note_failure, attempt, NULL, NULL);
  UNPROTECT(1);
}

ropencl_status_t status_of(SEXP (*body)(void *), void *data) {
  attempt_t attempt = {body, data, ROPENCL_OTHER_ERROR};
  if (!R_ToplevelExec(run_caught, &attempt) && failure) {
    SETCAR(failure, R_NilValue);
    SETCDR(failure, R_NilValue);
  }
  return attempt.status;
}

const char *last_message(void) {
  return failure && CDR(failure) != R_NilValue ? CHAR(CDR(failure)) : "R ended the call.";
}

SEXP last_condition(void) {
  return failure ? CAR(failure) : R_NilValue;
}
