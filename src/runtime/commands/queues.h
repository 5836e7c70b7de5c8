// Makes queues, and finds the one that a call is to use.
#ifndef ROPENCL_QUEUES_H
#define ROPENCL_QUEUES_H

#include "../objects/queue.h"

queue_t *queue_new(context_t *context, device_state_t *device_state,
                   cl_command_queue_properties properties);

// The queue `x`, or the context's default queue for NULL.
queue_t *queue_get(SEXP x, const char *label, context_t *context);

// The handle of that queue.
SEXP queue_handle(SEXP x, const queue_t *queue);

// The transfer queue of the device that `queue` feeds.
queue_t *queue_for_transfers(const queue_t *queue);

#endif
