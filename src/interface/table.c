#include "table.h"

#include "../array/array.h"
#include "../array/entries.h"
#include "../graph/dry_run.h"
#include "../runtime/objects/handle.h"
#include "../runtime/system/error.h"
#include "../runtime/system/fields.h"
#include "../runtime/system/scope.h"
#include "status.h"

#include <stdio.h>

// What a loan keeps alive.
typedef struct {
  object_t object;
  buffer_t *buffer;
  context_t *context;
  queue_t *queue;
  use_t use;
} lent_t;

// The arguments of any function of the table, and the R value that it makes.
typedef struct {
  SEXP x;
  ropencl_access_t access;
  ropencl_loan_t *loan;
  lent_t *lent;
  cl_event event;
  const char *type;
  uint64_t length;
  SEXP *result;
  SEXP made;
} call_t;

// Lets go of what a loan kept.
static void lent_destroy(void *self) {
  const lent_t *lent = self;
  object_release(lent->buffer);
  object_release(lent->queue);
  object_release(lent->context);
}

// Refuses a null pointer.
static void check_given(const void *pointer, const char *name) {
  if (!pointer) {
    fail("argument", "`%s` is a null pointer.", name);
  }
}

// Queues a marker that stands for the borrower's commands, and that also waits for the event in
// `data` unless that is NULL.
static cl_int enqueue_loan(enqueue_t *call, void *data) {
  cl_event event = data;
  enqueue_t before = {call->queue, 1, &event, NULL, NULL};
  const cl_int status = event ? enqueue_marker(&before, NULL) : CL_SUCCESS;
  call->routine = before.routine;
  return status == CL_SUCCESS ? enqueue_marker(call, NULL) : status;
}

// Describes such a marker.
static request_t loan_marker(const lent_t *lent, cl_event event) {
  return (request_t){.queue = lent->queue,
                     .enqueue = enqueue_loan,
                     .data = event,
                     .uses = &lent->use,
                     .n_uses = 1};
}

// Does the work of borrow().
static SEXP lend(void *data) {
  const call_t *call = data;
  check_given(call->x, "x");
  check_given(call->loan, "loan");
  const bool writes = call->access == ROPENCL_WRITE;
  if (!writes && call->access != ROPENCL_READ) {
    fail("argument", "`access` must be ROPENCL_READ or ROPENCL_WRITE.");
  }
  if (!is_array(call->x) && handle_kind(call->x) != KIND_BUFFER) {
    fail("argument", "Only a buffer or a cl_array can be borrowed, but got %s.", describe(call->x));
  }
  if (is_array(call->x) && writes) {
    fail("argument", "An array never changes. Write to a buffer, and make an array of that.");
  }
  SEXP handle = is_array(call->x) ? ffi_array_buffer(call->x) : call->x;
  buffer_t *buffer = handle_get(handle, KIND_BUFFER, "`x`");
  if (buffer->block->desc.access == (writes ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY)) {
    fail("argument", "The buffer's `access` does not let a kernel %s it.",
         writes ? "write" : "read");
  }
  lent_t *lent = object_new(sizeof *lent, lent_destroy);
  lent->buffer = object_retain(buffer);
  lent->context = object_retain(buffer->resource.context);
  lent->queue = object_retain(lent->context->queue);
  lent->use = (use_t){buffer->block, writes ? USE_UPDATE : USE_READ};
  const request_t marker = loan_marker(lent, NULL);
  command_submit(&marker);
  *call->loan = (ropencl_loan_t){.memory = buffer->id,
                                 .context = lent->context->id,
                                 .device = lent->queue->device_state->device->id,
                                 .queue = lent->queue->id,
                                 .length = buffer->length,
                                 .bytes = buffer->length * type_bytes(buffer->type)};
  (void)snprintf(call->loan->type, sizeof call->loan->type, "%s", type_name(buffer->type));
  call->loan->state = object_retain(lent);
  return R_NilValue;
}

static ropencl_status_t borrow(SEXP x, ropencl_access_t access, ropencl_loan_t *loan) {
  if (loan) {
    *loan = (ropencl_loan_t){0};
  }
  return status_of(lend, &(call_t){.x = x, .access = access, .loan = loan});
}

