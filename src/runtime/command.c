#include "command.h"

#include "error.h"
#include "os.h"
#include "scope.h"
#include "status.h"
#include "wait.h"

#include <stdlib.h>

// NVIDIA's driver blocks, out of Ctrl-C's reach, at about 340 queued launches. CPU drivers queue
// without limit. Past these depths a submission first waits for the oldest quarter.
enum { GPU_QUEUE_DEPTH = 128, CPU_QUEUE_DEPTH = 4096, SETTLE_EVERY = 64 };

static void command_destroy(void *self) {
  const command_t *command = self;
  if (command->event) {
    driver.clReleaseEvent(command->event);
  }
  object_release(command->subject);
  object_release(command->cause);
}

static command_t *first_failure(command_t *command) {
  return command->cause ? command->cause : command;
}

static void finish(context_t *context, command_t *command, cl_int status) {
  command->status = status;
  for (size_t i = 0; i < command->n_sources; i++) {
    command_t *source = command->sources[i];
    if (source->status < 0 && !command->cause) {
      command->cause = object_retain(first_failure(source));
      command->status = source->status;
    }
    object_release(source);
  }
  command->n_sources = 0;
  if (command->status == CL_COMPLETE) {
    object_release(command->subject);
    command->subject = NULL;
    command->name = NULL;
  } else if (!command->cause && (!context->unreported || context->unreported->reported)) {
    object_release(context->unreported);
    context->unreported = object_retain(command);
  }
  list_remove(&command->among_pending);
  command->queue->n_pending--;
  object_release(command->queue);
  command->queue = NULL;
  object_release(command);
  object_release(context);
}

// On a lost context the query itself fails, and goes on failing.
static cl_int execution_status(const command_t *command) {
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
    if (command_pending(command->sources[i])) {
      return true;
    }
  }
  return false;
}

void commands_settle(context_t *context) {
  static uint64_t pass;
  pass++;
  link_t *link = context->pending.next;
  while (link != &context->pending) {
    command_t *command = LIST_OWNER(link, command_t, among_pending);
    queue_t *queue = command->queue;
    link = link->next;
    if (queue->stalled_pass == pass) {
      continue;
    }
    const cl_int status = awaits_source(command) ? CL_QUEUED : execution_status(command);
    if (status <= CL_COMPLETE) {
      finish(context, command, status);
    } else if (queue->in_order) {
      queue->stalled_pass = pass;
    }
  }
  if (list_empty(&context->pending)) {
    context_release_retired(context);
  }
}

void command_check(context_t *context, command_t *command) {
  if (!command || command->status >= CL_COMPLETE) {
    return;
  }
  command_t *failure = first_failure(command);
  failure->reported = true;
  context_fail(
      context, failure->status, failure->routine,
      format_text("%s failed on the device, so what depends on it holds no result.",
                  failure->name ? format_text("Kernel `%s`", failure->name) : "A queued command"));
}

void commands_check(context_t *context) {
  if (context->unreported && !context->unreported->reported) {
    command_check(context, context->unreported);
  }
}

// The commands that a new one has to follow, and those among them whose results it uses.
typedef struct {
  const queue_t *queue;
  command_t *command;
  cl_event *events;
  cl_uint n_events;
} precedence_t;

static void follow(precedence_t *order, command_t *earlier, bool uses_result) {
  if (!command_pending(earlier)) {
    return;
  }
  if (uses_result) {
    order->command->sources[order->command->n_sources++] = earlier;
  }
  if (earlier->queue == order->queue && order->queue->in_order) {
    return;
  }
  for (cl_uint i = 0; i < order->n_events; i++) {
    if (order->events[i] == earlier->event) {
      return;
    }
  }
  // Another queue's command may never start unless that queue is flushed. A failed flush is
  // tried again, and reported, by the next wait.
  queue_flush(earlier->queue);
  order->events[order->n_events++] = earlier->event;
}

static void follow_all(precedence_t *order, const request_t *request) {
  for (size_t i = 0; i < request->n_after; i++) {
    follow(order, request->after[i], true);
  }
  for (size_t i = 0; i < request->n_uses; i++) {
    const use_t *use = &request->uses[i];
    const history_t *history = &use->block->history;
    follow(order, history->writer, use->mode != USE_REPLACE);
    for (size_t j = 0; use->mode != USE_READ && j < history->n_readers; j++) {
      follow(order, history->readers[j], false);
    }
  }
}

