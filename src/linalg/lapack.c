#define USE_FC_LEN_T
#include "lapack.h"

#include "../runtime/system/count.h"
#include "../runtime/system/scope.h"
#include "../runtime/system/trace.h"
#include "../runtime/transfers/mapping.h"
#include "kernel.h"

#include <R_ext/BLAS.h>
#include <R_ext/Lapack.h>
#include <math.h>

// A matrix as BLAS takes it: `rows` and `columns` are those of what is stored.
typedef struct {
  double *values;
  int rows;
  int columns;
  int leading;
  bool is_transposed;
} mapped_t;

// Tells whether a matrix's extents fit BLAS's integers.
static bool fits_blas(matrix_t m) {
  return larger(larger(m.rows, m.columns), leading_dimension(m)) <= INT32_MAX;
}

// Maps each block once, for writing if it is that of the first matrix. Ctrl-C takes effect here.
static void map_all(const target_t *target, const matrix_t *matrices, size_t count, use_mode_t mode,
                    mapped_t *mapped) {
  R_CheckUserInterrupt();
  double *blocks[3];
  for (size_t i = 0; i < count; i++) {
    const matrix_t m = matrices[i];
    size_t same = 0;
    while (matrices[same].buffer->block != m.buffer->block) {
      same++;
    }
    blocks[i] = same < i
                    ? blocks[same]
                    : block_map(target->context->queue, m.buffer->block, i == 0 ? mode : USE_READ);
    const matrix_t stored = is_by_column(m) ? m : transposed(m);
    mapped[i] = (mapped_t){blocks[i] + m.buffer->origin + m.offset, (int)stored.rows,
                           (int)stored.columns, (int)leading_dimension(m), !is_by_column(m)};
  }
}

typedef struct {
  size_t mark;
  double start;
} host_call_t;

// Notes where a call of a library starts, for end_call().
static host_call_t start_call(void) {
  return (host_call_t){scope_mark(), trace_start()};
}

// Unmaps what a call worked on. On a CPU device, such a call takes the place of a launch.
static void end_call(host_call_t call, const char *name, const mapped_t *mapped, size_t count) {
  scope_unwind(call.mark);
  uint64_t bytes = 0;
  for (size_t i = 0; i < count; i++) {
    bytes += (uint64_t)mapped[i].rows * (uint64_t)mapped[i].columns * sizeof(double);
  }
  trace_step("launch", name, bytes, call.start);
}

enum { HAS_ZERO = 1, HAS_NON_FINITE = 2 };

// Finds out whether a matrix has a zero, and whether it has a value that is not finite.
static int survey(const mapped_t *m) {
  int found = 0;
  for (int64_t j = 0; j < m->columns; j++) {
    const double *column = m->values + j * m->leading;
    for (int64_t i = 0; i < m->rows; i++) {
      found |= (column[i] == 0) * HAS_ZERO | !isfinite(column[i]) * HAS_NON_FINITE;
    }
  }
  return found;
}

// Tells whether a zero may meet an NA. Some BLAS libraries pass over a zero without multiplying it.
static bool may_lose_na(const mapped_t *a, const mapped_t *b) {
  const bool is_first_smaller = (int64_t)a->rows * a->columns < (int64_t)b->rows * b->columns;
  const int in_smaller = survey(is_first_smaller ? a : b);
  if (!in_smaller) {
    return false;
  }
  const bool is_same = a->values == b->values && a->rows == b->rows && a->columns == b->columns &&
                       a->leading == b->leading;
  const int in_larger = is_same ? in_smaller : survey(is_first_smaller ? b : a);
  return (in_smaller & HAS_ZERO && in_larger & HAS_NON_FINITE) ||
         (in_larger & HAS_ZERO && in_smaller & HAS_NON_FINITE);
}

// Gives BLAS's letter for a matrix that is transposed or not.
static const char *letter(bool is_transposed) {
  return is_transposed ? "T" : "N";
}

// Runs a product with the routine that suits its shape.
static void call_blas(const product_t *p, const mapped_t *c, const mapped_t *a, const mapped_t *b) {
  const int depth = (int)p->a.columns;
  const int one = 1;
  if (c->columns == 1) {
    const int step = (int)p->b.column_step;
    F77_CALL(dgemv)
    (letter(a->is_transposed), &a->rows, &a->columns, &p->alpha, a->values, &a->leading, b->values,
     &step, &p->beta, c->values, &one FCONE);
  } else if (c->rows == 1) {
    const int step = (int)p->a.column_step;
    F77_CALL(dgemv)
    (letter(b->is_transposed), &b->rows, &b->columns, &p->alpha, b->values, &b->leading, a->values,
     &step, &p->beta, c->values, &c->leading FCONE);
  } else if (p->part != PART_ALL && a->values == b->values && c->rows == c->columns) {
    F77_CALL(dsyrk)
    (p->part == PART_UPPER ? "U" : "L", letter(a->is_transposed), &c->rows, &depth, &p->alpha,
     a->values, &a->leading, &p->beta, c->values, &c->leading FCONE FCONE);
  } else {
    F77_CALL(dgemm)
    (letter(a->is_transposed), letter(!b->is_transposed), &c->rows, &c->columns, &depth, &p->alpha,
     a->values, &a->leading, b->values, &b->leading, &p->beta, c->values, &c->leading FCONE FCONE);
  }
}

