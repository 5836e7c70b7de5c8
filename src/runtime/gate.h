// User events, which hold work back until R code completes them.
//
// R has one thread, so a wait for held work could never end. These functions tell such work apart.
#ifndef ROPENCL_GATE_H
#define ROPENCL_GATE_H

#include "command.h"

// Does nothing unless `command` is a user event that is not complete.
cl_int gate_open(context_t *context, command_t *command, bool failed);

// Raises an error if the pending command is held, or is itself a user event.
void gate_check(const command_t *command);

// The latest pending command that is not held, or NULL.
command_t *gate_last_runnable(context_t *context);

// Oclgrind runs a queue within the flush, and spins for ever at a held command.
bool gate_forbids_flush(const queue_t *queue);

#endif
