// Command queues.
#ifndef ROPENCL_QUEUE_H
#define ROPENCL_QUEUE_H

#include "context.h"
#include "watch.h"

struct queue {
  resource_t resource;
  cl_command_queue id;
  member_t *member;
  bool in_order;
  bool profiling;
  bool unflushed;
  size_t n_pending;
  uint64_t n_submitted;
  // The expected microseconds of the pending commands, where those are known.
  uint64_t backlog;
  watch_t watch;
  // The latest command, if it has no event yet.
  command_t *unwitnessed;
  // The latest barrier, while it is pending.
  command_t *barrier;
  // Scratch for gate.c.
  bool held;
  // The last pass of commands_settle() that met an unfinished command here.
  uint64_t stalled_pass;
};

queue_t *queue_new(context_t *context, member_t *member, cl_command_queue_properties properties);

// The queue `x`, or the context's default queue for NULL.
queue_t *queue_get(SEXP x, const char *label, context_t *context);

// The handle of that queue.
SEXP queue_handle(SEXP x, const queue_t *queue);

// The transfer queue of the device that `queue` feeds.
queue_t *queue_for_transfers(const queue_t *queue);

static inline const traits_t *queue_traits(const queue_t *queue) {
  return &queue->member->device->traits;
}

#endif
