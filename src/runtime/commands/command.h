// Commands that have been queued, and what became of them.
#ifndef ROPENCL_COMMAND_H
#define ROPENCL_COMMAND_H

#include "../objects/queue.h"

// One piece of work in a queue, or a user event.
struct command {
  object_t object;
  // A command without an event of its own later borrows that of its `event_owner`: the next command
  // on its queue to have one, or the last before a marker. Until then, such commands form a chain
  // through `previous_eventless`.
  cl_event event;
  bool has_own_event;
  command_t *event_owner;
  command_t *previous_eventless;
  uint64_t serial;
  // CL_QUEUED while pending, then CL_COMPLETE or the negative status of a failure.
  cl_int status;
  // NULL for a user event.
  const char *routine;
  // The kernel's name, for messages.
  const char *name;
  // Kept alive while the command is pending or has failed: its kernel or host memory.
  void *keep_alive;
  // The failed command whose output this one used.
  command_t *cause;
  bool reported;
  bool has_callback;
  // As of the last look in blocked.c: whether it cannot start until a user event is complete.
  bool blocked;
  // Whether R has waited for this very command.
  bool is_awaited;
  double submitted;
  // Its share of its queue's backlog.
  uint64_t microseconds;
  // While pending, a command holds its queue, its context and its unfinished sources.
  // A user event has no queue, and is in no list.
  queue_t *queue;
  // In the context's list of pending commands, and then perhaps of failed ones.
  link_t in_context;
  // Sources are the commands whose results this one uses and, while the context has user events,
  // all others that it waits for.
  size_t n_sources;
  struct {
    command_t *command;
    bool passes_failure;
  } sources[];
};

// Frees what a command owns. It is the destructor of its object.
void command_destroy(void *self);

// Tells whether the command had not ended at the last poll. Gives false for NULL.
static inline bool command_pending(const command_t *command) {
  return command && command->status > CL_COMPLETE;
}

// Gives the failed command that a failure goes back to, which may be this one.
static inline command_t *first_failure(command_t *command) {
  return command->cause ? command->cause : command;
}

#endif
