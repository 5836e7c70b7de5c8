// Command queues.
#ifndef ROPENCL_QUEUE_H
#define ROPENCL_QUEUE_H

#include "../system/watch.h"
#include "context.h"

// A queue, with a count of what is pending on it.
struct queue {
  resource_t resource;
  cl_command_queue id;
  device_state_t *device_state;
  bool in_order;
  bool profiling;
  bool unflushed;
  size_t n_pending;
  uint64_t n_submitted;
  // The expected microseconds of the pending commands, where those are known.
  uint64_t backlog;
  watch_t watch;
  // The latest command, if it has no event yet.
  command_t *last_eventless;
  // The latest barrier, while it is pending.
  command_t *barrier;
  // Whether it has a command that a user event blocks, as of the last look in blocked.c.
  bool blocked;
  // The last pass of commands_poll() that met an unfinished command here.
  uint64_t stalled_pass;
};

// Gives the traits of the device that the queue feeds.
static inline const traits_t *queue_traits(const queue_t *queue) {
  return &queue->device_state->device->traits;
}

#endif
