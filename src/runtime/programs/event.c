#include "event.h"

#include "../commands/failure.h"
#include "../commands/pending.h"
#include "../commands/queues.h"
#include "../commands/user_event.h"
#include "../commands/wait.h"
#include "../objects/handle.h"
#include "../system/argument.h"
#include "../system/entries.h"
#include "../system/error.h"
#include "../system/scope.h"
#include "../transfers/transfer.h"

// Releases what an event holds. A user event that is still pending is completed as a failure.
static void event_destroy(void *self) {
  const event_t *event = self;
  for (size_t i = 0; event->kernel && i < event->kernel->n_parameters; i++) {
    object_release(event->results[i]);
  }
  if (event->command) {
    user_event_complete(event->resource.context, event->command, true);
  }
  object_release(event->read);
  object_release(event->command);
  object_release(event->queue);
  object_release(event->kernel);
}

// Past this many live events, those that need nothing freed start out dormant.
enum { MAX_EAGER_EVENTS = 256 };

// Tells whether the launch writes a buffer that was made for it, which its event must then keep.
static bool has_own_result(const binding_t *binding) {
  return binding->parameter->writable && binding->given != GIVEN_BUFFER;
}

bool event_starts_dormant(const queue_t *queue, const kernel_t *kernel, const binding_t *bindings) {
  bool dormant = !queue->profiling && handle_count(KIND_EVENT) >= MAX_EAGER_EVENTS;
  for (size_t i = 0; dormant && i < kernel->n_parameters; i++) {
    dormant = !has_own_result(&bindings[i]);
  }
  return dormant;
}

// Makes an event that retains the command, and belongs to the scope.
static event_t *event_of(context_t *context, command_t *command, size_t n_results) {
  event_t *event = resource_new(sizeof *event + n_results * sizeof(buffer_t *), KIND_EVENT, context,
                                event_destroy);
  event->command = object_retain(command);
  return event;
}

resource_t *event_revive(context_t *context, uint64_t serial) {
  return &event_of(context, command_find(context, serial), 0)->resource;
}

SEXP event_new(command_t *command, queue_t *queue, SEXP queue_handle, kernel_t *kernel,
               SEXP kernel_handle, const binding_t *bindings) {
  const size_t count = kernel->n_parameters;
  SEXP fields = PROTECT(Rf_allocVector(VECSXP, EVENT_RESULTS + (R_xlen_t)count));
  SET_VECTOR_ELT(fields, EVENT_QUEUE, queue_handle);
  SET_VECTOR_ELT(fields, EVENT_KERNEL, kernel_handle);
  for (size_t i = 0; i < count; i++) {
    if (has_own_result(&bindings[i])) {
      SET_VECTOR_ELT(fields, EVENT_RESULTS + (R_xlen_t)i, binding_shape(&bindings[i]));
    } else if (bindings[i].parameter->writable) {
      SET_VECTOR_ELT(fields, EVENT_RESULTS + (R_xlen_t)i, bindings[i].value);
    }
  }
  SEXP handle = NULL;
  if (event_starts_dormant(queue, kernel, bindings)) {
    handle = handle_new_dormant(KIND_EVENT, command->serial, fields);
  } else {
    event_t *event = event_of(queue->resource.context, command, count);
    event->queue = object_retain(queue);
    event->kernel = object_retain(kernel);
    for (size_t i = 0; i < count; i++) {
      event->results[i] = has_own_result(&bindings[i]) ? object_retain(bindings[i].buffer) : NULL;
    }
    handle = handle_new(event, fields);
  }
  UNPROTECT(1);
  return handle;
}

SEXP event_of_command(command_t *command, queue_t *queue, SEXP parent, async_read_t *read,
                      SEXP result) {
  event_t *event = event_of(
      queue ? queue->resource.context : handle_get(parent, KIND_CONTEXT, "`context`"), command, 0);
  event->queue = object_retain(queue);
  event->read = object_retain(read);
  SEXP fields = PROTECT(Rf_allocVector(VECSXP, EVENT_RESULTS + (result != R_NilValue)));
  SET_VECTOR_ELT(fields, EVENT_QUEUE, parent);
  if (result != R_NilValue) {
    SET_VECTOR_ELT(fields, EVENT_RESULTS, result);
  }
  SEXP handle = handle_new(event, fields);
  UNPROTECT(1);
  return handle;
}

void request_after(request_t *request, SEXP after, const char *label) {
  if (after == R_NilValue) {
    return;
  }
  const bool several = TYPEOF(after) == VECSXP;
  const R_xlen_t count = several ? XLENGTH(after) : 1;
  command_t **commands = scope_allocate((size_t)count, sizeof(command_t *));
  for (R_xlen_t i = 0; i < count; i++) {
    const event_t *event = handle_get_in(several ? VECTOR_ELT(after, i) : after, KIND_EVENT, label,
                                         request->queue->resource.context);
    commands[i] = event->command;
  }
  request->after = commands;
  request->n_after = (size_t)count;
}

// Gives the signature of the event's kernel, whose handle may have been released since. For any
// other event, it gives a flag that tells whether there is a result.
SEXP ffi_event_signature(SEXP event) {
  handle_get(event, KIND_EVENT, "`x`");
  SEXP kernel = handle_field(event, EVENT_KERNEL);
  return kernel != R_NilValue
             ? handle_field(kernel, KERNEL_SIGNATURE)
             : Rf_ScalarLogical(XLENGTH(R_ExternalPtrProtected(event)) > EVENT_RESULTS);
}

