#include "pending.h"

#include "../system/error.h"
#include "../system/os.h"
#include "../system/status.h"
#include "blocked.h"

// Lends a command's event to the queue's commands that have none. Each retains the owner.
static void share_event(queue_t *queue, command_t *event_owner) {
  for (command_t *command = queue->last_eventless; command; command = command->previous_eventless) {
    command->event = event_owner->event;
    command->event_owner = command == event_owner ? NULL : object_retain(event_owner);
  }
  queue->last_eventless = NULL;
}

void command_add_pending(command_t *command, queue_t *queue) {
  context_t *context = object_retain(queue->resource.context);
  command->object = (object_t){.references = 1, .destroy = command_destroy};
  command->serial = context->n_commands++ % (UINTPTR_MAX / 2);
  command->status = CL_QUEUED;
  command->submitted = queue->profiling ? os_clock() : 0;
  command->queue = object_retain(queue);
  list_append(&context->pending, &command->in_context);
  queue->n_pending++;
  queue->n_submitted++;
  queue->backlog += command->microseconds;
  queue->unflushed = true;
  for (size_t i = 0; i < command->n_sources; i++) {
    object_retain(command->sources[i].command);
  }
  command->has_own_event = command->event != NULL;
  if (command->has_own_event) {
    share_event(queue, command);
  } else {
    command->previous_eventless = queue->last_eventless;
    queue->last_eventless = command;
  }
}

cl_int commands_start(queue_t *queue) {
  if (!queue->unflushed || flush_would_hang(queue)) {
    return CL_SUCCESS;
  }
  const cl_int status = driver.clFlush(queue->id);
  queue->unflushed = status != CL_SUCCESS;
  return status;
}

cl_int commands_flush(queue_t *queue) {
  if (queue->last_eventless) {
    cl_event marker = NULL;
    const cl_int status = driver.clEnqueueMarkerWithWaitList(queue->id, 0, NULL, &marker);
    if (status != CL_SUCCESS) {
      return status;
    }
    queue->last_eventless->event = marker;
    queue->unflushed = true;
    share_event(queue, queue->last_eventless);
  }
  return commands_start(queue);
}

// Notes how a command ended, passes on a source's failure, and drops what it held while pending. A
// failed command moves to the context's list of those.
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
  if (command->event_owner) {
    command->event = NULL;
    object_release(command->event_owner);
  }

  list_remove(&command->in_context);
  command->queue->n_pending--;
  command->queue->backlog -= command->microseconds;
  if (command->queue->barrier == command) {
    command->queue->barrier = NULL;
  }
  object_release(command->queue);
  command->queue = NULL;
  if (command->status == CL_COMPLETE) {
    object_release(command->keep_alive);
    command->keep_alive = NULL;
    command->name = NULL;
    object_release(command);
  } else {
    list_append(&context->failed, &command->in_context);
  }
  object_release(context);
}

// Asks for an event's status. On a lost context the query itself fails, and goes on failing.
static cl_int polled_status(cl_event event) {
  cl_int answer = CL_SUCCESS;
  for (int attempt = 0; attempt < 2; attempt++) {
    cl_int status = CL_QUEUED;
    answer = driver.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status,
                                   NULL);
    if (answer == CL_SUCCESS) {
      return status;
    }
  }
  return answer;
}

// Tells whether the driver has given up a command that its queries still call unfinished. It is
// asked only about the oldest of a queue. Oclgrind's wait would run the command, and NVIDIA's
// spins.
static bool has_hung(const command_t *command) {
  const traits_t *traits = queue_traits(command->queue);
  return !traits->simulator && (traits->has_watchdog || !traits->nvidia) &&
         watch_has_failed(&command->queue->watch, command->serial, command->event) &&
         polled_status(command->event) > CL_COMPLETE;
}

// Asks the driver for a pending command's status, and notes a GPU that has hung.
static cl_int execution_status(const command_t *command, bool is_oldest) {
  context_t *context = command->queue->resource.context;
  if (context->hung || (!command->event && context->lost)) {
    command->queue->last_eventless = NULL;
    return context->hung ? STATUS_GPU_HANG : CL_INVALID_COMMAND_QUEUE;
  }
  // If no marker can be made, a wait meets the same failure and raises it.
  if (!command->event && commands_flush(command->queue) != CL_SUCCESS) {
    return CL_QUEUED;
  }
  cl_int status = polled_status(command->event);
  if (status > CL_COMPLETE) {
    // Nothing promises that a command starts until its queue is flushed.
    commands_start(command->queue);
    status = is_oldest && has_hung(command) ? STATUS_GPU_HANG : status;
  } else if (status == CL_COMPLETE && (command->is_awaited || !command->name)) {
    // Nor that the host sees what a transfer or printf() wrote, until it has waited.
    driver.clWaitForEvents(1, &command->event);
  }
  context->hung = status == STATUS_GPU_HANG;
  return status;
}

// Tells whether any of the command's sources is still pending.
static bool awaits_source(const command_t *command) {
  for (size_t i = 0; i < command->n_sources; i++) {
    if (command_pending(command->sources[i].command)) {
      return true;
    }
  }
  return false;
}

void commands_poll(context_t *context) {
  static uint64_t pass;
  pass++;
  const command_t *complete = NULL;
  link_t *link = context->pending.next;
  while (link != &context->pending) {
    command_t *command = LIST_OWNER(link, command_t, in_context);
    queue_t *queue = command->queue;
    link = link->next;
    const bool is_oldest = queue->stalled_pass != pass;
    if (!is_oldest && queue->in_order) {
      continue;
    }
    cl_int status = CL_QUEUED;
    if (!awaits_source(command)) {
      const bool known = complete && (command->event_owner == complete || command == complete);
      status = known ? CL_COMPLETE : execution_status(command, is_oldest);
    }
    if (status <= CL_COMPLETE) {
      complete = status == CL_COMPLETE ? command->event_owner : NULL;
      finish(context, command, status);
    } else {
      queue->stalled_pass = pass;
    }
  }
  if (list_empty(&context->pending)) {
    context_release_retired(context);
  }
}

bool contexts_poll(void) {
  contexts_each(commands_poll);
  for (link_t *link = all_contexts.next; link != &all_contexts; link = link->next) {
    if (last_runnable_command(LIST_OWNER(link, context_t, among_contexts))) {
      return false;
    }
  }
  return true;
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
