#include "command.h"

#include "error.h"
#include "gate.h"
#include "os.h"
#include "status.h"

void command_destroy(void *self) {
  const command_t *command = self;
  if (command->event) {
    driver.clReleaseEvent(command->event);
  }
  object_release(command->subject);
  object_release(command->cause);
}

static void bear_witness(queue_t *queue, command_t *witness) {
  for (command_t *command = queue->unwitnessed; command; command = command->unwitnessed) {
    command->event = witness->event;
    command->witness = command == witness ? NULL : object_retain(witness);
  }
  queue->unwitnessed = NULL;
}

void command_enrol(command_t *command, queue_t *queue) {
  context_t *context = object_retain(queue->resource.context);
  command->object = (object_t){.references = 1, .destroy = command_destroy};
  command->serial = context->n_commands++ % (UINTPTR_MAX / 2);
  command->status = CL_QUEUED;
  command->submitted = queue->profiling ? os_clock() : 0;
  command->queue = object_retain(queue);
  list_append(&context->pending, &command->in_context);
  queue->n_pending++;
  queue->n_submitted++;
  queue->unflushed = true;
  for (size_t i = 0; i < command->n_sources; i++) {
    object_retain(command->sources[i].command);
  }
  command->has_own_event = command->event != NULL;
  if (command->has_own_event) {
    bear_witness(queue, command);
  } else {
    command->unwitnessed = queue->unwitnessed;
    queue->unwitnessed = command;
  }
}

cl_int commands_flush(queue_t *queue) {
  cl_int status = CL_SUCCESS;
  if (queue->unwitnessed) {
    cl_event marker = NULL;
    status = driver.clEnqueueMarkerWithWaitList(queue->id, 0, NULL, &marker);
    if (status != CL_SUCCESS) {
      return status;
    }
    queue->unwitnessed->event = marker;
    bear_witness(queue, queue->unwitnessed);
  }
  if (gate_forbids_flush(queue)) {
    return CL_SUCCESS;
  }
  status = queue->unflushed ? driver.clFlush(queue->id) : CL_SUCCESS;
  queue->unflushed = status != CL_SUCCESS;
  return status;
}

static command_t *first_failure(command_t *command) {
  return command->cause ? command->cause : command;
}

static void finish(context_t *context, command_t *command, cl_int status) {
  command->status = status;
  for (size_t i = 0; i < command->n_sources; i++) {
    command_t *source = command->sources[i].command;
    if (command->sources[i].passes_failure && source->status < 0 && !command->cause) {
      command->cause = object_retain(first_failure(source));
      command->status = source->status;
    }
    object_release(source);
  }
  command->n_sources = 0;
  if (command->witness) {
    command->event = NULL;
    object_release(command->witness);
  }

  list_remove(&command->in_context);
  command->queue->n_pending--;
  if (command->queue->barrier == command) {
    command->queue->barrier = NULL;
  }
  object_release(command->queue);
  command->queue = NULL;
  if (command->status == CL_COMPLETE) {
    object_release(command->subject);
    command->subject = NULL;
    command->name = NULL;
    object_release(command);
  } else {
    list_append(&context->failed, &command->in_context);
  }
  object_release(context);
}

// On a lost context the query itself fails, and goes on failing.
static cl_int execution_status(const command_t *command) {
  if (!command->event && command->queue->resource.context->lost) {
    command->queue->unwitnessed = NULL;
    return CL_INVALID_COMMAND_QUEUE;
  }
  // If no marker can be made, a wait meets the same failure and raises it.
  if (!command->event && commands_flush(command->queue) != CL_SUCCESS) {
    return CL_QUEUED;
  }
  cl_int answer = CL_SUCCESS;
  for (int attempt = 0; attempt < 2; attempt++) {
    cl_int status = CL_QUEUED;
    answer = driver.clGetEventInfo(command->event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status,
                                   &status, NULL);
    if (answer == CL_SUCCESS) {
      return status;
    }
  }
  return answer;
}

static bool awaits_source(const command_t *command) {
  for (size_t i = 0; i < command->n_sources; i++) {
    if (command_pending(command->sources[i].command)) {
      return true;
    }
  }
  return false;
}

void commands_settle(context_t *context) {
  static uint64_t pass;
  pass++;
  const command_t *complete = NULL;
  link_t *link = context->pending.next;
  while (link != &context->pending) {
    command_t *command = LIST_OWNER(link, command_t, in_context);
    queue_t *queue = command->queue;
    link = link->next;
    if (queue->stalled_pass == pass) {
      continue;
    }
    cl_int status = CL_QUEUED;
    if (!awaits_source(command)) {
      const bool known = complete && (command->witness == complete || command == complete);
      status = known ? CL_COMPLETE : execution_status(command);
    }
    if (status <= CL_COMPLETE) {
      complete = status == CL_COMPLETE ? command->witness : NULL;
      finish(context, command, status);
    } else if (queue->in_order) {
      queue->stalled_pass = pass;
    }
  }
  if (list_empty(&context->pending)) {
    context_release_retired(context);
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

command_t *command_find(context_t *context, uint64_t serial) {
  const link_t *lists[] = {&context->pending, &context->failed};
  for (size_t i = 0; i < 2; i++) {
    for (link_t *link = lists[i]->prev; link != lists[i]; link = link->prev) {
      command_t *command = LIST_OWNER(link, command_t, in_context);
      if (command->serial == serial) {
        return command;
      }
    }
  }
  return NULL;
}

void commands_forget_failures(context_t *context) {
  while (!list_empty(&context->failed)) {
    link_t *link = context->failed.next;
    list_remove(link);
    object_release(LIST_OWNER(link, command_t, in_context));
  }
}
