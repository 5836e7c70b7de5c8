// User events, which block work until R code completes them.
#ifndef ROPENCL_USER_EVENT_H
#define ROPENCL_USER_EVENT_H

#include "command.h"

// Makes the command of a user event, which belongs to the scope. It is not yet pending.
command_t *user_event_new(context_t *context);

// Makes the command pending. Call it once an event owns the command, and so will complete it in the
// end.
void user_event_start(context_t *context, command_t *command);

// Completes a user event as a success or a failure, and gives the driver's status. Does nothing to
// any other command.
cl_int user_event_complete(context_t *context, command_t *command, bool failed);

#endif
