#include "chore.h"

#include "command.h"
#include "context.h"
#include "entries.h"

// A list whose one member is the chore, or NULL.
static SEXP holder;

static SEXP exchange(SEXP chore) {
  if (!holder) {
    holder = Rf_allocVector(VECSXP, 1);
    R_PreserveObject(holder);
  }
  SEXP old = VECTOR_ELT(holder, 0);
  SET_VECTOR_ELT(holder, 0, chore);
  return old;
}

SEXP ffi_set_chore(SEXP chore) {
  return exchange(chore);
}

void chore_run(queue_t *queue) {
  context_t *context = queue->resource.context;
  if (!holder || VECTOR_ELT(holder, 0) == R_NilValue || list_empty(&context->pending)) {
    return;
  }
  context_check(context, commands_flush(queue), "clFlush");
  SEXP chore = PROTECT(exchange(R_NilValue));
  Rf_eval(PROTECT(Rf_lang1(chore)), R_GlobalEnv);
  UNPROTECT(2);
}
