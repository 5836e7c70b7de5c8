// Raises the errors of failed commands and of lost contexts.
#ifndef ROPENCL_FAILURE_H
#define ROPENCL_FAILURE_H

#include "command.h"

// Raises the error for a failed call in `context`, and says so if the driver lost the context.
_Noreturn void context_fail(context_t *context, cl_int status, const char *routine,
                            const char *message);
void context_check(context_t *context, cl_int status, const char *routine);

// For a failed command: whether an error has told of the failure behind it.
bool command_reported(command_t *command);

// Raises an error if the command is known to have failed.
void command_check(context_t *context, command_t *command);

// Raises an error for a failure in the context that has not been reported yet.
void commands_check(context_t *context);

#endif
