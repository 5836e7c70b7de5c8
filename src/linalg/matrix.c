#include "matrix.h"

#include "../array/array.h"
#include "../graph/activity.h"
#include "../graph/dry_run.h"
#include "../graph/schedule.h"
#include "../runtime/objects/handle.h"
#include "../runtime/system/argument.h"
#include "../runtime/system/count.h"
#include "../runtime/system/fields.h"
#include "entries.h"

static const char *const backend_names[] = {
    [BACKEND_PORTABLE] = "portable",         [BACKEND_HOST] = "host",
    [BACKEND_TUNED_HOST] = "tuned_host",     [BACKEND_CLBLAST] = "clblast",
    [BACKEND_ONLY_CLBLAST] = "only_clblast", [BACKEND_TENSOR_8] = "tensor_8",
    [BACKEND_TENSOR_9] = "tensor_9",         NULL};

// Gives the target for work of a type in a context, which is a handle.
static target_t target_in(SEXP handle, element_t type, SEXP backend) {
  context_t *context = array_context(handle);
  return (target_t){handle, context, launch_config_of(context), type,
                    backend == R_NilValue
                        ? BACKEND_PORTABLE
                        : (backend_t)as_choice(backend, "The back end", backend_names)};
}

target_t target_of(SEXP strided, SEXP backend) {
  SEXP handle = field(strided, "buffer");
  const buffer_t *buffer = handle_get(handle, KIND_BUFFER, "A matrix's memory");
  return target_in(handle_ancestor(handle, KIND_CONTEXT), element_of_scalar(buffer->type.scalar),
                   backend);
}

target_t target_for(SEXP node, SEXP backend) {
  return target_in(VECTOR_ELT(node, NODE_CONTEXT), node_data(node)->type, backend);
}

matrix_t matrix_of(SEXP strided, const target_t *target) {
  const matrix_t m = {
      handle_get_in(field(strided, "buffer"), KIND_BUFFER, "A matrix's memory", target->context),
      (int64_t)field_number(strided, "offset"),
      (int64_t)field_number(strided, "rows"),
      (int64_t)field_number(strided, "columns"),
      larger((int64_t)field_number(strided, "row_step"), 1),
      larger((int64_t)field_number(strided, "column_step"), 1)};
  const int64_t last = block_of(m, m.rows - 1, m.columns - 1, 1, 1).offset;
  if (!is_empty(m) && last >= (int64_t)m.buffer->length) {
    fail_changed_slots();
  }
  return m;
}

matrix_t matrix_new(const target_t *target, int64_t rows, int64_t columns) {
  buffer_t *buffer = work_buffer_new(target->context, element_types[target->type].device,
                                     (uint64_t)(rows * columns));
  return (matrix_t){buffer, 0, rows, columns, 1, larger(rows, 1)};
}

buffer_t *indices_new(const target_t *target, int64_t length) {
  return work_buffer_new(target->context, (type_t){SCALAR_INT, 1}, (uint64_t)length);
}

// Tells whether the node is a transpose or a block of its operand, which BLAS can take as it lies.
static bool find_in_operand(SEXP node, matrix_t *m) {
  const node_t *data = node_data(node);
  if (data->kind != NODE_VIEW || data->is_stored || data->n_terms != 2 ||
      data->terms[0].extent != (uint64_t)m->rows || data->terms[1].extent != (uint64_t)m->columns) {
    return false;
  }
  const node_t *operand = node_data(node_operand(node, 0));
  const matrix_t found = {
      NULL,       (int64_t)data->offset,          m->rows,
      m->columns, (int64_t)data->terms[0].stride, (int64_t)data->terms[1].stride};
  if ((!node_is_loaded(operand) && operand->length > data->length) ||
      !(is_by_column(found) || is_by_column(transposed(found)))) {
    return false;
  }
  *m = found;
  return true;
}

// Gives the strided matrix of an array of reals that has those extents. It computes what it has to.
SEXP ffi_linalg_strided(SEXP x, SEXP rows, SEXP columns) {
  SEXP node = array_node(x);
  node_context(node);
  activity_check_read(node);
  check_not_complex(node_data(node)->type);
  matrix_t m = {NULL, 0, (int64_t)Rf_asReal(rows), (int64_t)Rf_asReal(columns), 1, 0};
  m.column_step = m.rows;
  SEXP source = PROTECT(find_in_operand(node, &m) ? node_operand(node, 0) : node);
  schedule_compute(source);
  SEXP strided = PROTECT(FIELDS("buffer", "offset", "rows", "columns", "row_step", "column_step"));
  set_field(strided, "buffer", VECTOR_ELT(source, NODE_BUFFER));
  set_field(strided, "offset", Rf_ScalarReal((double)m.offset));
  set_field(strided, "rows", Rf_ScalarReal((double)m.rows));
  set_field(strided, "columns", Rf_ScalarReal((double)m.columns));
  set_field(strided, "row_step", Rf_ScalarReal((double)m.row_step));
  set_field(strided, "column_step", Rf_ScalarReal((double)m.column_step));
  UNPROTECT(2);
  return strided;
}

// Tells whether ffi_linalg_strided() would store values that could have been fused.
SEXP ffi_linalg_is_lazy(SEXP x, SEXP rows, SEXP columns) {
  SEXP node = array_node(x);
  matrix_t m = {NULL, 0, (int64_t)Rf_asReal(rows), (int64_t)Rf_asReal(columns), 1, 0};
  return Rf_ScalarLogical(
      !node_is_loaded(node_data(find_in_operand(node, &m) ? node_operand(node, 0) : node)));
}

// Tells whether two buffers of one type share memory.
SEXP ffi_linalg_overlap(SEXP first_, SEXP second_) {
  const buffer_t *first = handle_get(first_, KIND_BUFFER, "A buffer");
  const buffer_t *second = handle_get(second_, KIND_BUFFER, "A buffer");
  return Rf_ScalarLogical(first->block == second->block &&
                          first->origin < second->origin + second->length &&
                          second->origin < first->origin + first->length);
}
