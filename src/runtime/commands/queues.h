// Makes queues, and finds the one that a call is to use.
#ifndef ROPENCL_QUEUES_H
#define ROPENCL_QUEUES_H

#include "../objects/queue.h"

// Makes a queue for one of the context's devices. It has no handle yet, and belongs to the scope.
queue_t *queue_new(context_t *context, device_state_t *device_state,
                   cl_command_queue_properties properties);

// Gives the queue `x` as handle_get_in() does, or the context's default queue for R's NULL.
queue_t *queue_get(SEXP x, const char *label, context_t *context);

// Gives the handle of a queue that queue_get() gave for `x`.
SEXP queue_handle(SEXP x, const queue_t *queue);

// Gives the transfer queue of the device that `queue` feeds. The context owns it.
queue_t *queue_for_transfers(const queue_t *queue);

#endif
