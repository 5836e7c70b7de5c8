// Householder's QR factorisation, in the compact form that householder.cl describes.
#include "../runtime/objects/handle.h"
#include "../runtime/system/count.h"
#include "../runtime/system/scope.h"
#include "entries.h"
#include "product.h"
#include "steps.h"
#include "triangle.h"

// Reflections are applied BLOCK at a time.
enum { PANEL = 8, BLOCK = 128, AREA = 4096 };

// A panel in registers has so many columns, and each work-item so many rows of one.
enum { HELD_PANEL = 32, OWN_ROWS = 16 };

// Some columns of a factor, from their diagonal down, with `done` before them.
typedef struct {
  matrix_t compact;
  buffer_t *leads;
  int64_t done;
} run_t;

// Gives `count` of the columns of a run, from `first`.
static run_t block_of_run(run_t run, int64_t first, int64_t count) {
  return (run_t){block_of(run.compact, first, first, run.compact.rows - first, count), run.leads,
                 run.done + first};
}

// Writes out a run's vectors, or only puts their leads on the diagonal of `out`.
static void write_out(const target_t *target, run_t run, matrix_t out, bool only_leads) {
  launch_on(target, (kernel_spec_t){"linalg/reflectors.cl", "reflectors", {{"AREA", AREA}}, false},
            (groups_t){(only_leads ? 1 : divide_up(out.rows, AREA)) * out.columns, 256, AREA},
            ARGUMENTS(matrix_argument("a", run.compact), matrix_argument("v", out),
                      buffer_argument("leads", run.leads), number_argument("rows", out.rows),
                      number_argument("done", run.done),
                      number_argument("only_leads", only_leads)));
}

// Applies a run's reflections to `c`. Their product is I - V T V', where the inverse of T is the
// upper triangle of V'V with the leads on its diagonal.
static void reflect(const target_t *target, run_t run, matrix_t c, bool is_transposed) {
  if (is_empty(c)) {
    return;
  }
  const size_t mark = scope_mark();
  const int64_t count = run.compact.columns;
  const matrix_t v = matrix_new(target, c.rows, count);
  write_out(target, run, v, false);
  const matrix_t inverse = matrix_new(target, count, count);
  multiply(target, (product_t){transposed(v), transposed(v), inverse, 1, 0, PART_UPPER});
  write_out(target, run, inverse, true);
  const matrix_t weights = matrix_new(target, count, c.columns);
  multiply(target, (product_t){transposed(v), transposed(c), weights, 1, 0, PART_ALL});
  substitute(target,
             (triangle_t){is_transposed ? transposed(inverse) : inverse, !is_transposed, false},
             weights);
  subtract_product(target, v, weights, c);
  scope_unwind(mark);
}

// Factors at most PANEL columns, with a launch for each.
static void factor_panel(const target_t *target, run_t run) {
  const size_t mark = scope_mark();
  const int64_t units = (int64_t)target->config.compute_units;
  const int64_t chunk = larger(divide_up(run.compact.rows + 1, 4 * units),
                               target->config.cpu ? 4096 : group_items_for(target, 256));
  const int64_t n_groups = divide_up(run.compact.rows + 1, chunk);
  const matrix_t sums[] = {matrix_new(target, PANEL, n_groups + 1),
                           matrix_new(target, PANEL, n_groups + 1)};
  for (int64_t j = -1; j < run.compact.columns; j++) {
    const matrix_t rest = corner_from(run.compact, j, j);
    launch_on(target,
              (kernel_spec_t){"linalg/householder.cl", "householder", {{"WIDTH", PANEL}}, false},
              (groups_t){n_groups, 256, 2 * chunk * PANEL},
              ARGUMENTS(matrix_argument("a", rest), buffer_argument("leads", run.leads),
                        buffer_argument("before", sums[(j + 1) % 2].buffer),
                        buffer_argument("after", sums[(j + 2) % 2].buffer),
                        number_argument("rows", rest.rows),
                        number_argument("columns", rest.columns), number_argument("chunk", chunk),
                        number_argument("lead_place", j < 0 ? -1 : run.done + j)));
  }
  scope_unwind(mark);
}