// Has a borrower's command start, or raises an error if it has failed. PoCL would wait for ever
// behind such a one.
static void start_event(cl_event event) {
  cl_command_queue queue = NULL;
  cl_int status = CL_COMPLETE;
  check_status(
      driver.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL),
      "clGetEventInfo");
  if (status < 0) {
    fail("driver", "The command of `event` has failed, with the status %d.", (int)status);
  }
  check_status(driver.clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue),
                                     (void *)&queue, NULL),
               "clGetEventInfo");
  if (queue) {
    check_status(driver.clFlush(queue), "clFlush");
  }
}

// Does the work of give_back().
static SEXP take_back(void *data) {
  const call_t *call = data;
  if (!call->lent) {
    fail("argument", "This loan is not open: it failed, or has been given back.");
  }
  if (call->event) {
    start_event(call->event);
  }
  const request_t marker = loan_marker(call->lent, call->event);
  command_submit(&marker);
  return R_NilValue;
}

static ropencl_status_t give_back(ropencl_loan_t *loan, cl_event event) {
  lent_t *lent = loan ? loan->state : NULL;
  const ropencl_status_t status = status_of(take_back, &(call_t){.lent = lent, .event = event});
  if (lent) {
    // The borrower's commands are queued whatever went wrong, and later work must follow them.
    if (status != ROPENCL_OK) {
      const request_t marker = loan_marker(lent, status == ROPENCL_INTERRUPTED ? event : NULL);
      command_submit_quietly(&marker);
    }
    loan->memory = NULL;
    loan->state = NULL;
    object_release(lent);
  }
  return status;
}

// Has an R function make a call's result, and keeps that from the collector.
static SEXP make_in_r(const char *function, call_t *call, bool is_shared) {
  check_given(call->x, "The R value");
  check_given(call->type, "type");
  check_given((const void *)call->result, "The result");
  check_not_dry_run();
  SEXP request = PROTECT(FIELDS("x", "type", "length", "is_shared"));
  set_field(request, "x", call->x);
  set_field(request, "type", Rf_mkString(call->type));
  set_field(request, "length", Rf_ScalarReal((double)call->length));
  set_field(request, "is_shared", Rf_ScalarLogical(is_shared));
  SEXP made = PROTECT(call_package(function, request));
  R_PreserveObject(made);
  call->made = made;
  UNPROTECT(2);
  return R_NilValue;
}

// Runs a function that makes an R value, and hands that over.
static ropencl_status_t hand_over(SEXP (*make)(void *), call_t call) {
  const ropencl_status_t status = status_of(make, &call);
  if (call.made) {
    R_ReleaseObject(call.made);
  }
  if (call.result) {
    *call.result = call.made ? call.made : R_NilValue;
  }
  return status;
}

// Does the work of buffer_new().
static SEXP make_buffer(void *call) {
  return make_in_r("buffer_for_c", call, false);
}

static ropencl_status_t new_buffer(SEXP like, const char *type, uint64_t length, SEXP *buffer) {
  return hand_over(make_buffer,
                   (call_t){.x = like, .type = type, .length = length, .result = buffer});
}

// Does the work of array_new().
static SEXP make_array(void *data) {
  call_t *call = data;
  check_given(call->x, "buffer");
  const buffer_t *buffer = handle_get(call->x, KIND_BUFFER, "`buffer`");
  // Its handle has one reference, and this scope another.
  return make_in_r("array_for_c", call,
                   buffer->parent || buffer->resource.object.references > 2 ||
                       buffer->block->desc.access != CL_MEM_READ_WRITE);
}

static ropencl_status_t new_array(SEXP buffer, const char *type, SEXP *array) {
  return hand_over(make_array, (call_t){.x = buffer, .type = type, .result = array});
}

// Gives the table.
static const ropencl_api_t *give_table(void) {
  static const ropencl_api_t table = {.version = ROPENCL_API_VERSION,
                                      .message = last_message,
                                      .condition = last_condition,
                                      .borrow = borrow,
                                      .give_back = give_back,
                                      .buffer_new = new_buffer,
                                      .array_new = new_array};
  return &table;
}

void table_register(void) {
  R_RegisterCCallable("ropencl", "ropencl_table", (DL_FUNC)(void (*)(void))give_table);
}
