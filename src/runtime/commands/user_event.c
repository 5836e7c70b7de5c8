#include "user_event.h"

#include "failure.h"
#include "pending.h"

// Flushes every queue that has a pending command, up to the first that fails.
static cl_int flush_all(const context_t *context) {
  cl_int status = CL_SUCCESS;
  const link_t *pending = &context->pending;
  for (link_t *link = pending->next; status == CL_SUCCESS && link != pending; link = link->next) {
    status = commands_flush(LIST_OWNER(link, command_t, in_context)->queue);
  }
  return status;
}

// The driver is always told of success, because what a failed event does to a context is up to it.
// The failure is passed on here, as that of a kernel is.
cl_int user_event_complete(context_t *context, command_t *command, bool failed) {
  if (command->queue || !command_pending(command)) {
    return CL_SUCCESS;
  }
  const cl_int status = driver.clSetUserEventStatus(command->event, CL_COMPLETE);
  if (status != CL_SUCCESS) {
    return status;
  }
  command->status = failed ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : CL_COMPLETE;
  context->n_user_events--;
  return flush_all(context);
}

command_t *user_event_new(context_t *context) {
  // Earlier commands must not come to share the event of a blocked one.
  context_check(context, flush_all(context), "clFlush");
  command_t *command = object_new(sizeof *command, command_destroy);
  cl_int status = CL_SUCCESS;
  command->event = driver.clCreateUserEvent(context->id, &status);
  context_check(context, status, "clCreateUserEvent");
  command->has_own_event = true;
  return command;
}

void user_event_start(context_t *context, command_t *command) {
  command->status = CL_SUBMITTED;
  command->blocked = true;
  context->n_user_events++;
}
