// Device values: R vectors with no class, whose values a node has. While cl_jit() records, they
// stand for sums and other small results.
#ifndef ROPENCL_VALUE_H
#define ROPENCL_VALUE_H

#include <Rinternals.h>
#include <stdbool.h>

// Who gets a value: the caller of a function, any call, or a call of the package's own, which keeps
// nothing of it.
typedef enum { FOR_RESULT, FOR_CALL, FOR_OWN_CALL } purpose_t;

// Gives a value in which no tracer or device value is left. It first computes the latter together,
// and for a result the arrays that can share their kernels. Arrays that may be kept are spared, as
// in garbage.h.
SEXP plain_value(SEXP x, purpose_t purpose);

#endif
