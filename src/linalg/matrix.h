// Strided matrices, which are parts of buffers, and the targets that work on them runs on.
#ifndef ROPENCL_MATRIX_H
#define ROPENCL_MATRIX_H

#include "../graph/config.h"
#include "../graph/node.h"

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

// What runs a product that is not thin. R code chooses one by the name that matrix.c has for it.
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
  launch_config_t config;
  element_t type;
  backend_t backend;
} target_t;

// Gives the target for work on a list from strided() in R. `backend` is a string, or NULL for the
// portable one.
target_t target_of(SEXP strided, SEXP backend);

// Gives the target for work on a node likewise.
target_t target_for(SEXP node, SEXP backend);

// Reads such a list. The scope holds its buffer.
matrix_t matrix_of(SEXP strided, const target_t *target);

// Makes a matrix that holds garbage, and belongs to the scope.
matrix_t matrix_new(const target_t *target, int64_t rows, int64_t columns);

// Makes a buffer of `int` likewise.
buffer_t *indices_new(const target_t *target, int64_t length);

// Tells whether a target's work is in double precision.
static inline bool is_double(const target_t *target) {
  return element_needs_fp64(target->type);
}

// Gives a matrix's transpose, in the same memory.
static inline matrix_t transposed(matrix_t m) {
  return (matrix_t){m.buffer, m.offset, m.columns, m.rows, m.column_step, m.row_step};
}

// Gives a matrix with its rows in reverse order.
static inline matrix_t upside_down(matrix_t m) {
  m.offset += (m.rows - 1) * m.row_step;
  m.row_step = -m.row_step;
  return m;
}

// Gives the block of that size, from that row and column.
static inline matrix_t block_of(matrix_t m, int64_t row, int64_t column, int64_t rows,
                                int64_t columns) {
  const int64_t offset = m.offset + row * m.row_step + column * m.column_step;
  return (matrix_t){m.buffer, offset, rows, columns, m.row_step, m.column_step};
}

// Gives the rows from `begin` up to `end`.
static inline matrix_t row_range(matrix_t m, int64_t begin, int64_t end) {
  return block_of(m, begin, 0, end - begin, m.columns);
}

// Gives the columns from `begin` up to `end`.
static inline matrix_t column_range(matrix_t m, int64_t begin, int64_t end) {
  return block_of(m, 0, begin, m.rows, end - begin);
}

// Gives all from that row and column on.
static inline matrix_t corner_from(matrix_t m, int64_t row, int64_t column) {
  return block_of(m, row, column, m.rows - row, m.columns - column);
}

// Tells whether a matrix lies by column, as BLAS takes one.
static inline bool is_by_column(matrix_t m) {
  return m.row_step == 1 && m.column_step >= m.rows;
}

// Gives the step between a matrix's columns, or its rows if it lies by row.
static inline int64_t leading_dimension(matrix_t m) {
  return is_by_column(m) ? m.column_step : m.row_step;
}

// Tells whether a matrix has no elements.
static inline bool is_empty(matrix_t m) {
  return m.rows == 0 || m.columns == 0;
}

// Gives where a recursion cuts `count`, which is over `leaf`: at `leaf` times a power of two.
static inline int64_t first_half(int64_t count, int64_t leaf) {
  while (2 * leaf < count) {
    leaf *= 2;
  }
  return leaf;
}

#endif
