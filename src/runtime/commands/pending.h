// Keeps a context's list of unfinished commands, and finds out what became of them.
#ifndef ROPENCL_PENDING_H
#define ROPENCL_PENDING_H

#include "command.h"

// Adds a zeroed command, whose event and sources are set, to the pending ones. That list owns it.
void command_add_pending(command_t *command, queue_t *queue);

// Makes sure that the queue's commands will start, and gives the driver's status.
cl_int commands_start(queue_t *queue);

// Does as commands_start(), and also makes sure that each command has an event.
cl_int commands_flush(queue_t *queue);

// Asks the driver which pending commands have ended, and takes those off the list. It does not wait
// for a device.
void commands_poll(context_t *context);

// Gives the pending or failed command of that serial number, which the context owns. NULL means
// that it succeeded.
command_t *command_find(context_t *context, uint64_t serial);

// Releases the context's failed commands.
void commands_forget_failures(context_t *context);

// Polls every context, and tells whether no command is left that could still run.
bool contexts_poll(void);

#endif
