// Keeps a context's list of unfinished commands, and finds out what became of them.
#ifndef ROPENCL_PENDING_H
#define ROPENCL_PENDING_H

#include "command.h"

// Adds a zeroed command, whose event and sources are set, to the pending ones. That list owns it.
void command_add_pending(command_t *command, queue_t *queue);

// Makes sure that the queue's commands will start.
cl_int commands_start(queue_t *queue);

// The same, and that each has an event.
cl_int commands_flush(queue_t *queue);

// Asks the driver which pending commands have ended.
void commands_poll(context_t *context);

// The pending or failed command of that serial number. NULL means that it succeeded.
command_t *command_find(context_t *context, uint64_t serial);

void commands_forget_failures(context_t *context);

// Settles every context. True if no command is left that could still run.
bool contexts_settle(void);

#endif
