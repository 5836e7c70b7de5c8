#include "node.h"

#include "../runtime/objects/handle.h"

#include <string.h>

SEXP node_new(node_kind_t kind, value_type_t type, uint64_t length, SEXP context, size_t n_operands,
              size_t n_terms) {
  const size_t bytes = sizeof(node_t) + (kind == NODE_OPERATION ? n_operands * sizeof(double)
                                                                : n_terms * sizeof(term_t));
  SEXP node = PROTECT(Rf_allocVector(VECSXP, NODE_OPERANDS + (R_xlen_t)n_operands));
  SET_VECTOR_ELT(node, NODE_DATA, Rf_allocVector(RAWSXP, (R_xlen_t)bytes));
  SET_VECTOR_ELT(node, NODE_CONTEXT, context);
  node_t *data = memset(node_data(node), 0, bytes);
  data->kind = kind;
  data->type = type;
  data->length = length;
  data->n_operands = (uint8_t)n_operands;
  data->n_terms = n_terms;
  UNPROTECT(1);
  return node;
}

void node_store(SEXP node, SEXP buffer) {
  node_t *data = node_data(node);
  SET_VECTOR_ELT(node, NODE_BUFFER, buffer);
  for (size_t i = 0; i < data->n_operands; i++) {
    SET_VECTOR_ELT(node, NODE_OPERANDS + (R_xlen_t)i, R_NilValue);
  }
  data->kind = NODE_STORED;
  data->n_operands = 0;
  data->cost = (cost_t){1, sizeof(uint64_t), 1, node_bytes(data)};
}

context_t *array_context(SEXP handle) {
  return handle_get(handle, KIND_CONTEXT, "The array's context");
}

context_t *node_context(SEXP node) {
  return array_context(VECTOR_ELT(node, NODE_CONTEXT));
}

buffer_t *node_buffer(SEXP node) {
  return handle_get(VECTOR_ELT(node, NODE_BUFFER), KIND_BUFFER, "The array's memory");
}
