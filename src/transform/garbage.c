#include "garbage.h"

#include "../graph/waiting.h"
#include "../runtime/objects/handle.h"

// Gives the call that a node is a result of and still has, or R_NilValue.
static SEXP call_of(SEXP node) {
  return node_data(node)->kind == NODE_RESULT ? node_operand(node, 0) : R_NilValue;
}

void garbage_claim(SEXP node) {
  node_data(node)->notes.is_private = true;
  if (call_of(node) != R_NilValue) {
    node_data(call_of(node))->notes.is_private = true;
  }
}

// NOLINTNEXTLINE(misc-no-recursion): admit.c bounds a graph's depth
void garbage_spare(SEXP node) {
  node_t *data = node_data(node);
  if (data->notes.is_private) {
    data->notes.is_private = false;
    for (size_t i = 0; i < data->n_operands; i++) {
      if (node_operand(node, i) != R_NilValue) {
        garbage_spare(node_operand(node, i));
      }
    }
  }
}

void garbage_free(SEXP nodes) {
  const R_xlen_t count = XLENGTH(nodes);
  for (R_xlen_t i = 0; i < count; i++) {
    SEXP node = VECTOR_ELT(nodes, i);
    if (node != R_NilValue && node_data(node)->notes.is_private) {
      if (node_data(node)->kind == NODE_REDUCTION) {
        waiting_remove(node);
      }
      if (call_of(node) != R_NilValue && node_data(call_of(node))->notes.is_private) {
        waiting_remove(call_of(node));
      }
      // A lowering may give the buffer of another node as its result.
      if (VECTOR_ELT(node, NODE_BUFFER) != R_NilValue && node_buffer(node)->n_nodes < 2) {
        handle_release(&node_buffer(node)->resource);
      }
    }
  }
}
