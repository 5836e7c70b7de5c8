// Waits that Ctrl-C can end. Only wait_and_check() raises an error for work that failed. A wait
// that only cl_complete() could end is an error too.
#ifndef ROPENCL_WAIT_H
#define ROPENCL_WAIT_H

#include "block.h"
#include "command.h"

// Waits until the command has ended. Accepts NULL.
void wait_for_command(command_t *command);

// Waits until the command has ended, and raises an error if it failed. Accepts NULL.
void wait_and_check(context_t *context, command_t *command);

// Waits until at most `max_pending` of the queue's commands are pending.
void wait_for_queue(queue_t *queue, size_t max_pending);

// Waits until an in-order queue's backlog is at most `max_microseconds`.
void wait_for_backlog(queue_t *queue, uint64_t max_microseconds);

// Waits until no pending command uses the block.
void wait_for_block(const block_t *block);

// Waits until the context has no pending command.
void wait_for_context(context_t *context);

// Waits for all of the context's work that no user event blocks.
void wait_for_runnable(context_t *context);

#endif
