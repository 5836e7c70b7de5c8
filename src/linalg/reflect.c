// Householder's QR factorisation, in the compact form that householder.cl describes.
#include "../runtime/objects/handle.h"
#include "../runtime/system/count.h"
#include "../runtime/system/scope.h"
#include "call.h"
#include "entries.h"
#include "product.h"
#include "triangle.h"

// Reflections are applied BLOCK at a time.
enum { PANEL = 8, BLOCK = 128, AREA = 4096 };

// Some columns of a factor, from their diagonal down, with `done` before them.
typedef struct {
  matrix_t compact;
  buffer_t *leads;
  int64_t done;
} run_t;

static run_t part_of_run(run_t run, int64_t first, int64_t count) {
  return (run_t){part_of(run.compact, first, first, run.compact.rows - first, count), run.leads,
                 run.done + first};
}

static void write_out(const site_t *site, run_t run, matrix_t target, bool only_leads) {
  call_t call;
  call_start(&call, site, 256, "reflectors reflectors AREA=%d", AREA);
  call_matrix(&call, run.compact, USE_READ, 0);
  call_matrix(&call, target, only_leads ? USE_UPDATE : USE_REPLACE, 0);
  call_buffer(&call, run.leads, USE_READ);
  call_numbers(&call, target.rows, target.columns, run.done, only_leads);
  call_launch(&call, (only_leads ? 1 : divide_up(target.rows, AREA)) * target.columns, AREA);
}

// The product of the reflections is I - V T V', where the inverse of T is the upper triangle of V'V
// with the leads on its diagonal.
static void reflect(const site_t *site, run_t run, matrix_t c, bool is_transposed) {
  if (is_empty(c)) {
    return;
  }
  const size_t mark = scope_mark();
  const int64_t count = run.compact.columns;
  const matrix_t v = matrix_new(site, c.rows, count);
  write_out(site, run, v, false);
  const matrix_t inverse = matrix_new(site, count, count);
  multiply(site, (product_t){transposed(v), transposed(v), inverse, 1, 0, PART_UPPER});
  write_out(site, run, inverse, true);
  const matrix_t weights = matrix_new(site, count, c.columns);
  multiply(site, (product_t){transposed(v), transposed(c), weights, 1, 0, PART_ALL});
  substitute(site,
             (triangle_t){is_transposed ? transposed(inverse) : inverse, !is_transposed, false},
             weights);
  subtract_product(site, v, weights, c);
  scope_unwind(mark);
}

static void factor_panel(const site_t *site, run_t run) {
  const size_t mark = scope_mark();
  const int64_t units = (int64_t)site->style.compute_units;
  const int64_t chunk = larger(divide_up(run.compact.rows + 1, 4 * units),
                               site->style.cpu ? 4096 : group_items_for(site, 256));
  const int64_t n_groups = divide_up(run.compact.rows + 1, chunk);
  const matrix_t sums[] = {matrix_new(site, PANEL, n_groups + 1),
                           matrix_new(site, PANEL, n_groups + 1)};
  for (int64_t j = -1; j < run.compact.columns; j++) {
    const matrix_t rest = corner_from(run.compact, j, j);
    call_t call;
    call_start(&call, site, 256, "householder householder WIDTH=%d", PANEL);
    call_matrix(&call, rest, USE_UPDATE, 0);
    call_buffer(&call, run.leads, USE_UPDATE);
    call_buffer(&call, sums[(j + 1) % 2].buffer, j < 0 ? USE_REPLACE : USE_READ);
    call_buffer(&call, sums[(j + 2) % 2].buffer, USE_REPLACE);
    call_numbers(&call, rest.rows, rest.columns, chunk, j < 0 ? -1 : run.done + j);
    call_launch(&call, n_groups, 2 * chunk * PANEL);
  }
  scope_unwind(mark);
}

// NOLINTNEXTLINE(misc-no-recursion): each level halves the columns
static void factor(const site_t *site, run_t run) {
  const int64_t count = run.compact.columns;
  if (count <= PANEL) {
    factor_panel(site, run);
    return;
  }
  const int64_t cut = first_half(count, PANEL);
  factor(site, part_of_run(run, 0, cut));
  reflect(site, part_of_run(run, 0, cut), column_range(run.compact, cut, count), true);
  factor(site, part_of_run(run, cut, count - cut));
}

static run_t run_of(const site_t *site, SEXP compact, SEXP leads, SEXP done) {
  return (run_t){matrix_of(compact, site),
                 handle_get_in(leads, KIND_BUFFER, "The leads", site->context),
                 (int64_t)Rf_asReal(done)};
}

// Factors a block that has no more columns than rows, and whose squares do not overflow.
SEXP ffi_linalg_householder(SEXP block, SEXP leads, SEXP done, SEXP backend) {
  const site_t site = site_of(block, backend);
  factor(&site, run_of(&site, block, leads, done));
  return R_NilValue;
}

// Multiplies `c` in place by the Q of those columns, or by its transpose.
SEXP ffi_linalg_reflect(SEXP compact, SEXP leads, SEXP done, SEXP c_, SEXP is_transposed_,
                        SEXP backend) {
  const site_t site = site_of(c_, backend);
  const run_t run = run_of(&site, compact, leads, done);
  const matrix_t c = matrix_of(c_, &site);
  const bool is_transposed = Rf_asLogical(is_transposed_);
  const int64_t n_blocks = divide_up(run.compact.columns, BLOCK);
  for (int64_t i = 0; i < n_blocks; i++) {
    const int64_t first = (is_transposed ? i : n_blocks - 1 - i) * BLOCK;
    reflect(&site, part_of_run(run, first, smaller(BLOCK, run.compact.columns - first)),
            row_range(c, first, c.rows), is_transposed);
  }
  return R_NilValue;
}
