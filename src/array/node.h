// The graph behind lazy arrays.
//
// A node is an R list, so that the collector frees it and no finalizer is needed. What it stands
// for never changes, but once it has been computed it forgets its operands and is STORED.
#ifndef ROPENCL_NODE_H
#define ROPENCL_NODE_H

#include "../runtime/memory/buffer.h"

// In order of width, and as in `array_types` in R.
typedef enum { VALUE_LOGICAL, VALUE_INTEGER, VALUE_FLOAT, VALUE_DOUBLE, VALUE_TYPES } value_type_t;

// A gather reads its first operand at the positions, from 1, in its second.
typedef enum { NODE_STORED, NODE_OPERATION, NODE_VIEW, NODE_GATHER } node_kind_t;

enum { MAX_OPERANDS = 16 };

// The members of a node's list. An operand is NULL where it is a constant.
enum { NODE_DATA, NODE_CONTEXT, NODE_BUFFER, NODE_OPERANDS };

// What one kernel for a node would take. In a node these are upper bounds.
typedef struct {
  uint64_t weight;
  uint64_t argument_bytes;
  uint64_t n_buffers;
  uint64_t retained_bytes;
} cost_t;

// A view reads its operand at `offset`, plus for each term the next digit of its own position, in
// base `extent`, times `stride`. A negative stride wraps around.
typedef struct {
  uint64_t extent;
  uint64_t stride;
} term_t;

// With a few operands this fits 128 bytes, past which R would call malloc() for each.
typedef struct {
  node_kind_t kind;
  value_type_t type;
  uint64_t length;
  cost_t cost;
  // For plan.c: where the node was last met.
  struct {
    uint64_t pass;
    uint8_t position;
    uint8_t step;
  } seen;
  // How many reductions have gone through it, up to 2.
  uint8_t n_reductions;
  // How many nodes have had it as an operand, up to 2.
  uint8_t n_uses;
  // How many kernels have been built to cut down the graphs that led to it.
  uint8_t n_cut_builds;
  uint8_t n_operands;
  // For an operation: its row in the table, and the type that it computes in.
  uint16_t operation;
  uint8_t domain;
  union {
    uint64_t offset;
    // For an operation: what its loops add to its weight, for one element at most.
    uint64_t loop_work;
  };
  size_t n_terms;
  term_t terms[];
} node_t;

static inline node_t *node_data(SEXP node) {
  return (node_t *)RAW(VECTOR_ELT(node, NODE_DATA));
}

// An operation has room for one for each operand, in place of terms. They are R's doubles, NA
// included.
static inline double *node_constants(SEXP node) {
  return (double *)(void *)node_data(node)->terms;
}

static inline SEXP node_operand(SEXP node, size_t i) {
  return VECTOR_ELT(node, NODE_OPERANDS + (R_xlen_t)i);
}

static inline type_t element_type(value_type_t type) {
  return (type_t){type == VALUE_DOUBLE  ? SCALAR_DOUBLE
                  : type == VALUE_FLOAT ? SCALAR_FLOAT
                                        : SCALAR_INT,
                  1};
}

// The type of an R vector of doubles, integers or logicals.
static inline value_type_t value_type_of(SEXP x) {
  return TYPEOF(x) == REALSXP ? VALUE_DOUBLE : TYPEOF(x) == INTSXP ? VALUE_INTEGER : VALUE_LOGICAL;
}

static inline uint64_t node_bytes(const node_t *data) {
  return data->length * (data->type == VALUE_DOUBLE ? 8 : 4);
}

// `context` is a handle. The rest of the node is zero.
SEXP node_new(node_kind_t kind, value_type_t type, uint64_t length, SEXP context, size_t n_operands,
              size_t n_terms);

// Makes the node STORED. Nothing may change the buffer after this.
void node_store(SEXP node, SEXP buffer);

// These are held in the scope, and raise an error if the context is gone.
context_t *array_context(SEXP handle);
context_t *node_context(SEXP node);
buffer_t *node_buffer(SEXP node);

#endif
