// Raises the errors of failed commands and of lost contexts.
#ifndef ROPENCL_FAILURE_H
#define ROPENCL_FAILURE_H

#include "command.h"

// Raises the error for a failed call in `context`, and says so if the driver lost the context.
_Noreturn void context_fail(context_t *context, cl_int status, const char *routine,
                            const char *message);

// Calls context_fail() unless the status is CL_SUCCESS.
void context_check(context_t *context, cl_int status, const char *routine);

// Tells whether an error has already told of the failure behind a failed command.
bool command_reported(command_t *command);

// Raises an error if the command is known to have failed. Accepts NULL.
void command_check(context_t *context, command_t *command);

// Raises an error for a failure in the context that has not been reported yet.
void commands_check(context_t *context);

#endif
