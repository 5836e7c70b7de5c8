// Events: the handle of a launch, and the results that come with it.
#ifndef ROPENCL_EVENT_H
#define ROPENCL_EVENT_H

#include "command.h"
#include "parameter.h"

// An event's handle holds these, then one entry for each parameter: NULL if it is not writable,
// the user's buffer, the shape of a result that is still on the device, or that result.
enum { EVENT_QUEUE, EVENT_KERNEL, EVENT_RESULTS };

typedef struct {
  resource_t resource;
  command_t *command;
  queue_t *queue;
  kernel_t *kernel;
  // For each parameter, the buffer that was made for a result, until that is read.
  buffer_t *results[];
} event_t;

SEXP event_new(command_t *command, queue_t *queue, SEXP queue_handle, kernel_t *kernel,
               SEXP kernel_handle, const binding_t *bindings);

#endif
