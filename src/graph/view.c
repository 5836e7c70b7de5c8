#include "view.h"

#include "schedule.h"

#include <string.h>

SEXP view_new(SEXP operand, uint64_t length, uint64_t offset, const term_t *terms, size_t n_terms) {
  PROTECT(operand);
  SEXP node = PROTECT(node_new(NODE_VIEW, node_data(operand)->type, length,
                               VECTOR_ELT(operand, NODE_CONTEXT), 1, n_terms));
  node_set_operand(node, 0, operand);
  node_data(node)->offset = offset;
  if (n_terms > 0) {
    memcpy(node_data(node)->terms, terms, n_terms * sizeof *terms);
  }
  schedule_admit_part(node);
  UNPROTECT(2);
  return node;
}

SEXP gather_new(SEXP source, SEXP positions) {
  SEXP context = VECTOR_ELT(source, NODE_CONTEXT);
  if (VECTOR_ELT(positions, NODE_CONTEXT) != context) {
    fail_contexts();
  }
  SEXP node = PROTECT(
      node_new(NODE_GATHER, node_data(source)->type, node_data(positions)->length, context, 2, 0));
  node_set_operand(node, 0, source);
  node_set_operand(node, 1, positions);
  schedule_admit_part(node);
  UNPROTECT(1);
  return node;
}
