#include "reduction.h"

#include "../runtime/system/fields.h"

#define REDUCER_NAME(constant, name) name,
const char *const reducer_names[] = {REDUCERS(REDUCER_NAME) NULL};

SEXP reduction_new(SEXP operand, SEXP other, uint64_t count, bool of_rows, method_t method) {
  const node_t *source = node_data(operand);
  const context_t *context = node_context(operand);
  check_not_complex(source->type);
  const element_type_t *domain = &element_types[source->type];
  const bool is_extreme = method.reducer == REDUCE_MIN || method.reducer == REDUCE_MAX;
  // R makes doubles of the products of integers, and of their sums by row or column.
  const bool becomes_real =
      !domain->is_real && !is_extreme && (method.reducer == REDUCE_PRODUCT || !method.reports);
  method.is_wide =
      becomes_real ? context->fp64 : context->fast_fp64 || element_needs_fp64(source->type);
  method.is_whole = count == 1;
  SEXP node = node_new(
      NODE_REDUCTION,
      is_extreme || method.reports ? source->type : element_available(domain->real, context), count,
      VECTOR_ELT(operand, NODE_CONTEXT), other == R_NilValue ? 1 : 2, sizeof(reduction_t));
  node_set_operand(node, 0, operand);
  if (other != R_NilValue) {
    node_set_operand(node, 1, other);
  }
  const uint64_t extent = source->length / count;
  *node_reduction(node) = (reduction_t){extent, 0, of_rows, source->type, method};
  return node;
}

SEXP method_describe(method_t method) {
  SEXP list = PROTECT(FIELDS("reducer", "skips_na", "is_wide", "is_whole", "reports"));
  set_field(list, "reducer", Rf_mkString(reducer_names[method.reducer]));
  set_field(list, "skips_na", Rf_ScalarLogical(method.skips_na));
  set_field(list, "is_wide", Rf_ScalarLogical(method.is_wide));
  set_field(list, "is_whole", Rf_ScalarLogical(method.is_whole));
  set_field(list, "reports", Rf_ScalarLogical(method.reports));
  UNPROTECT(1);
  return list;
}
