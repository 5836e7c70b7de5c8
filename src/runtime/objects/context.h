// Contexts. One lives while it has a handle, an entry point using it, or unfinished commands.
#ifndef ROPENCL_CONTEXT_H
#define ROPENCL_CONTEXT_H

#include "device.h"

typedef struct allocator allocator_t;
typedef struct queue queue_t;
typedef struct pinned pinned_t;
typedef struct staging staging_t;
typedef struct command command_t;

// What a context keeps for one of its devices.
typedef struct {
  const device_t *device;
  // Both are made at first use. Large transfers have a queue of their own, so that they do not
  // wait for kernels that work on other buffers.
  queue_t *transfer_queue;
  staging_t *staging;
  pinned_t *spare_pinned;
  // The device's clock when the context was made, and the seconds in one of its counts. Both are 0
  // until an event's times are asked for.
  uint64_t clock_origin;
  double tick_seconds;
} device_state_t;

// The fields of a context's handle. The default queue and the built programs point back at the
// context, so they are in the store: an environment, where object.size() stops.
enum { CONTEXT_DEVICES, CONTEXT_STORE };

// A context, with its devices, its memory and its commands.
struct context {
  resource_t resource;
  cl_context id;
  device_state_t *device_states;
  size_t n_devices;
  // Whether every device has these.
  bool fp64;
  bool fast_fp64;
  bool shares_host_memory;
  // Whether the driver has said that it was reset, and whether an error has told of its loss.
  bool hung;
  bool lost;
  double created;
  queue_t *queue;
  allocator_t *allocator;
  // The allocator's answers to a driver that refuses a command for lack of memory: free all that
  // can be freed, and write the message if that was not enough.
  void (*reclaim_memory)(context_t *context);
  const char *(*describe_shortage)(const context_t *context, uint64_t wanted);
  // Resources that have a handle.
  link_t children;
  // Unfinished commands, oldest first.
  link_t pending;
  // Commands that failed, for dormant events and for errors that are still to be raised.
  link_t failed;
  uintptr_t n_commands;
  // User events that are not complete yet.
  size_t n_user_events;
  // Objects to release once nothing is pending. NVIDIA's driver blocks until then, and PoCL's
  // queued kernels go on using what they have not retained.
  struct retired *retired;
  link_t among_contexts;
};

// The contexts of the process, linked through `among_contexts`.
extern link_t all_contexts;

// Calls `visit` for each context of the process.
void contexts_each(void (*visit)(context_t *));

// Releases a driver's program, sampler or sub-buffer once the context has no pending command. It
// takes over the reference to `id`, which may be NULL.
void context_retire(context_t *context, kind_t kind, void *id);

// Releases all that context_retire() has put off. Call it when nothing is pending.
void context_release_retired(context_t *context);

#endif
