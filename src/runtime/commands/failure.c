#include "failure.h"

#include "../objects/handle.h"
#include "../system/error.h"
#include "../system/os.h"
#include "../system/status.h"
#include "blocked.h"
#include "pending.h"

// Tells whether the driver has lost the context, which then refuses even a marker.
static bool is_lost(const context_t *context) {
  if (!context->queue) {
    return false;
  }
  cl_int status = driver.clEnqueueMarkerWithWaitList(context->queue->id, 0, NULL, NULL);
  if (status == CL_SUCCESS && !flush_would_hang(context->queue)) {
    status = driver.clFlush(context->queue->id);
  }
  return status != CL_SUCCESS && !status_is_out_of_memory(status);
}

// Names the watchdog, if that may be why the context was lost.
static const char *watchdog_advice(const context_t *context) {
  bool is_suspect = context->hung;
  for (size_t i = 0; i < context->n_devices; i++) {
    is_suspect |= context->device_states[i].device->traits.has_watchdog;
  }
  return !is_suspect
             ? ""
             : format_text(" The system's watchdog %s reset the GPU: %s. Split long kernels "
                           "into shorter launches, or use a GPU that drives no display.",
                           context->hung ? "has" : "may have", os_watchdog());
}

void context_fail(context_t *context, cl_int status, const char *routine, const char *message) {
  if (!context->lost && !context->hung && !is_lost(context)) {
    fail_status(NULL, status, routine, message);
  }
  context->lost = true;
  handle_release(&context->resource);
  commands_poll(context);
  fail_status("driver", status, routine,
              format_text("%s%sThe driver lost the context and all that was in it.%s Make a new "
                          "context to go on.",
                          message ? message : "", message ? " " : "", watchdog_advice(context)));
}

void context_check(context_t *context, cl_int status, const char *routine) {
  if (status != CL_SUCCESS) {
    context_fail(context, status, routine, NULL);
  }
}

bool command_reported(command_t *command) {
  return first_failure(command)->reported;
}

void command_check(context_t *context, command_t *command) {
  if (!command || command->status >= CL_COMPLETE) {
    return;
  }
  command_t *failure = first_failure(command);
  failure->reported = true;
  if (!failure->routine) {
    fail("state", "A user event was marked as failed, or dropped before it was complete, so what "
                  "waited for it holds no result.");
  }
  context_fail(
      context, failure->status, failure->routine,
      format_text("%s%s failed on the device, so what depends on it holds no result.",
                  failure->name ? format_text("Kernel `%s`", failure->name) : "A queued command",
                  // This driver fails every command that it is asked about after a fault.
                  failure->status == STATUS_NVIDIA_FAULT ? ", or one queued after it," : ""));
}

void commands_check(context_t *context) {
  for (link_t *link = context->failed.next; link != &context->failed; link = link->next) {
    command_t *command = LIST_OWNER(link, command_t, in_context);
    if (!command_reported(command)) {
      command_check(context, command);
    }
  }
}
