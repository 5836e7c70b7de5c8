#include "matrix.h"

#include "../array/array.h"
#include "../array/graph.h"
#include "../runtime/objects/handle.h"
#include "../runtime/system/count.h"
#include "entries.h"

site_t site_of(SEXP window, SEXP backend) {
  const buffer_t *buffer = handle_get(VECTOR_ELT(window, 0), KIND_BUFFER, "A matrix's memory");
  context_t *context = buffer->resource.context;
  return (site_t){handle_ancestor(VECTOR_ELT(window, 0), KIND_CONTEXT), context, style_of(context),
                  buffer->type.scalar == SCALAR_DOUBLE ? VALUE_DOUBLE : VALUE_FLOAT,
                  backend == R_NilValue ? BACKEND_PORTABLE
                                        : (backend_t)(Rf_asInteger(backend) - 1)};
}

matrix_t matrix_of(SEXP window, const site_t *site) {
  const double *place = REAL(VECTOR_ELT(window, 1));
  const matrix_t m = {
      handle_get_in(VECTOR_ELT(window, 0), KIND_BUFFER, "A matrix's memory", site->context),
      (int64_t)place[0],
      (int64_t)place[1],
      (int64_t)place[2],
      larger((int64_t)place[3], 1),
      larger((int64_t)place[4], 1)};
  const int64_t last = part_of(m, m.rows - 1, m.columns - 1, 1, 1).offset;
  if (!is_empty(m) && last >= (int64_t)m.buffer->length) {
    fail_changed_slots();
  }
  return m;
}

matrix_t matrix_new(const site_t *site, int64_t rows, int64_t columns) {
  buffer_t *buffer = buffer_new(site->context, element_type(site->type), (uint64_t)(rows * columns),
                                CL_MEM_READ_WRITE, site->context->queue);
  return (matrix_t){buffer, 0, rows, columns, 1, larger(rows, 1)};
}

// Whether the node is a transpose or a block of its operand, which BLAS can take as it lies.
static bool find_in_operand(SEXP node, matrix_t *m) {
  const node_t *data = node_data(node);
  if (data->kind != NODE_VIEW || data->n_terms != 2 || data->terms[0].extent != (uint64_t)m->rows ||
      data->terms[1].extent != (uint64_t)m->columns) {
    return false;
  }
  const node_t *operand = node_data(node_operand(node, 0));
  const matrix_t found = {
      NULL,       (int64_t)data->offset,          m->rows,
      m->columns, (int64_t)data->terms[0].stride, (int64_t)data->terms[1].stride};
  if ((operand->kind != NODE_STORED && operand->length > data->length) ||
      !(is_by_column(found) || is_by_column(transposed(found)))) {
    return false;
  }
  *m = found;
  return true;
}

// The window of an array of reals that has those extents. This computes what it has to.
SEXP ffi_linalg_window(SEXP x, SEXP rows, SEXP columns) {
  SEXP node = array_node(x);
  node_context(node);
  matrix_t m = {NULL, 0, (int64_t)Rf_asReal(rows), (int64_t)Rf_asReal(columns), 1, 0};
  m.column_step = m.rows;
  SEXP source = PROTECT(find_in_operand(node, &m) ? node_operand(node, 0) : node);
  graph_compute(source);
  SEXP window = PROTECT(Rf_allocVector(VECSXP, 2));
  SET_VECTOR_ELT(window, 0, VECTOR_ELT(source, NODE_BUFFER));
  double *place = REAL(SET_VECTOR_ELT(window, 1, Rf_allocVector(REALSXP, 5)));
  const int64_t numbers[] = {m.offset, m.rows, m.columns, m.row_step, m.column_step};
  for (size_t i = 0; i < 5; i++) {
    place[i] = (double)numbers[i];
  }
  UNPROTECT(2);
  return window;
}

// A list of the window's context, that context's store, and the type.
SEXP ffi_linalg_site(SEXP window) {
  const site_t site = site_of(window, R_NilValue);
  SEXP result = PROTECT(Rf_allocVector(VECSXP, 3));
  SET_VECTOR_ELT(result, 0, site.handle);
  SET_VECTOR_ELT(result, 1, handle_held(site.handle, CONTEXT_STORE));
  SET_VECTOR_ELT(result, 2, Rf_mkString(site.type == VALUE_DOUBLE ? "double" : "float"));
  UNPROTECT(1);
  return result;
}

// Whether two buffers of one type share memory.
SEXP ffi_linalg_overlap(SEXP first_, SEXP second_) {
  const buffer_t *first = handle_get(first_, KIND_BUFFER, "A buffer");
  const buffer_t *second = handle_get(second_, KIND_BUFFER, "A buffer");
  return Rf_ScalarLogical(first->block == second->block &&
                          first->origin < second->origin + second->length &&
                          second->origin < first->origin + first->length);
}
