// Puts commands into queues, after the earlier work that they conflict with.
#ifndef ROPENCL_SUBMIT_H
#define ROPENCL_SUBMIT_H

#include "block.h"
#include "command.h"

// What a command does with a block.
typedef enum {
  USE_READ,
  USE_UPDATE,
  // All of the data is overwritten, so it does not matter whether it was good.
  USE_REPLACE
} use_mode_t;

// One block that a command uses.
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
} enqueue_t;

// Calls a clEnqueue* routine whose last three parameters are the usual ones.
#define ENQUEUE(call, function, ...) \
  ((call)->routine = #function, \
   driver.function((call)->queue, __VA_ARGS__, (call)->n_waits, (call)->waits, (call)->event))

// A command that is to be queued. It owns nothing, and is needed only during the submission.
typedef struct {
  queue_t *queue;
  // Makes the driver's call with `data`, and gives its status. It must not call R.
  cl_int (*enqueue)(enqueue_t *call, void *data);
  void *data;
  const use_t *uses;
  size_t n_uses;
  // Commands to wait for, whose failure this one inherits.
  command_t *const *after;
  size_t n_after;
  // An object that the command retains while it is pending, or NULL.
  void *keep_alive;
  // For a kernel its name, and for other work on the device what cl_trace() calls it.
  const char *name;
  const char *work;
  // How long the package's own work is expected to take, or 0.
  uint64_t microseconds;
  // Whether nothing will ask the driver about this very command.
  bool may_share_event;
  // Whether it is a later slice of the last launch, and so shares its row in a trace.
  bool continues;
  // If set, may turn the driver's refusal into a better error.
  void (*explain)(cl_int status, const char *routine, void *data);
} request_t;

// Queues the command after all earlier, conflicting uses of its blocks. The scope holds the result.
// This may wait for room in the queue, and run R code.
command_t *command_submit(const request_t *request);

// Queues and flushes a command for clean-up, without calling R or raising an error.
void command_submit_quietly(const request_t *request);

// Queues a marker. It is the enqueue function of a request that has nothing to do but wait.
cl_int enqueue_marker(enqueue_t *call, void *data);

#endif
