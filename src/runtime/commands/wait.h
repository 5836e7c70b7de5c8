// Waits that Ctrl-C can end. Only wait_and_check() raises an error for work that failed. A wait
// that only cl_complete() could end is an error too.
#ifndef ROPENCL_WAIT_H
#define ROPENCL_WAIT_H

#include "block.h"
#include "command.h"

// Both accept NULL.
void wait_for_command(command_t *command);
void wait_and_check(context_t *context, command_t *command);

// Until at most `most` of the queue's commands are pending.
void wait_for_queue(queue_t *queue, size_t max_pending);

// Until an in-order queue's backlog is at most that many microseconds.
void wait_for_backlog(queue_t *queue, uint64_t max_microseconds);

void wait_for_block(const block_t *block);
void wait_for_context(context_t *context);

// For all of the context's work that no user event holds up.
void wait_for_runnable(context_t *context);

#endif
