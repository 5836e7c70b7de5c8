// Tells cl_trace() what is done. While nothing is traced, each of these only tests a flag.
#ifndef ROPENCL_TRACE_H
#define ROPENCL_TRACE_H

#include "os.h"

#include <stdbool.h>
#include <stdint.h>

// Whether cl_trace() is running.
extern bool is_tracing;

// Gives the time at which a step starts, for trace_step().
static inline double trace_start(void) {
  return is_tracing ? os_clock() : 0;
}

// Adds a row for a step that ends now. It runs R code. A `start` of NaN means that it was not
// timed.
void trace_record(const char *kind, const char *name, uint64_t bytes, double start);

// Calls trace_record() if tracing is on.
static inline void trace_step(const char *kind, const char *name, uint64_t bytes, double start) {
  if (is_tracing) {
    trace_record(kind, name, bytes, start);
  }
}

#endif
