// Cholesky and LU factorisations, in place. Both recur on halves, so that nearly all of their work
// is in large products.
#include "../runtime/objects/handle.h"
#include "../runtime/system/count.h"
#include "blend.h"
#include "call.h"
#include "entries.h"
#include "lapack.h"

// LU takes at most WIDEST columns before it updates the rest. Wider ones would only add launches.
enum { PANEL = 16, WIDEST = 1024 };

// NOLINTBEGIN(misc-no-recursion): each level halves the count, or is a loop's

static void factor_leaf(const site_t *site, matrix_t a, int64_t done, buffer_t *status) {
  call_t call;
  call_start(&call, site, 256, "cholesky cholesky LEAF=%d", LEAF);
  call_matrix(&call, a, USE_UPDATE, 0);
  call_buffer(&call, status, USE_UPDATE);
  call_numbers(&call, a.rows, done, 0, 0);
  call_launch(&call, 1, a.rows * a.rows * a.rows);
}

// `a` is some rows of the whole, from their diagonal to the last column, with `done` above them.
static void cholesky(const site_t *site, matrix_t a, int64_t done, buffer_t *status) {
  const bool by_host = suits_host(site, (double)(a.rows * a.rows) * (double)a.rows / 6);
  if (by_host || a.rows <= LEAF) {
    (by_host ? host_cholesky : factor_leaf)(site, column_range(a, 0, a.rows), done, status);
    substitute(site, (triangle_t){transposed(column_range(a, 0, a.rows)), false, false},
               corner_from(a, 0, a.rows));
    return;
  }
  const int64_t cut = first_half(a.rows, LEAF);
  cholesky(site, row_range(a, 0, cut), done, status);
  const matrix_t solved = transposed(part_of(a, 0, cut, cut, a.columns - cut));
  const matrix_t rest = corner_from(a, cut, cut);
  multiply(site, (product_t){row_range(solved, 0, rest.rows), solved, rest, -1, 1, PART_UPPER});
  cholesky(site, rest, done + cut, status);
}

static void eliminate_panel(const site_t *site, matrix_t whole, int64_t first, int64_t count,
                            buffer_t *pivots) {
  call_t call;
  call_start(&call, site, 1024, "eliminate eliminate OWN_ROWS=2 WIDTH=%d", PANEL);
  call_matrix(&call, corner_from(whole, first, first), USE_UPDATE, 0);
  call_buffer(&call, pivots, first == 0 ? USE_REPLACE : USE_UPDATE);
  call_numbers(&call, whole.rows - first, count, first, 0);
  call_launch(&call, 1, (whole.rows - first) * count * count / 2);
  const int64_t chunk = site->style.cpu ? 256 : group_items_for(site, 64);
  call_start(&call, site, 64, "exchange exchange WIDTH=%d", PANEL);
  call_matrix(&call, whole, USE_UPDATE, 0);
  call_buffer(&call, pivots, USE_READ);
  call_numbers(&call, first, count, whole.columns, chunk);
  call_launch(&call, divide_up(whole.columns, chunk), chunk * 4 * count);
}

// Factors `count` columns from `first`, and updates those after them up to `end`.
static void eliminate(const site_t *site, matrix_t whole, int64_t first, int64_t count, int64_t end,
                      buffer_t *pivots) {
  const double terms = (double)(count * count) * (double)(3 * (whole.rows - first) - count) / 6;
  const bool is_done = suits_host(site, terms) && host_eliminate(site, whole, first, count, pivots);
  if (!is_done && count <= PANEL) {
    eliminate_panel(site, whole, first, count, pivots);
  } else if (!is_done) {
    const int64_t cut = first_half(count, PANEL);
    eliminate(site, whole, first, cut, first + count, pivots);
    eliminate(site, whole, first + cut, count - cut, first + count, pivots);
  }
  const matrix_t a = corner_from(column_range(whole, 0, end), first, first);
  const matrix_t upper = part_of(a, 0, count, count, a.columns - count);
  substitute(site, (triangle_t){part_of(a, 0, 0, count, count), false, true}, upper);
  subtract_product(site, part_of(a, count, 0, a.rows - count, count), upper,
                   corner_from(a, count, count));
}

// NOLINTEND(misc-no-recursion)

// `a` is square, and becomes its upper factor. `status` holds 0, and gets the order of the first
// minor that is not positive.
SEXP ffi_linalg_cholesky(SEXP a_, SEXP status_, SEXP backend) {
  const site_t site = site_of(a_, backend);
  const matrix_t a = matrix_of(a_, &site);
  buffer_t *status = handle_get(status_, KIND_BUFFER, "The status");
  cholesky(&site, a, 0, status);
  blend(&site, a, a, 1, 0, KEEP_UPPER);
  return R_NilValue;
}

// `a` has no more rows than columns. Those past its square become what L leaves of them. `pivots`
// gets the row, from 1, that each row in turn was exchanged with.
SEXP ffi_linalg_eliminate(SEXP a_, SEXP pivots_, SEXP backend) {
  const site_t site = site_of(a_, backend);
  const matrix_t a = matrix_of(a_, &site);
  buffer_t *pivots = handle_get(pivots_, KIND_BUFFER, "The pivots");
  const int64_t widest = is_on_host(&site) ? a.rows : WIDEST;
  for (int64_t first = 0; first < a.rows; first += widest) {
    eliminate(&site, a, first, smaller(widest, a.rows - first), a.columns, pivots);
  }
  return R_NilValue;
}
