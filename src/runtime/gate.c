#include "gate.h"

#include "argument.h"
#include "entries.h"
#include "error.h"
#include "event.h"

#include <string.h>

static command_t *command_at(const link_t *link) {
  return LIST_OWNER(link, command_t, in_context);
}

static void mark_held(const context_t *context) {
  const link_t *pending = &context->pending;
  for (link_t *link = pending->next; link != pending; link = link->next) {
    command_at(link)->queue->held = false;
  }
  for (link_t *link = pending->next; link != pending; link = link->next) {
    command_t *command = command_at(link);
    queue_t *queue = command->queue;
    // A marker that names no event waits for its whole queue.
    command->held = queue->held && (queue->in_order || queue_traits(queue)->simulator ||
                                    strcmp(command->routine, "clEnqueueMarkerWithWaitList") == 0);
    for (size_t i = 0; i < command->n_sources; i++) {
      const command_t *source = command->sources[i].command;
      command->held |= command_pending(source) && source->held;
    }
    queue->held |= command->held;
  }
}

void gate_check(const command_t *command) {
  if (command->queue) {
    const context_t *context = command->queue->resource.context;
    if (context->n_gates == 0) {
      return;
    }
    mark_held(context);
  }
  if (command->held) {
    fail("state", "This call would wait for ever, behind a user event that is not complete. Call "
                  "`cl_complete()` on it first, or use another queue for independent work.");
  }
}

command_t *gate_last_runnable(context_t *context) {
  if (context->n_gates > 0) {
    mark_held(context);
  }
  for (link_t *link = context->pending.prev; link != &context->pending; link = link->prev) {
    if (context->n_gates == 0 || !command_at(link)->held) {
      return command_at(link);
    }
  }
  return NULL;
}

bool gate_forbids_flush(const queue_t *queue) {
  const context_t *context = queue->resource.context;
  if (context->n_gates == 0 || queue->n_pending == 0 || !queue_traits(queue)->simulator) {
    return false;
  }
  mark_held(context);
  return queue->held;
}

static cl_int flush_all(const context_t *context) {
  cl_int status = CL_SUCCESS;
  const link_t *pending = &context->pending;
  for (link_t *link = pending->next; status == CL_SUCCESS && link != pending; link = link->next) {
    status = commands_flush(command_at(link)->queue);
  }
  return status;
}

// What a failed event does to a context is up to the driver. So the driver is told of success, and
// the failure is passed on here, as that of a kernel is.
cl_int gate_open(context_t *context, command_t *command, bool failed) {
  if (command->queue || !command_pending(command)) {
    return CL_SUCCESS;
  }
  const cl_int status = driver.clSetUserEventStatus(command->event, CL_COMPLETE);
  if (status != CL_SUCCESS) {
    return status;
  }
  command->status = failed ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : CL_COMPLETE;
  context->n_gates--;
  return flush_all(context);
}

SEXP ffi_user_event(SEXP context_) {
  context_t *context = handle_get(context_, KIND_CONTEXT, "`context`");
  // Earlier commands must not come to share the event of a held one.
  context_check(context, flush_all(context), "clFlush");
  command_t *command = object_new(sizeof *command, command_destroy);
  cl_int status = CL_SUCCESS;
  command->event = driver.clCreateUserEvent(context->id, &status);
  context_check(context, status, "clCreateUserEvent");
  command->has_own_event = true;
  SEXP event = event_of_command(command, NULL, context_, NULL, R_NilValue);
  command->status = CL_SUBMITTED;
  command->held = true;
  context->n_gates++;
  return event;
}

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
  const cl_int status = gate_open(context, event->command, failed);
  context_check(context, status,
                command_pending(event->command) ? "clSetUserEventStatus" : "clFlush");
  return event_;
}
