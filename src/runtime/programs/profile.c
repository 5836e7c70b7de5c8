// The times of a command, on the device's clock.
#include "../commands/queues.h"
#include "../commands/wait.h"
#include "../objects/handle.h"
#include "../objects/query.h"
#include "../system/entries.h"
#include "../system/error.h"
#include "../system/os.h"
#include "../transfers/fill.h"
#include "event.h"

// Apple silicon's driver gives ticks of its 24 MHz clock as if they were nanoseconds.
static const double APPLE_TICK_SECONDS = 1 / 24e6;
static const double NANOSECOND = 1e-9;
static const double CALIBRATION_SECONDS = 4e-3;

// Gives the device's clock at one stage of a command that has ended.
static uint64_t stamp_of(const command_t *command, cl_uint stage) {
  return query_number(&(query_t){.routine = QUERY_PROFILING, .id = command->event}, stage);
}

// Reads the device's clock, through a small write. Not every driver times a marker.
static uint64_t read_clock(queue_t *queue) {
  const buffer_t *buffer = buffer_of_zeros((type_t){SCALAR_INT, 1}, 1, CL_MEM_READ_WRITE, queue);
  command_t *command = object_hold(buffer->block->history.writer);
  wait_and_check(queue->resource.context, command);
  return stamp_of(command, CL_PROFILING_COMMAND_END);
}

// Finds the seconds in one count of the device's clock. A pause between two readings can only come
// out too long, so a clock that makes it far too short is not counting nanoseconds.
static double measure_tick(context_t *context, device_state_t *device_state) {
  queue_t *queue = queue_new(context, device_state, CL_QUEUE_PROFILING_ENABLE);
  const uint64_t first = read_clock(queue);
  const double start = os_clock();
  os_sleep(CALIBRATION_SECONDS);
  const double paused = os_clock() - start;
  const double counts = (double)(int64_t)(read_clock(queue) - first);
  const bool is_apple =
      counts * NANOSECOND < paused / 2 && counts * APPLE_TICK_SECONDS > paused * 0.9;
  return is_apple ? APPLE_TICK_SECONDS : NANOSECOND;
}

// Waits for a timed event, and gives the named seconds that cl_profile() returns.
SEXP ffi_profile(SEXP event_) {
  static const cl_uint stages[] = {CL_PROFILING_COMMAND_QUEUED, CL_PROFILING_COMMAND_SUBMIT,
                                   CL_PROFILING_COMMAND_START, CL_PROFILING_COMMAND_END};
  const event_t *event = handle_get(event_, KIND_EVENT, "`event`");
  context_t *context = event->resource.context;
  if (!event->queue || !event->queue->profiling) {
    fail("argument", "`event` was not timed. Launch on a context or queue that was made with "
                     "`profiling = TRUE`.");
  }
  wait_and_check(context, event->command);
  uint64_t stamps[4];
  for (size_t i = 0; i < 4; i++) {
    stamps[i] = stamp_of(event->command, stages[i]);
  }
  // Some device clocks count from 1970, where a double no longer tells nanoseconds apart.
  device_state_t *device_state = event->queue->device_state;
  if (device_state->tick_seconds == 0) {
    device_state->tick_seconds = measure_tick(context, device_state);
    device_state->clock_origin =
        stamps[0] -
        (uint64_t)((event->command->submitted - context->created) / device_state->tick_seconds);
  }
  const char *names[] = {"queued", "submitted", "started", "ended", "elapsed", ""};
  SEXP seconds = PROTECT(Rf_mkNamed(REALSXP, names));
  for (size_t i = 0; i < 4; i++) {
    REAL(seconds)
    [i] = (double)(int64_t)(stamps[i] - device_state->clock_origin) * device_state->tick_seconds;
  }
  REAL(seconds)[4] = (double)(int64_t)(stamps[3] - stamps[2]) * device_state->tick_seconds;
  UNPROTECT(1);
  return seconds;
}
