// The nodes of the graph behind arrays.
//
// A node is an R list, so that the collector frees it and no finalizer is needed. What it stands
// for never changes. Once it has been computed it is *stored*: it has its values in a buffer, and
// lets go of its operands, unless a transformation is keeping those.
#ifndef ROPENCL_NODE_H
#define ROPENCL_NODE_H

#include "../runtime/memory/buffer.h"
#include "element.h"

// Storing this much is never a concern.
enum { SMALL_BYTES = 16 * 1024 * 1024 };

typedef enum {
  // Values that were put on the device.
  NODE_INPUT,
  // These four fuse with their users. A gather reads its first operand at the positions, from 1,
  // in its second. An update is its first operand, with a slice of it replaced by its second.
  NODE_OPERATION,
  NODE_VIEW,
  NODE_GATHER,
  NODE_UPDATE,
  // It fuses only into a sweep of the same lines: see reduction.h and sweep.h.
  NODE_REDUCTION,
  // A call of a primitive that has kernels of its own. It has no values itself, but a node for each
  // of its results has it as its one operand.
  NODE_CALL,
  NODE_RESULT
} node_kind_t;

// The members of a node's list. The definition is from operation.h or call.h. A call's buffer is
// what its lowering gave. An operation's operand is NULL where it is a constant.
enum { NODE_DATA, NODE_CONTEXT, NODE_BUFFER, NODE_DEFINITION, NODE_OPERANDS };

// What one kernel for a node would take. In a node these are upper bounds.
typedef struct {
  uint32_t weight;
  uint32_t argument_bytes;
  uint32_t n_buffers;
  // The longest chain of kernels that must run before its own.
  uint16_t depth;
  // The views, gathers and updates that read their operands at other positions, about once each.
  uint16_t n_views;
  uint64_t retained_bytes;
} cost_t;

// A view reads its operand at `offset`, plus for each term the next digit of its own position, in
// base `extent`, times `stride`. A negative stride wraps around.
typedef struct {
  uint64_t extent;
  uint64_t stride;
} term_t;

// Along one dimension of that extent, an update replaces `count` elements, from `first` in steps of
// `by`.
typedef struct {
  uint64_t extent;
  uint64_t first;
  uint64_t count;
  uint64_t by;
} slice_t;

enum { MAX_SLICES = 8 };

// What the scheduler has learnt of a node. None of it changes the node's values.
typedef struct {
  cost_t cost;
  // The last plan that met it.
  uint64_t seen_pass;
  // What a tape knows it by, or 0.
  uint64_t serial;
  // Whether only the replay that made it has it.
  bool is_private;
  // For a reduction: whether it is a further pass of one function over the same array.
  bool is_further_pass;
  // How many kernels have gone through it, how many of those were of reductions or calls, and how
  // many fusing nodes have used it. Each count stops at a bound.
  uint8_t n_passes;
  uint8_t n_consumers;
  uint8_t n_uses;
  // Whether the kernel of a cut has gone through it, or for a result that of an epilogue.
  bool was_cut;
  // Its levels, and its place among the active nodes from 1: see activity.h.
  uint8_t levels;
  uint32_t place;
  // A bit for each different kernel that has cut down the graphs that led to it.
  uint32_t cut_kinds;
} notes_t;

// With a few operands this fits 128 bytes, past which R would call malloc() for each.
typedef struct {
  node_kind_t kind;
  element_t type;
  // The type that an operation computes in.
  element_t domain;
  bool is_stored;
  bool keeps_operands;
  uint64_t length;
  uint32_t n_operands;
  uint32_t n_terms;
  union {
    uint64_t offset;
    // What an operation's loops add to its weight, for one element at most.
    uint64_t loop_work;
    // Which of its call's results a result is, from 0.
    uint64_t result;
    // How many partial results a reduction has in its buffer for each of its own, or 0.
    uint64_t n_parts;
  };
  notes_t notes;
  term_t terms[];
} node_t;

// Gives a node's fixed part.
static inline node_t *node_data(SEXP node) {
  return (node_t *)RAW(VECTOR_ELT(node, NODE_DATA));
}

// Gives an operation's constants, which have the place of terms. They are R's doubles, NA included.
static inline double *node_constants(SEXP node) {
  return (double *)(void *)node_data(node)->terms;
}

// Gives an update's slices, which have the place of terms.
static inline slice_t *node_slices(SEXP node) {
  return (slice_t *)(void *)node_data(node)->terms;
}

// Gives an operand, from 0, of a node that still has them.
static inline SEXP node_operand(SEXP node, size_t i) {
  return VECTOR_ELT(node, NODE_OPERANDS + (R_xlen_t)i);
}

// Sets an operand of a node that is being built.
static inline void node_set_operand(SEXP node, size_t i, SEXP operand) {
  SET_VECTOR_ELT(node, NODE_OPERANDS + (R_xlen_t)i, operand);
}

// Tells whether a fused kernel would read the node from a buffer, and not work it out.
static inline bool node_is_loaded(const node_t *data) {
  return data->is_stored || data->kind == NODE_RESULT || data->kind == NODE_REDUCTION;
}

// Tells whether a node is a reduction that has partial results, and waits for them to be merged.
static inline bool node_has_parts(const node_t *data) {
  return data->kind == NODE_REDUCTION && !data->is_stored && data->n_parts > 0;
}

// Gives the size of a node's values on the device.
static inline uint64_t node_bytes(const node_t *data) {
  return data->length * type_bytes(element_types[data->type].device);
}

// Makes a node whose other members are zero. `context` is a handle, and `extra_bytes` are for its
// terms, or what has their place.
SEXP node_new(node_kind_t kind, element_t type, uint64_t length, SEXP context, size_t n_operands,
              size_t extra_bytes);

// Makes a new node like one that has not been taken in, but with no operands.
SEXP node_like(SEXP node);

// Makes the node of the values in a buffer's handle. Nothing may change those afterwards.
SEXP node_of_buffer(SEXP buffer, element_t type);

// Gives a node its values, in a buffer's handle. In a dry run that lasts until nodes_undo_stores().
void node_store(SEXP node, SEXP buffer);

// Gives a reduction its partial results, likewise.
void node_store_parts(SEXP node, SEXP buffer, uint64_t n_parts);

// Takes back all stores of a dry run. It does not allocate, so a scope can defer it.
void nodes_undo_stores(void *unused);

// Sets whether new nodes keep their operands when they are stored, and gives the old setting.
bool nodes_keep_operands(bool keeps);

// Starts or ends a transformation. When the outermost ends, all stored nodes let go of operands.
void nodes_count_transformation(bool starts);

// These three give a resource that the scope holds, and raise an error if its context is gone.
context_t *array_context(SEXP handle);
context_t *node_context(SEXP node);
buffer_t *node_buffer(SEXP node);

// Raises the error for operands in different contexts.
_Noreturn void fail_contexts(void);

#endif
