// A thread in the driver's own wait for a command that is taking long. Intel's GPU driver notices
// a reset only there: to a query, the command goes on running for ever.
#ifndef ROPENCL_WATCH_H
#define ROPENCL_WATCH_H

#include "driver.h"

#include <stdint.h>

// One such thread, with its outcome.
typedef struct watcher watcher_t;

// A queue's record of the command that it was last seen to be busy with. It starts as zeros.
typedef struct {
  bool is_set;
  uint64_t serial;
  double since;
  watcher_t *watcher;
} watch_t;

// Notes that a command is unfinished, and tells whether the driver's wait for it has failed.
bool watch_has_failed(watch_t *watch, uint64_t serial, cl_event event);

// Forgets the command. Its thread ends when the driver's wait does.
void watch_clear(watch_t *watch);

#endif