static void enrol(command_t *command, const request_t *request) {
  queue_t *queue = request->queue;
  context_t *context = object_retain(queue->resource.context);
  command->object = (object_t){.references = 1, .destroy = command_destroy};
  command->status = CL_QUEUED;
  command->name = request->name;
  command->subject = object_retain(request->subject);
  command->submitted = queue->profiling ? os_clock() : 0;
  command->queue = object_retain(queue);
  list_append(&context->pending, &command->among_pending);
  queue->n_pending++;
  queue->n_submitted++;
  queue->unflushed = true;
  for (size_t i = 0; i < command->n_sources; i++) {
    object_retain(command->sources[i]);
  }
  for (size_t i = 0; i < request->n_uses; i++) {
    const use_t *use = &request->uses[i];
    history_record(&use->block->history, command, use->mode != USE_READ);
  }
}

typedef struct {
  cl_int status;
  const char *routine;
  // Owned by the context's list of pending commands.
  command_t *command;
} attempt_t;

static attempt_t attempt(const request_t *request) {
  const size_t most_sources = request->n_after + request->n_uses;
  size_t most_events = most_sources;
  bool has_room = true;
  for (size_t i = 0; i < request->n_uses; i++) {
    history_t *history = &request->uses[i].block->history;
    has_room &= request->uses[i].mode != USE_READ || history_reserve(history);
    most_events += history->n_readers;
  }
  command_t *command = calloc(1, sizeof *command + most_sources * sizeof(command_t *));
  cl_event *events = malloc((most_events + 1) * sizeof(cl_event));
  attempt_t result = {CL_OUT_OF_HOST_MEMORY, "malloc", NULL};
  if (has_room && command && events) {
    precedence_t order = {request->queue, command, events, 0};
    follow_all(&order, request);
    ticket_t ticket = {request->queue->id, order.n_events, order.n_events ? events : NULL,
                       &command->event, NULL};
    result.status = request->enqueue(&ticket, request->data);
    result.routine = ticket.routine;
  }
  free(events);
  if (result.status != CL_SUCCESS) {
    free(command);
    return result;
  }
  command->routine = result.routine;
  enrol(command, request);
  result.command = command;
  return result;
}

static void make_room(queue_t *queue) {
  context_t *context = queue->resource.context;
  const size_t depth = queue_traits(queue)->cpu ? CPU_QUEUE_DEPTH : GPU_QUEUE_DEPTH;
  if (queue->n_submitted % SETTLE_EVERY == SETTLE_EVERY - 1) {
    commands_settle(context);
  }
  if (queue->n_pending >= depth) {
    wait_for_queue(queue, depth - depth / 4);
  }
}

// Data from a failed command is an error to use. Once the user has been told, a command that
// writes the block is taken as the repair.
static void check_inputs(const request_t *request) {
  context_t *context = request->queue->resource.context;
  for (size_t i = 0; i < request->n_after; i++) {
    command_check(context, request->after[i]);
  }
  for (size_t i = 0; i < request->n_uses; i++) {
    const use_t *use = &request->uses[i];
    command_t *writer = use->block->history.writer;
    if (writer && writer->status < 0 &&
        (use->mode == USE_READ || (use->mode == USE_UPDATE && !first_failure(writer)->reported))) {
      command_check(context, writer);
    }
  }
}

command_t *command_submit(const request_t *request) {
  queue_t *queue = request->queue;
  context_t *context = queue->resource.context;
  make_room(queue);
  check_inputs(request);
  attempt_t result = attempt(request);
  // Some drivers allocate a buffer only at its first use.
  if (status_is_out_of_memory(result.status)) {
    allocator_reclaim(context);
    check_inputs(request);
    result = attempt(request);
  }
  if (!result.command) {
    if (request->explain) {
      request->explain(result.status, result.routine, request->data);
    }
    context_fail(context, result.status, result.routine,
                 status_is_out_of_memory(result.status) ? allocator_shortage(context) : NULL);
  }
  object_hold(result.command);
  // NVIDIA's driver starts work without a flush, and charges 1 to 2 microseconds for one.
  if (!queue_traits(queue)->nvidia) {
    context_check(context, queue_flush(queue), "clFlush");
  }
  return result.command;
}

void command_submit_quietly(const request_t *request) {
  attempt(request);
  queue_flush(request->queue);
}

cl_int enqueue_marker(ticket_t *ticket, void *data) {
  (void)data;
  ticket->routine = "clEnqueueMarkerWithWaitList";
  return driver.clEnqueueMarkerWithWaitList(ticket->queue, ticket->n_waits, ticket->waits,
                                            ticket->event);
}