bool host_multiply(const target_t *target, const product_t *p) {
  if (!fits_blas(p->a) || !fits_blas(p->b) || !fits_blas(p->c)) {
    return false;
  }
  const matrix_t matrices[] = {p->c, p->a, p->b};
  if (is_only_reported("BLAS product", matrices, 3)) {
    return true;
  }
  const host_call_t call = start_call();
  mapped_t m[3];
  const size_t count = (size_t)(p->c.rows * p->c.columns);
  map_all(target, matrices, 3, p->beta == 0 ? buffer_write_mode(p->c.buffer, count) : USE_UPDATE,
          m);
  const bool is_safe = !may_lose_na(&m[1], &m[2]);
  // Not every dgemv() overwrites a NaN when beta is 0.
  for (int64_t i = 0;
       p->beta == 0 && smaller(p->c.rows, p->c.columns) == 1 && i < p->c.rows * p->c.columns; i++) {
    m[0].values[p->c.rows == 1 ? i * m[0].leading : i] = 0;
  }
  if (is_safe) {
    call_blas(p, &m[0], &m[1], &m[2]);
  }
  end_call(call, "BLAS product", m, 3);
  return is_safe;
}

bool host_substitute(const target_t *target, const triangle_t *t, matrix_t b) {
  if (!fits_blas(t->matrix) || !fits_blas(b)) {
    return false;
  }
  const matrix_t matrices[] = {b, t->matrix};
  if (is_only_reported("BLAS triangular solve", matrices, 2)) {
    return true;
  }
  const host_call_t call = start_call();
  mapped_t m[2];
  map_all(target, matrices, 2, USE_UPDATE, m);
  const double one = 1;
  F77_CALL(dtrsm)
  (m[0].is_transposed ? "R" : "L", t->is_upper != m[1].is_transposed ? "U" : "L",
   letter(m[0].is_transposed != m[1].is_transposed), t->is_unit ? "U" : "N", &m[0].rows,
   &m[0].columns, &one, m[1].values, &m[1].leading, m[0].values,
   &m[0].leading FCONE FCONE FCONE FCONE);
  end_call(call, "BLAS triangular solve", m, 2);
  return true;
}

void host_cholesky(const target_t *target, matrix_t a, int64_t done, buffer_t *status) {
  const host_call_t call = start_call();
  mapped_t m;
  map_all(target, &a, 1, USE_UPDATE, &m);
  int minor = 0;
  F77_CALL(dpotrf)("U", &m.rows, m.values, &m.leading, &minor FCONE);
  // OpenBLAS takes NaN for positive.
  for (int j = (minor ? minor : m.rows) - 1; j >= 0; j--) {
    minor = isnan(m.values[(int64_t)j * m.leading + j]) ? j + 1 : minor;
  }
  int *first_minor = block_map(target->context->queue, status->block, USE_UPDATE);
  *first_minor = *first_minor == 0 && minor > 0 ? (int)done + minor : *first_minor;
  end_call(call, "LAPACK Cholesky", &m, 1);
}

bool host_lu(const target_t *target, matrix_t whole, int64_t first, int64_t count,
             buffer_t *pivots) {
  if (!fits_blas(whole)) {
    return false;
  }
  const host_call_t call = start_call();
  mapped_t m;
  map_all(target, &whole, 1, USE_UPDATE, &m);
  int *chosen =
      block_map(target->context->queue, pivots->block, first == 0 ? USE_REPLACE : USE_UPDATE);
  const int before = (int)first;
  const int width = (int)count;
  const int height = m.rows - before;
  int first_zero = 0;
  F77_CALL(dgetrf)
  (&height, &width, m.values + first * m.leading + first, &m.leading, chosen + first, &first_zero);
  for (int64_t i = first; i < first + count; i++) {
    chosen[i] += before;
  }
  const int one = 1;
  const int from = before + 1;
  const int to = before + width;
  const int after = m.columns - to;
  F77_CALL(dlaswp)(&before, m.values, &m.leading, &from, &to, chosen, &one);
  F77_CALL(dlaswp)
  (&after, m.values + (int64_t)to * m.leading, &m.leading, &from, &to, chosen, &one);
  end_call(call, "LAPACK LU", &m, 1);
  return true;
}