// Gives one result of an event, after waiting if it must be read. `position` counts the kernel's
// parameters from 1. The first read frees the device's copy.
SEXP ffi_event_result(SEXP event_, SEXP position) {
  event_t *event = handle_get(event_, KIND_EVENT, "`x`");
  const R_xlen_t index = Rf_asInteger(position) - 1;
  buffer_t *buffer = event->kernel ? object_hold(event->results[index]) : NULL;
  SEXP entry = handle_field(event_, EVENT_RESULTS + index);
  if (event->read) {
    async_read_t *read = object_hold(event->read);
    wait_and_check(event->resource.context, event->command);
    async_read_finish(read);
    object_release(event->read);
    event->read = NULL;
  }
  if (!buffer) {
    return entry;
  }
  PROTECT(entry);
  SEXP result = PROTECT(transfer_read(buffer, 0, buffer->length, buffer->storage,
                                      event->kernel->parameters[index].label, event->queue));
  wait_and_check(event->resource.context, event->command);
  shape_apply(entry, result);
  handle_set_field(event_, EVENT_RESULTS + index, result);
  object_release(event->results[index]);
  event->results[index] = NULL;
  UNPROTECT(2);
  return result;
}

// Gives a list of the `routine` that queued the command, and the `code` of its execution status as
// the package sees it, with inherited failures.
SEXP ffi_event_status(SEXP event_) {
  const event_t *event = handle_get(event_, KIND_EVENT, "`event`");
  commands_poll(event->resource.context);
  const command_t *command = event->command;
  const char *names[] = {"code", "routine", ""};
  SEXP status = PROTECT(Rf_mkNamed(VECSXP, names));
  SET_VECTOR_ELT(status, 0, Rf_ScalarInteger(command ? command->status : CL_COMPLETE));
  SET_VECTOR_ELT(status, 1, Rf_mkString(command && command->routine ? command->routine : "none"));
  UNPROTECT(1);
  return status;
}

// Waits for an event, or for the work on a buffer, an image, a queue or a context. Raises an error
// for work that failed. `label` names `x` in errors.
SEXP ffi_wait(SEXP x, SEXP label_) {
  const char *label = CHAR(STRING_ELT(label_, 0));
  const kind_t kind = handle_kind(x);
  const bool is_memory = kind == KIND_BUFFER || kind == KIND_IMAGE;
  if (kind != KIND_EVENT && !is_memory && kind != KIND_QUEUE && kind != KIND_CONTEXT) {
    fail("argument", "%s must be an event, a buffer, an image, a queue or a context, but got %s.",
         label, describe(x));
  }
  resource_t *resource = handle_get_any(x, label);
  context_t *context = kind == KIND_CONTEXT ? (context_t *)resource : resource->context;
  if (kind == KIND_EVENT) {
    wait_and_check(context, ((event_t *)resource)->command);
  } else if (is_memory) {
    const block_t *block = ((buffer_t *)resource)->block;
    wait_for_block(block);
    command_check(context, block->history.writer);
  } else if (kind == KIND_QUEUE) {
    wait_for_queue((queue_t *)resource, 0);
  } else {
    wait_for_context(context);
  }
  commands_check(context);
  return R_NilValue;
}

// Makes a user event, and gives its handle.
SEXP ffi_user_event(SEXP context_) {
  context_t *context = handle_get(context_, KIND_CONTEXT, "`context`");
  command_t *command = user_event_new(context);
  SEXP event = event_of_command(command, NULL, context_, NULL, R_NilValue);
  user_event_start(context, command);
  return event;
}

// Completes a user event, and gives it back.
SEXP ffi_complete(SEXP event_, SEXP failed_) {
  const event_t *event = handle_get(event_, KIND_EVENT, "`event`");
  const bool failed = as_flag(failed_, "`failed`");
  if (!event->command || event->command->routine) {
    fail("argument", "`event` must come from `cl_user_event()`. Other events end by themselves.");
  }
  if (!command_pending(event->command)) {
    fail("state", "`event` was already completed. Make a new one.");
  }
  context_t *context = event->resource.context;
  const cl_int status = user_event_complete(context, event->command, failed);
  context_check(context, status,
                command_pending(event->command) ? "clSetUserEventStatus" : "clFlush");
  return event_;
}

// Queues a read for cl_read_async(), and gives its event.
SEXP ffi_read_async(SEXP buffer_, SEXP start, SEXP n, SEXP queue_, SEXP as, SEXP after) {
  const buffer_t *buffer = handle_get(buffer_, KIND_BUFFER, "`buffer`");
  const size_t offset = start_offset(buffer, start, "`start`");
  const size_t count = range_count(buffer, offset, n, "`start`");
  const storage_t storage = host_storage(as, "`as`", buffer->type, buffer->storage);
  queue_t *queue = queue_get(queue_, "`queue`", buffer->resource.context);
  request_t request = {.queue = queue};
  request_after(&request, after, "`after`");
  SEXP result = R_NilValue;
  command_t *command = NULL;
  async_read_t *read = async_read_start(buffer, offset, count, storage, request, &result, &command);
  return event_of_command(command, queue, queue_handle(queue_, queue), read, result);
}
