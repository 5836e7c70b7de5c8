// Cholesky and LU factorisations, in place. Both recur on halves, so that nearly all of their work
// is in large products.
#include "../runtime/objects/handle.h"
#include "../runtime/system/count.h"
#include "axpby.h"
#include "entries.h"
#include "kernel.h"
#include "lapack.h"
#include "product.h"
#include "triangle.h"

// LU takes at most WIDEST columns before it updates the rest. Wider ones would only add launches.
enum { PANEL = 16, WIDEST = 1024 };

// NOLINTBEGIN(misc-no-recursion): each level halves the count, or is a loop's

// Factors a leaf, in one launch.
static void factor_leaf(const target_t *target, matrix_t a, int64_t done, buffer_t *status) {
  const int own = target->config.cpu ? CPU_OWN_ROWS : GPU_OWN_ROWS;
  const int side = leaf_rows(target) / own;
  launch_on(
      target,
      (kernel_spec_t){"linalg/cholesky.cl", "cholesky", {{"SIDE", side}, {"OWN", own}}, false},
      (groups_t){1, (int64_t)side * side, a.rows * a.rows * a.rows / 6 + 1},
      ARGUMENTS(matrix_argument("a", a), buffer_argument("status", status),
                number_argument("rows", a.rows), number_argument("done", done)));
}

// Factors some rows of the whole, from their diagonal to the last column, with `done` above them.
static void cholesky(const target_t *target, matrix_t a, int64_t done, buffer_t *status) {
  const bool by_host = suits_host(target, (double)(a.rows * a.rows) * (double)a.rows / 6);
  if (by_host || a.rows <= leaf_rows(target)) {
    (by_host ? host_cholesky : factor_leaf)(target, column_range(a, 0, a.rows), done, status);
    substitute(target, (triangle_t){transposed(column_range(a, 0, a.rows)), false, false},
               corner_from(a, 0, a.rows));
    return;
  }
  const int64_t cut = first_half(a.rows, leaf_rows(target));
  cholesky(target, row_range(a, 0, cut), done, status);
  const matrix_t solved = transposed(block_of(a, 0, cut, cut, a.columns - cut));
  const matrix_t rest = corner_from(a, cut, cut);
  multiply(target, (product_t){row_range(solved, 0, rest.rows), solved, rest, -1, 1, PART_UPPER});
  cholesky(target, rest, done + cut, status);
}

// Factors at most PANEL columns from `first`, and exchanges the rows of all others alike.
static void lu_panel(const target_t *target, matrix_t whole, int64_t first, int64_t count,
                     buffer_t *pivots) {
  launch_on(
      target,
      (kernel_spec_t){"linalg/lu_panel.cl", "lu_panel", {{"OWN_ROWS", 2}, {"WIDTH", PANEL}}, false},
      (groups_t){1, 1024, (whole.rows - first) * count * count / 2},
      ARGUMENTS(matrix_argument("a", corner_from(whole, first, first)),
                buffer_argument("pivots", pivots),
                number_argument("panel_rows", whole.rows - first),
                number_argument("panel_columns", count), number_argument("done", first)));
  const int64_t chunk = target->config.cpu ? 256 : group_items_for(target, 64);
  launch_on(target, (kernel_spec_t){"linalg/swap_rows.cl", "swap_rows", {{"WIDTH", PANEL}}, false},
            (groups_t){divide_up(whole.columns, chunk), 64, chunk * 4 * count},
            ARGUMENTS(matrix_argument("a", whole), buffer_argument("pivots", pivots),
                      number_argument("done", first), number_argument("panel_columns", count),
                      number_argument("columns", whole.columns), number_argument("chunk", chunk)));
}

// Factors `count` columns from `first`, and updates those after them up to `end`.
static void lu(const target_t *target, matrix_t whole, int64_t first, int64_t count, int64_t end,
               buffer_t *pivots) {
  const double terms = (double)(count * count) * (double)(3 * (whole.rows - first) - count) / 6;
  const bool is_done = suits_host(target, terms) && host_lu(target, whole, first, count, pivots);
  if (!is_done && count <= PANEL) {
    lu_panel(target, whole, first, count, pivots);
  } else if (!is_done) {
    const int64_t cut = first_half(count, PANEL);
    lu(target, whole, first, cut, first + count, pivots);
    lu(target, whole, first + cut, count - cut, first + count, pivots);
  }
  const matrix_t a = corner_from(column_range(whole, 0, end), first, first);
  const matrix_t upper = block_of(a, 0, count, count, a.columns - count);
  substitute(target, (triangle_t){block_of(a, 0, 0, count, count), false, true}, upper);
  subtract_product(target, block_of(a, count, 0, a.rows - count, count), upper,
                   corner_from(a, count, count));
}

// NOLINTEND(misc-no-recursion)

// Replaces the square `a` by its upper Cholesky factor. `status` holds 0, and gets the order of the
// first minor that is not positive.
SEXP ffi_linalg_cholesky(SEXP a_, SEXP status_, SEXP backend) {
  const target_t target = target_of(a_, backend);
  const matrix_t a = matrix_of(a_, &target);
  buffer_t *status = handle_get(status_, KIND_BUFFER, "The status");
  cholesky(&target, a, 0, status);
  axpby(&target, a, a, 1, 0, KEEP_UPPER);
  return R_NilValue;
}

// Replaces `a` by L and U. It has no more rows than columns, and those past its square become what
// L leaves of them. `pivots` gets the row, from 1, that each row in turn was exchanged with.
SEXP ffi_linalg_lu(SEXP a_, SEXP pivots_, SEXP backend) {
  const target_t target = target_of(a_, backend);
  const matrix_t a = matrix_of(a_, &target);
  buffer_t *pivots = handle_get(pivots_, KIND_BUFFER, "The pivots");
  const int64_t widest = is_on_host(&target) ? a.rows : WIDEST;
  for (int64_t first = 0; first < a.rows; first += widest) {
    lu(&target, a, first, smaller(widest, a.rows - first), a.columns, pivots);
  }
  return R_NilValue;
}
