#include "view.h"

#include <string.h>

SEXP view_new(SEXP operand, uint64_t length, uint64_t offset, const term_t *terms, size_t n_terms) {
  PROTECT(operand);
  SEXP node = node_new(NODE_VIEW, node_data(operand)->type, length,
                       VECTOR_ELT(operand, NODE_CONTEXT), 1, n_terms * sizeof *terms);
  node_set_operand(node, 0, operand);
  node_data(node)->offset = offset;
  node_data(node)->n_terms = (uint32_t)n_terms;
  if (n_terms > 0) {
    memcpy(node_data(node)->terms, terms, n_terms * sizeof *terms);
  }
  UNPROTECT(1);
  return node;
}

// Makes a node of two operands in one context, which has the type of the first.
static SEXP node_of_pair(node_kind_t kind, SEXP first, SEXP second, uint64_t length, size_t bytes) {
  SEXP context = VECTOR_ELT(first, NODE_CONTEXT);
  if (VECTOR_ELT(second, NODE_CONTEXT) != context) {
    fail_contexts();
  }
  SEXP node = node_new(kind, node_data(first)->type, length, context, 2, bytes);
  node_set_operand(node, 0, first);
  node_set_operand(node, 1, second);
  return node;
}

SEXP gather_new(SEXP source, SEXP positions) {
  return node_of_pair(NODE_GATHER, source, positions, node_data(positions)->length, 0);
}

SEXP update_new(SEXP old, SEXP values, const slice_t *slices, size_t n_slices) {
  SEXP node =
      node_of_pair(NODE_UPDATE, old, values, node_data(old)->length, n_slices * sizeof *slices);
  node_data(node)->n_terms = (uint32_t)n_slices;
  memcpy(node_slices(node), slices, n_slices * sizeof *slices);
  return node;
}
