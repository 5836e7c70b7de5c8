// User events, which hold work back until R code completes them.
#ifndef ROPENCL_USER_EVENT_H
#define ROPENCL_USER_EVENT_H

#include "command.h"

// Makes the command of a user event, which belongs to the scope. It is not yet pending.
command_t *user_event_new(context_t *context);

// Makes it pending, once an event owns it and so will complete it in the end.
void user_event_start(context_t *context, command_t *command);

// Completes a user event, as a success or a failure. Does nothing to any other command.
cl_int user_event_complete(context_t *context, command_t *command, bool failed);

#endif
