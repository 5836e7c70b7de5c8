#include "blocked.h"

#include "../system/error.h"

#include <string.h>

// Gives the command that has this link in its context's list.
static command_t *command_at(const link_t *link) {
  return LIST_OWNER(link, command_t, in_context);
}

// Sets `blocked` on every pending command and its queue, in one pass from the oldest.
static void mark_blocked(const context_t *context) {
  const link_t *pending = &context->pending;
  for (link_t *link = pending->next; link != pending; link = link->next) {
    command_at(link)->queue->blocked = false;
  }
  for (link_t *link = pending->next; link != pending; link = link->next) {
    command_t *command = command_at(link);
    queue_t *queue = command->queue;
    // A marker that names no event waits for its whole queue.
    command->blocked =
        queue->blocked && (queue->in_order || queue_traits(queue)->simulator ||
                           strcmp(command->routine, "clEnqueueMarkerWithWaitList") == 0);
    for (size_t i = 0; i < command->n_sources; i++) {
      const command_t *source = command->sources[i].command;
      command->blocked |= command_pending(source) && source->blocked;
    }
    queue->blocked |= command->blocked;
  }
}

void check_not_blocked(const command_t *command) {
  if (command->queue) {
    const context_t *context = command->queue->resource.context;
    if (context->n_user_events == 0) {
      return;
    }
    mark_blocked(context);
  }
  if (command->blocked) {
    fail("state", "This call would wait for ever, behind a user event that is not complete. Call "
                  "`cl_complete()` on it first, or use another queue for independent work.");
  }
}

command_t *last_runnable_command(context_t *context) {
  if (context->n_user_events > 0) {
    mark_blocked(context);
  }
  for (link_t *link = context->pending.prev; link != &context->pending; link = link->prev) {
    if (context->n_user_events == 0 || !command_at(link)->blocked) {
      return command_at(link);
    }
  }
  return NULL;
}

bool flush_would_hang(const queue_t *queue) {
  const context_t *context = queue->resource.context;
  if (context->n_user_events == 0 || queue->n_pending == 0 || !queue_traits(queue)->simulator) {
    return false;
  }
  mark_blocked(context);
  return queue->blocked;
}