// Factors at most HELD_PANEL columns in one launch, if their rows fit the registers of the
// work-groups that can run together. Tells whether they do.
static bool factor_held_panel(const target_t *target, run_t run, const buffer_t *gate) {
  const int64_t items = group_items_for(target, 1024);
  const int64_t group_rows = items / HELD_PANEL * OWN_ROWS;
  if (group_rows < HELD_PANEL ||
      run.compact.rows > group_rows * (gate ? max_step_groups(target, gate) : 1)) {
    return false;
  }
  const size_t mark = scope_mark();
  const int64_t n_groups = divide_up(run.compact.rows, group_rows);
  const kernel_spec_t spec = {
      "linalg/qr_columns.cl",
      "qr_columns",
      {{"WIDTH", HELD_PANEL}, {"OWN", OWN_ROWS}, {"RESIDENT", n_groups > 1}},
      false};
  launch_on(
      target, spec, (groups_t){n_groups, items, 4 * group_rows * HELD_PANEL * HELD_PANEL},
      ARGUMENTS(matrix_argument("a", run.compact), buffer_argument("leads", run.leads),
                buffer_argument("sums", matrix_new(target, 2 * (n_groups + 1), HELD_PANEL).buffer),
                buffer_argument("gate", gate), number_argument("panel_rows", run.compact.rows),
                number_argument("panel_columns", run.compact.columns),
                number_argument("done", run.done)));
  scope_unwind(mark);
  return true;
}

// Factors a run, half at a time.
// NOLINTNEXTLINE(misc-no-recursion): each level halves the columns
static void factor(const target_t *target, run_t run, const buffer_t *gate) {
  const int64_t count = run.compact.columns;
  if (count <= HELD_PANEL && factor_held_panel(target, run, gate)) {
    return;
  }
  if (count <= PANEL) {
    factor_panel(target, run);
    return;
  }
  const int64_t cut = first_half(count, PANEL);
  factor(target, block_of_run(run, 0, cut), gate);
  reflect(target, block_of_run(run, 0, cut), column_range(run.compact, cut, count), true);
  factor(target, block_of_run(run, cut, count - cut), gate);
}

// Reads a run from R.
static run_t run_of(const target_t *target, SEXP compact, SEXP leads, SEXP done) {
  return (run_t){matrix_of(compact, target),
                 handle_get_in(leads, KIND_BUFFER, "The leads", target->context),
                 (int64_t)Rf_asReal(done)};
}

// Factors a block that has no more columns than rows, and whose squares do not overflow.
SEXP ffi_linalg_householder(SEXP block, SEXP leads, SEXP done, SEXP gate, SEXP backend) {
  const target_t target = target_of(block, backend);
  factor(&target, run_of(&target, block, leads, done), gate_of(gate, &target));
  return R_NilValue;
}

// Multiplies `c` in place by the Q of those columns, or by its transpose.
SEXP ffi_linalg_reflect(SEXP compact, SEXP leads, SEXP done, SEXP c_, SEXP is_transposed_,
                        SEXP backend) {
  const target_t target = target_of(c_, backend);
  const run_t run = run_of(&target, compact, leads, done);
  const matrix_t c = matrix_of(c_, &target);
  const bool is_transposed = Rf_asLogical(is_transposed_);
  const int64_t n_blocks = divide_up(run.compact.columns, BLOCK);
  for (int64_t i = 0; i < n_blocks; i++) {
    const int64_t first = (is_transposed ? i : n_blocks - 1 - i) * BLOCK;
    reflect(&target, block_of_run(run, first, smaller(BLOCK, run.compact.columns - first)),
            row_range(c, first, c.rows), is_transposed);
  }
  return R_NilValue;
}

// Finds the reflections of a matrix with orthonormal columns from its top square, an R matrix of
// doubles. Gives the L and U, without pivots, of that square plus a diagonal of signs. Each sign is
// that of the element which it meets, so no pivot is below 1 (Ballard and others, 2015).
SEXP ffi_linalg_reconstruct(SEXP top) {
  SEXP factors = PROTECT(Rf_duplicate(top));
  const R_xlen_t size = Rf_nrows(factors);
  double *a = REAL(factors);
  for (R_xlen_t k = 0; k < size; k++) {
    double *lower = a + k * size;
    lower[k] += lower[k] < 0 ? -1 : 1;
    for (R_xlen_t i = k + 1; i < size; i++) {
      lower[i] /= lower[k];
    }
    for (double *column = lower + size; column < a + size * size; column += size) {
      const double upper = column[k];
      for (R_xlen_t i = k + 1; i < size; i++) {
        column[i] -= lower[i] * upper;
      }
    }
  }
  UNPROTECT(1);
  return factors;
}
