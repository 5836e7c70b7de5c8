// Reductions of rows, of columns or of a whole array, as nodes have them.
//
// inst/kernels/array/reducers.h says what each reducer keeps on its way.
#ifndef ROPENCL_REDUCTION_H
#define ROPENCL_REDUCTION_H

#include "node.h"

// A dot product has two operands, and the others one.
#define REDUCERS(X) \
  X(REDUCE_SUM, "sum") \
  X(REDUCE_MEAN, "mean") \
  X(REDUCE_DOT, "dot") \
  X(REDUCE_MIN, "min") \
  X(REDUCE_MAX, "max") \
  X(REDUCE_PRODUCT, "product") \
  X(REDUCE_EXTREMES, "extremes") \
  X(REDUCE_ARGMIN, "argmin")

#define REDUCER_CONSTANT(constant, name) constant,
typedef enum { REDUCERS(REDUCER_CONSTANT) N_REDUCERS } reducer_t;

// What R code calls each reducer. It ends with NULL.
extern const char *const reducer_names[];

// All that the code of a reduction depends on, apart from its types.
typedef struct {
  uint8_t reducer : 4;
  uint8_t skips_na : 1;
  // Whether totals are doubles, or else pairs of floats.
  uint8_t is_wide : 1;
  // Whether there is one result. Such a sum cannot overflow on the way.
  uint8_t is_whole : 1;
  // Whether its buffer gets a `report_t` for the host, in place of a value.
  uint8_t reports : 1;
} method_t;

typedef struct {
  // The elements that go into each result.
  uint64_t extent;
  // A bound on the memory that its operands hold. Its cost leaves that out, since it waits, and so
  // runs when that memory is wanted.
  uint64_t held_bytes;
  // Whether the elements are a row, or else neighbours.
  bool of_rows;
  // The type of the elements.
  element_t domain;
  method_t method;
} reduction_t;

// No reducer's state or report is larger.
enum { MAX_STATE_BYTES = 32 };

// Gives what a reduction's node has in place of terms.
static inline reduction_t *node_reduction(SEXP node) {
  return (reduction_t *)(void *)node_data(node)->terms;
}

// Tells whether a node is a reduction that has no values yet.
static inline bool is_open_reduction(const node_t *data) {
  return data->kind == NODE_REDUCTION && !data->is_stored;
}

// Makes the node of `count` results, and does not show it to the scheduler. `other` is the second
// operand of a dot product, or R_NilValue. The operands must not be empty.
SEXP reduction_new(SEXP operand, SEXP other, uint64_t count, bool of_rows, method_t method);

// Describes a method to R code, as a named list.
SEXP method_describe(method_t method);

#endif
