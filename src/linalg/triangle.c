#include "triangle.h"

#include "../runtime/system/count.h"
#include "entries.h"
#include "kernel.h"
#include "lapack.h"
#include "product.h"

// Gives a matrix with its rows in reverse order.
static matrix_t upside_down(matrix_t m) {
  m.offset += (m.rows - 1) * m.row_step;
  m.row_step = -m.row_step;
  return m;
}

// Solves for at most LEAF rows, in one launch.
static void substitute_leaf(const target_t *target, triangle_t t, matrix_t b) {
  if (t.is_upper) {
    t.matrix = transposed(upside_down(transposed(upside_down(t.matrix))));
    b = upside_down(b);
  }
  const int64_t chunk = target->config.cpu ? 256 : group_items_for(target, 64);
  launch_on(target, (kernel_spec_t){"linalg/substitute.cl", "substitute", {{"LEAF", LEAF}}, false},
            (groups_t){divide_up(b.columns, chunk), 64, chunk * LEAF * LEAF / 2},
            ARGUMENTS(matrix_argument("t", t.matrix), matrix_argument("b", b),
                      number_argument("rows", b.rows), number_argument("columns", b.columns),
                      number_argument("chunk", chunk), number_argument("is_unit", t.is_unit)));
}

// NOLINTNEXTLINE(misc-no-recursion): each level halves the rows
void substitute(const target_t *target, triangle_t t, matrix_t b) {
  const double terms = (double)(b.rows * b.rows) * (double)b.columns / 2;
  if (is_empty(b) || (suits_host(target, terms) && host_substitute(target, &t, b))) {
    return;
  }
  if (b.rows <= LEAF) {
    substitute_leaf(target, t, b);
    return;
  }
  const int64_t cut = first_half(b.rows, LEAF);
  const int64_t begins[] = {0, cut};
  const int64_t counts[] = {cut, b.rows - cut};
  const size_t first = t.is_upper;
  const size_t second = !t.is_upper;
  matrix_t halves[2];
  triangle_t corners[2] = {t, t};
  for (size_t i = 0; i < 2; i++) {
    halves[i] = row_range(b, begins[i], begins[i] + counts[i]);
    corners[i].matrix = block_of(t.matrix, begins[i], begins[i], counts[i], counts[i]);
  }
  substitute(target, corners[first], halves[first]);
  subtract_product(target,
                   block_of(t.matrix, begins[second], begins[first], counts[second], counts[first]),
                   halves[first], halves[second]);
  substitute(target, corners[second], halves[second]);
}

// Does the work of trsm() in R.
SEXP ffi_linalg_substitute(SEXP t, SEXP b, SEXP is_upper, SEXP is_unit, SEXP backend) {
  const target_t target = target_of(b, backend);
  substitute(&target,
             (triangle_t){matrix_of(t, &target), Rf_asLogical(is_upper), Rf_asLogical(is_unit)},
             matrix_of(b, &target));
  return R_NilValue;
}
