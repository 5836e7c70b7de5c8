// Finds the commands that wait for a user event, which only R code can complete.
//
// R has one thread, so a wait for blocked work could never end. These functions tell such work
// apart.
#ifndef ROPENCL_BLOCKED_H
#define ROPENCL_BLOCKED_H

#include "command.h"

// Raises an error if the pending command is blocked, or is itself a user event.
void check_not_blocked(const command_t *command);

// Gives the latest pending command that is not blocked, or NULL. The context's list owns it.
command_t *last_runnable_command(context_t *context);

// Tells whether the queue must not be flushed yet. Oclgrind runs a queue within the flush, and
// spins for ever at a blocked command.
bool flush_would_hang(const queue_t *queue);

#endif
