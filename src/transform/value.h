// Device values: R vectors with no class, whose values a node has. While cl_jit() records, they
// stand for sums and other small results.
#ifndef ROPENCL_VALUE_H
#define ROPENCL_VALUE_H

#include <Rinternals.h>
#include <stdbool.h>

// Gives a value in which no tracer or device value is left. It first computes the latter together,
// and if that `is_result` of a function the arrays that can share their kernels. Its arrays are
// spared, as in garbage.h.
SEXP plain_value(SEXP x, bool is_result);

#endif
