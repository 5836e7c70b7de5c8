#include "dry_run.h"

#include "../runtime/objects/handle.h"
#include "../runtime/system/error.h"
#include "../runtime/system/fields.h"
#include "../runtime/system/scope.h"
#include "../runtime/transfers/mapping.h"

#include <inttypes.h>

bool is_dry_run;
bool is_looking_ahead;

// A buffer that has no memory. Addresses are used again, so it has a number too.
typedef struct {
  buffer_t buffer;
  uint64_t serial;
} planned_buffer_t;

// Ends the dry run.
static void end_dry_run(void *unused) {
  (void)unused;
  is_dry_run = is_looking_ahead = false;
}

void dry_run_start(bool looks_ahead) {
  check_not_dry_run();
  scope_defer(end_dry_run, NULL);
  is_dry_run = true;
  is_looking_ahead = looks_ahead;
}

buffer_t *work_buffer_new(context_t *context, type_t type, uint64_t length) {
  static uint64_t n_planned;
  if (!is_dry_run) {
    buffer_t *buffer = buffer_new(context, type, length, CL_MEM_READ_WRITE, context->queue);
    block_prefer_huge_pages(context->queue, buffer->block);
    return buffer;
  }
  planned_buffer_t *planned = resource_new(sizeof *planned, KIND_BUFFER, context, NULL);
  planned->buffer.type = type;
  planned->buffer.length = (size_t)length;
  planned->serial = n_planned++;
  return &planned->buffer;
}

SEXP dry_run_buffer_id(const buffer_t *buffer) {
  return Rf_mkChar(buffer->block ? format_text("input %p", (const void *)buffer)
                                 : format_text("temporary %" PRIu64,
                                               ((const planned_buffer_t *)buffer)->serial));
}

// Describes one use of a buffer, as a named list.
static SEXP describe_use(const kernel_arg_t *arg) {
  SEXP use = PROTECT(FIELDS("id", "type", "length", "is_written"));
  set_field(use, "id", Rf_ScalarString(dry_run_buffer_id(arg->buffer)));
  set_field(use, "type", Rf_mkString(type_name(arg->buffer->type)));
  set_field(use, "length", Rf_ScalarReal((double)arg->buffer->length));
  set_field(use, "is_written", Rf_ScalarLogical(arg->is_written));
  UNPROTECT(1);
  return use;
}

void dry_run_report(SEXP what, const kernel_arg_t *args, size_t count) {
  if (is_looking_ahead) {
    return;
  }
  PROTECT(what);
  SEXP report = PROTECT(FIELDS("what", "uses"));
  set_field(report, "what", what);
  SEXP uses = set_field(report, "uses", Rf_allocVector(VECSXP, (R_xlen_t)count));
  for (size_t i = 0; i < count; i++) {
    SET_VECTOR_ELT(uses, (R_xlen_t)i, args[i].buffer ? describe_use(&args[i]) : R_NilValue);
  }
  call_package("record_planned_launch", report);
  UNPROTECT(2);
}

void check_not_dry_run(void) {
  if (is_dry_run) {
    fail("state", "No values can be computed while `cl_explain()` is at work.");
  }
}
