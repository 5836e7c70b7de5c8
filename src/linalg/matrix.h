// Parts of buffers seen as matrices, and where work on them runs.
#ifndef ROPENCL_MATRIX_H
#define ROPENCL_MATRIX_H

#include "../array/job.h"

// Unless it is only for the package's own kernels, one step is 1 and the other is a leading
// dimension that BLAS accepts.
typedef struct {
  buffer_t *buffer;
  int64_t offset;
  int64_t rows;
  int64_t columns;
  int64_t row_step;
  int64_t column_step;
} matrix_t;

// In the order of `backends` in R. The names say what runs a product that is not thin.
typedef enum {
  BACKEND_PORTABLE,
  BACKEND_HOST,
  BACKEND_TUNED_HOST,
  BACKEND_CLBLAST,
  BACKEND_ONLY_CLBLAST,
  BACKEND_TENSOR_8,
  BACKEND_TENSOR_9
} backend_t;

typedef struct {
  // The context's handle, which a buffer among the arguments keeps alive.
  SEXP handle;
  context_t *context;
  style_t style;
  value_type_t type;
  backend_t backend;
} site_t;

// `window` is a list of a buffer of reals and a double vector of the five numbers of a matrix_t.
// R code has checked those. `backend` is a number, or NULL for the portable one. The scope holds
// the buffer.
site_t site_of(SEXP window, SEXP backend);
matrix_t matrix_of(SEXP window, const site_t *site);

// It holds garbage, and belongs to the scope.
matrix_t matrix_new(const site_t *site, int64_t rows, int64_t columns);

static inline matrix_t transposed(matrix_t m) {
  return (matrix_t){m.buffer, m.offset, m.columns, m.rows, m.column_step, m.row_step};
}

static inline matrix_t part_of(matrix_t m, int64_t row, int64_t column, int64_t rows,
                               int64_t columns) {
  const int64_t offset = m.offset + row * m.row_step + column * m.column_step;
  return (matrix_t){m.buffer, offset, rows, columns, m.row_step, m.column_step};
}

static inline matrix_t row_range(matrix_t m, int64_t begin, int64_t end) {
  return part_of(m, begin, 0, end - begin, m.columns);
}

static inline matrix_t column_range(matrix_t m, int64_t begin, int64_t end) {
  return part_of(m, 0, begin, m.rows, end - begin);
}

// All from that row and column on.
static inline matrix_t corner_from(matrix_t m, int64_t row, int64_t column) {
  return part_of(m, row, column, m.rows - row, m.columns - column);
}

static inline bool is_by_column(matrix_t m) {
  return m.row_step == 1 && m.column_step >= m.rows;
}

static inline int64_t leading_dimension(matrix_t m) {
  return is_by_column(m) ? m.column_step : m.row_step;
}

static inline bool is_empty(matrix_t m) {
  return m.rows == 0 || m.columns == 0;
}

// How a command uses a matrix whose old values it scales by `beta`.
static inline use_mode_t write_mode(matrix_t m, double beta) {
  return beta == 0 ? buffer_write_mode(m.buffer, (size_t)(m.rows * m.columns)) : USE_UPDATE;
}

// Where a recursion cuts `count`, which is over `leaf`: at `leaf` times a power of two.
static inline int64_t first_half(int64_t count, int64_t leaf) {
  while (2 * leaf < count) {
    leaf *= 2;
  }
  return leaf;
}

#endif
