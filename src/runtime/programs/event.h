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

// The resource behind an event's handle. It retains all that it points to.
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

// Tells whether the event of such a launch would start out dormant.
bool event_starts_dormant(const queue_t *queue, const kernel_t *kernel, const binding_t *bindings);

// Makes the handle of a launch's event, which is not protected. Unless it is dormant, the event
// retains the command, the queue, the kernel and the buffers that were made for results.
SEXP event_new(command_t *command, queue_t *queue, SEXP queue_handle, kernel_t *kernel,
               SEXP kernel_handle, const binding_t *bindings);

// Makes the handle of an event that is no launch, and retains what it is given. `queue` is NULL for
// a user event, whose parent is its context. `result` is R's NULL, or the vector that `read` will
// fill.
SEXP event_of_command(command_t *command, queue_t *queue, SEXP parent, async_read_t *read,
                      SEXP result);

// Has the request follow `after`: NULL, an event or a list of events.
void request_after(request_t *request, SEXP after, const char *label);

// Makes the resource of a dormant event at its first use. It belongs to the scope.
resource_t *event_revive(context_t *context, uint64_t serial);

#endif
