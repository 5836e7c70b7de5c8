// Events: the handle of a command, and the results that come with it.
#ifndef ROPENCL_EVENT_H
#define ROPENCL_EVENT_H

#include "../commands/command.h"
#include "../transfers/async_read.h"
#include "parameter.h"

// An event's handle holds these, then one entry for each parameter: NULL if it is not writable,
// the user's buffer, the shape of a result that is still on the device, or that result.
// An event that is no launch has NULL for its kernel, and a read has one result.
enum { EVENT_QUEUE, EVENT_KERNEL, EVENT_RESULTS };

typedef struct {
  resource_t resource;
  // NULL in an event that lay dormant until its command had succeeded.
  command_t *command;
  // NULL in an event that lay dormant: it was not timed, and has no results of its own.
  queue_t *queue;
  kernel_t *kernel;
  // For a read that did not wait, until its values are taken.
  async_read_t *read;
  // For each parameter, the buffer that was made for a result, until that is read.
  buffer_t *results[];
} event_t;

// Whether the event of such a launch would start out dormant.
bool event_starts_dormant(const queue_t *queue, const kernel_t *kernel, const binding_t *bindings);

SEXP event_new(command_t *command, queue_t *queue, SEXP queue_handle, kernel_t *kernel,
               SEXP kernel_handle, const binding_t *bindings);

// An event that is no launch. `queue` is NULL for a user event, whose parent is its context.
// `result` is NULL, or the vector that `read` will fill.
SEXP event_of_command(command_t *command, queue_t *queue, SEXP parent, async_read_t *read,
                      SEXP result);

// Has the request follow `after`: NULL, an event or a list of events.
void request_after(request_t *request, SEXP after, const char *label);

// See handle_new_dormant().
resource_t *event_revive(context_t *context, uint64_t serial);

#endif
