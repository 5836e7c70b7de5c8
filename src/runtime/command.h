// Commands: all that goes into a queue, in the right order, and what became of it.
#ifndef ROPENCL_COMMAND_H
#define ROPENCL_COMMAND_H

#include "queue.h"

struct command {
  object_t object;
  cl_event event;
  // CL_QUEUED while pending, then CL_COMPLETE or the negative status of a failure.
  cl_int status;
  const char *routine;
  // The kernel's name, for messages.
  const char *name;
  // Kept alive while the command is pending or has failed: its kernel or host memory.
  void *subject;
  // The failed command whose output this one used.
  command_t *cause;
  bool reported;
  bool has_callback;
  double submitted;
  // While pending, a command holds its queue, its context and its unfinished sources.
  queue_t *queue;
  link_t among_pending;
  size_t n_sources;
  command_t *sources[];
};

typedef enum {
  USE_READ,
  USE_UPDATE,
  // All of the data is overwritten, so it does not matter whether it was good.
  USE_REPLACE
} use_mode_t;

typedef struct {
  block_t *block;
  use_mode_t mode;
} use_t;

// What an enqueue function passes on to OpenCL.
typedef struct {
  cl_command_queue queue;
  cl_uint n_waits;
  const cl_event *waits;
  cl_event *event;
  // The enqueue function names the routine that it called last.
  const char *routine;
} ticket_t;

// Calls a clEnqueue* routine whose last three parameters are the usual ones.
#define ENQUEUE(ticket, function, ...) \
  ((ticket)->routine = #function, driver.function((ticket)->queue, __VA_ARGS__, (ticket)->n_waits, \
                                                  (ticket)->waits, (ticket)->event))

typedef struct {
  queue_t *queue;
  // Must not call R.
  cl_int (*enqueue)(ticket_t *ticket, void *data);
  void *data;
  const use_t *uses;
  size_t n_uses;
  command_t *const *after;
  size_t n_after;
  void *subject;
  const char *name;
  // If set, may turn the driver's refusal into a better error.
  void (*explain)(cl_int status, const char *routine, void *data);
} request_t;

// Queues the command after all earlier, conflicting uses of its blocks. The scope holds it.
command_t *command_submit(const request_t *request);

// The same without calling R or raising an error, for clean-up.
void command_submit_quietly(const request_t *request);

cl_int enqueue_marker(ticket_t *ticket, void *data);

static inline bool command_pending(const command_t *command) {
  return command && command->status > CL_COMPLETE;
}

// Asks the driver which pending commands have ended.
void commands_settle(context_t *context);

// Raises an error if the command is known to have failed.
void command_check(context_t *context, command_t *command);

// Raises an error for a failure in the context that has not been reported yet.
void commands_check(context_t *context);

#endif
