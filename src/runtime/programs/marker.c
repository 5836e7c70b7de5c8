// Markers and barriers.
#include "../objects/handle.h"
#include "../system/entries.h"
#include "../system/scope.h"
#include "event.h"

// Queues a barrier, as enqueue_marker() does a marker.
static cl_int enqueue_barrier(enqueue_t *call, void *data) {
  (void)data;
  call->routine = "clEnqueueBarrierWithWaitList";
  return driver.clEnqueueBarrierWithWaitList(call->queue, call->n_waits, call->waits, call->event);
}

// Has the request follow every pending command of its queue. With no events to wait for, the driver
// waits for the whole queue, and the package's record must say the same.
static void follow_whole_queue(request_t *request) {
  const link_t *pending = &request->queue->resource.context->pending;
  const size_t max_commands = request->n_after + request->queue->n_pending;
  command_t **commands = scope_allocate(max_commands, sizeof(command_t *));
  for (size_t i = 0; i < request->n_after; i++) {
    commands[i] = request->after[i];
  }
  for (link_t *link = pending->next; link != pending; link = link->next) {
    command_t *command = LIST_OWNER(link, command_t, in_context);
    if (command->queue == request->queue) {
      commands[request->n_after++] = object_hold(command);
    }
  }
  request->after = commands;
}

// Queues a marker or a barrier, and gives its event.
SEXP ffi_marker(SEXP queue_, SEXP after, SEXP is_barrier_) {
  queue_t *queue = handle_get(queue_, KIND_QUEUE, "`queue`");
  const bool is_barrier = Rf_asLogical(is_barrier_) == TRUE;
  request_t request = {.queue = queue, .enqueue = is_barrier ? enqueue_barrier : enqueue_marker};
  request_after(&request, after, "`after`");
  if (!queue->in_order) {
    follow_whole_queue(&request);
  }
  command_t *command = command_submit(&request);
  if (is_barrier && !queue->in_order) {
    queue->barrier = command;
  }
  return event_of_command(command, queue, queue_, NULL, R_NilValue);
}
