#include "submit.h"

#include "../system/status.h"
#include "../system/trace.h"
#include "failure.h"
#include "pending.h"
#include "wait.h"

#include <math.h>
#include <stdlib.h>

// Past these depths a submission first waits for the oldest quarter. NVIDIA's driver blocks, out of
// Ctrl-C's reach, at about 340 queued launches, and on an out-of-order queue every pending command
// must be polled. A CPU's in-order queue has neither limit, and its waits cost a thread switch.
enum { QUEUE_DEPTH = 128, DEEP_QUEUE_DEPTH = 4096, POLL_EVERY = 64, FEW_EVENTS = 32 };

// On NVIDIA's driver an event, made, polled and freed, costs 5 microseconds: a third of a launch.
// Once this many commands are pending, only one launch in EVENT_EVERY gets its own. That loses no
// failure, since there one failed command fails all later ones.
enum { BURST_DEPTH = 4, EVENT_EVERY = 32 };

// In microseconds: the most of the package's own work that is queued, and so outlasts a Ctrl-C.
enum { MAX_BACKLOG = 600000 };

// The commands that a new one has to follow, and those among them whose results it uses.
typedef struct {
  const queue_t *queue;
  command_t *command;
  cl_event *events;
  cl_uint n_events;
  cl_int status;
} dependencies_t;

// Gives how a command uses a block. Nothing depends on garbage, whatever became of its writer.
static use_mode_t mode_of(const use_t *use) {
  return use->block->holds_garbage ? USE_REPLACE : use->mode;
}

// Makes the new command wait for an earlier one, and inherit its failure if it `uses_result`.
static void follow(dependencies_t *dependencies, command_t *earlier, bool uses_result) {
  if (!command_pending(earlier)) {
    return;
  }
  if (uses_result || dependencies->queue->resource.context->n_user_events > 0) {
    command_t *command = dependencies->command;
    command->sources[command->n_sources].command = earlier;
    command->sources[command->n_sources++].passes_failure = uses_result;
  }
  if (earlier->queue == dependencies->queue && dependencies->queue->in_order) {
    return;
  }
  // Another queue's command may never start unless that queue is flushed.
  const cl_int status = earlier->queue ? commands_flush(earlier->queue) : CL_SUCCESS;
  if (status != CL_SUCCESS) {
    dependencies->status = status;
    return;
  }
  for (cl_uint i = 0; i < dependencies->n_events; i++) {
    if (dependencies->events[i] == earlier->event) {
      return;
    }
  }
  dependencies->events[dependencies->n_events++] = earlier->event;
}

// Makes the new command wait for the queue's barrier, its `after`, and the uses that conflict.
static void follow_all(dependencies_t *dependencies, const request_t *request) {
  follow(dependencies, request->queue->barrier, false);
  for (size_t i = 0; i < request->n_after; i++) {
    follow(dependencies, request->after[i], true);
  }
  for (size_t i = 0; i < request->n_uses; i++) {
    const use_t *use = &request->uses[i];
    const history_t *history = &use->block->history;
    follow(dependencies, history->writer, mode_of(use) != USE_REPLACE);
    for (size_t j = 0; mode_of(use) != USE_READ && j < history->n_readers; j++) {
      follow(dependencies, history->readers[j], false);
    }
  }
}

// Makes a command that the driver has taken pending, and notes it in the history of its blocks.
static void record(command_t *command, const request_t *request) {
  command->name = request->name;
  command->microseconds = request->microseconds;
  command->keep_alive = object_retain(request->keep_alive);
  command_add_pending(command, request->queue);
  for (size_t i = 0; i < request->n_uses; i++) {
    const use_t *use = &request->uses[i];
    history_record(&use->block->history, command, mode_of(use) != USE_READ);
  }
  for (size_t i = 0; i < request->n_uses; i++) {
    request->uses[i].block->holds_garbage = false;
  }
}

// Tells whether the command gets an OpenCL event of its own, or shares that of a later one.
static bool needs_event(const request_t *request) {
  const queue_t *queue = request->queue;
  return !request->may_share_event || !queue_traits(queue)->nvidia || !queue->in_order ||
         queue->resource.context->n_user_events > 0 || queue->n_pending < BURST_DEPTH ||
         request->microseconds > MAX_BACKLOG / EVENT_EVERY ||
         queue->n_submitted % EVENT_EVERY == EVENT_EVERY - 1;
}

typedef struct {
  cl_int status;
  const char *routine;
  // Owned by the context's list of pending commands.
  command_t *command;
} attempt_t;

