#include "garbage.h"

#include "../graph/waiting.h"
#include "../runtime/objects/handle.h"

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
      if (VECTOR_ELT(node, NODE_BUFFER) != R_NilValue) {
        handle_release(&node_buffer(node)->resource);
      }
    }
  }
}
