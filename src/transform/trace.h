// Makes the patterns of values while the tape is recording.
#ifndef ROPENCL_TRANSFORM_TRACE_H
#define ROPENCL_TRANSFORM_TRACE_H

#include "pattern.h"

// What is wanted of one value's tracing, and what it found.
typedef struct {
  // Whether it is a call's outcome, whose integers and logicals get slots too, and whether that
  // depends on the device's values.
  bool is_outcome;
  bool is_computed;
  // Whether its environments and closures are the package's own, which a replay may use as they
  // are.
  bool is_own;
  // An R function that gets each function and its slot, and gives what stands for it.
  SEXP on_function;
  // A pairlist after an empty head. Each cell has a value that no pattern can describe, and the one
  // after it its serial number, as a double.
  SEXP known;
  // Whether it has met an environment, or something else that a replay could not check or build.
  bool has_failed;
} tracing_t;

// Gives slots to the parts of a value that may change. Gives a pair: the pattern that matches such
// values, and the value with tracers in it.
SEXP trace_value(SEXP x, tracing_t *tracing);

// Gives the pattern that builds a value from the slots that its parts have.
SEXP abstract_value(SEXP x, tracing_t *tracing);

#endif