// Tries once to queue the command. It neither calls R nor raises an error.
static attempt_t attempt(const request_t *request) {
  size_t max_events = request->n_after + request->n_uses + 1;
  bool has_room = true;
  for (size_t i = 0; i < request->n_uses; i++) {
    history_t *history = &request->uses[i].block->history;
    has_room &= mode_of(&request->uses[i]) != USE_READ || history_reserve(history);
    max_events += history->n_readers;
  }
  command_t *command = calloc(1, sizeof *command + max_events * sizeof command->sources[0]);
  cl_event few[FEW_EVENTS];
  cl_event *events = max_events <= FEW_EVENTS ? few : malloc(max_events * sizeof(cl_event));
  attempt_t result = {CL_OUT_OF_HOST_MEMORY, "malloc", NULL};
  if (has_room && command && events) {
    dependencies_t dependencies = {request->queue, command, events, 0, CL_SUCCESS};
    follow_all(&dependencies, request);
    enqueue_t call = {request->queue->id, dependencies.n_events,
                      dependencies.n_events ? events : NULL,
                      needs_event(request) ? &command->event : NULL, "clFlush"};
    result.status = dependencies.status != CL_SUCCESS ? dependencies.status
                                                      : request->enqueue(&call, request->data);
    result.routine = call.routine;
  }
  if (events != few) {
    free(events);
  }
  if (result.status != CL_SUCCESS) {
    free(command);
    return result;
  }
  command->routine = result.routine;
  record(command, request);
  result.command = command;
  return result;
}

// Waits until the queue has room for one more command of that expected length.
static void make_room(queue_t *queue, uint64_t microseconds) {
  context_t *context = queue->resource.context;
  const size_t depth = queue_traits(queue)->cpu && queue->in_order ? DEEP_QUEUE_DEPTH : QUEUE_DEPTH;
  if (queue->n_submitted % POLL_EVERY == 0) {
    commands_poll(context);
  }
  // Commands that wait for a user event will not make room. Only NVIDIA's driver needs it then.
  if (queue->n_pending >= depth && (context->n_user_events == 0 || queue_traits(queue)->nvidia)) {
    wait_for_queue(queue, depth - depth / 4);
  }
  if (microseconds > 0 && queue->backlog + microseconds > MAX_BACKLOG &&
      context->n_user_events == 0) {
    wait_for_backlog(queue, MAX_BACKLOG / 2);
  }
}

// Raises an error if the command would use data from one that failed. Once the user has been told,
// a command that writes the block is taken as the repair.
static void check_inputs(const request_t *request) {
  context_t *context = request->queue->resource.context;
  for (size_t i = 0; i < request->n_after; i++) {
    command_check(context, request->after[i]);
  }
  for (size_t i = 0; i < request->n_uses; i++) {
    const use_t *use = &request->uses[i];
    command_t *writer = use->block->history.writer;
    if (writer && writer->status < 0 &&
        (mode_of(use) == USE_READ || (mode_of(use) == USE_UPDATE && !command_reported(writer)))) {
      command_check(context, writer);
    }
  }
}

// Adds up the sizes of the blocks that a command uses.
static uint64_t bytes_used(const request_t *request) {
  uint64_t bytes = 0;
  for (size_t i = 0; i < request->n_uses; i++) {
    bytes += request->uses[i].block->bytes;
  }
  return bytes;
}

// Queues the command, and tries once more after freeing memory if the driver is short of it.
static command_t *submit(const request_t *request) {
  queue_t *queue = request->queue;
  context_t *context = queue->resource.context;
  make_room(queue, request->microseconds);
  if (context->hung) {
    commands_check(context);
  }
  check_inputs(request);
  attempt_t result = attempt(request);
  // Some drivers allocate a buffer only at its first use.
  if (status_is_out_of_memory(result.status)) {
    context->reclaim_memory(context);
    check_inputs(request);
    result = attempt(request);
  }
  if (!result.command) {
    if (request->explain) {
      request->explain(result.status, result.routine, request->data);
    }
    const bool short_of_memory = status_is_out_of_memory(result.status);
    context_fail(context, result.status, result.routine,
                 short_of_memory ? context->describe_shortage(context, bytes_used(request)) : NULL);
  }
  object_hold(result.command);
  // Where it drives no display, NVIDIA's driver starts work without a flush, and charges 1 to 2
  // microseconds for one. Windows holds launches back in batches. A poll flushes in any case.
  const traits_t *traits = queue_traits(queue);
  if (result.command->has_own_event && (!traits->nvidia || traits->has_watchdog)) {
    context_check(context, commands_start(queue), "clFlush");
  }
  return result.command;
}

// Times a launch by running it alone. A wait behind a user event might never end.
static command_t *submit_traced(const request_t *request, const char *name) {
  const bool may_wait = request->queue->resource.context->n_user_events == 0;
  if (may_wait) {
    wait_for_context(request->queue->resource.context);
  }
  const double start = may_wait ? trace_start() : (double)NAN;
  command_t *command = submit(request);
  if (may_wait) {
    wait_for_command(command);
  }
  trace_record(request->continues ? "slice" : "launch", name, bytes_used(request), start);
  return command;
}

command_t *command_submit(const request_t *request) {
  const char *name = request->name ? request->name : request->work;
  return is_tracing && name ? submit_traced(request, name) : submit(request);
}

void command_submit_quietly(const request_t *request) {
  attempt(request);
  commands_flush(request->queue);
}

cl_int enqueue_marker(enqueue_t *call, void *data) {
  (void)data;
  call->routine = "clEnqueueMarkerWithWaitList";
  return driver.clEnqueueMarkerWithWaitList(call->queue, call->n_waits, call->waits, call->event);
}
