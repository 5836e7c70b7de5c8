#include "idle.h"

#include "../objects/context.h"
#include "../system/entries.h"
#include "command.h"
#include "failure.h"
#include "pending.h"

// A list whose one member is the callback, or NULL.
static SEXP holder;

// Sets the callback, and gives the one before, which is no longer protected.
static SEXP exchange(SEXP callback) {
  if (!holder) {
    holder = Rf_allocVector(VECSXP, 1);
    R_PreserveObject(holder);
  }
  SEXP old = VECTOR_ELT(holder, 0);
  SET_VECTOR_ELT(holder, 0, callback);
  return old;
}

// Sets the idle callback to an R function or NULL, and gives the one before.
SEXP ffi_set_idle_callback(SEXP callback) {
  return exchange(callback);
}

void idle_callback_run(queue_t *queue) {
  context_t *context = queue->resource.context;
  if (!holder || VECTOR_ELT(holder, 0) == R_NilValue || list_empty(&context->pending)) {
    return;
  }
  context_check(context, commands_flush(queue), "clFlush");
  SEXP callback = PROTECT(exchange(R_NilValue));
  Rf_eval(PROTECT(Rf_lang1(callback)), R_GlobalEnv);
  UNPROTECT(2);
}
