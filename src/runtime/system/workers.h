// Threads that share a copy with R's thread. Their tasks never call R.
#ifndef ROPENCL_WORKERS_H
#define ROPENCL_WORKERS_H

#include <stdbool.h>
#include <stddef.h>

// How a job is to use threads. `threads` counts R's own too.
typedef struct {
  size_t threads;
  // Whether more jobs follow within a millisecond, so that idle workers should not sleep.
  bool linger;
} threading_t;

// Runs task(data, 0) to task(data, count - 1), and returns when all have ended.
void workers_run(threading_t threading, void (*task)(void *data, size_t index), void *data,
                 size_t count);

#endif
