// Cholesky factorisations, in place. Nearly all of their work is in large products.
#include "../runtime/objects/handle.h"
#include "../runtime/system/count.h"
#include "../runtime/system/fields.h"
#include "axpby.h"
#include "entries.h"
#include "lapack.h"
#include "product.h"
#include "steps.h"
#include "triangle.h"

// A work-group of cholesky.cl holds so many columns of a leaf. Up to RUN leaves need no product
// between them.
enum { COLUMNS = 64, LEAF = 32, RUN = 2 };

// The steps of a panel with pivots.
enum { PANEL = 128 };

typedef struct {
  const target_t *target;
  // The factors of the leaves' squares, side by side. It has the rows of a leaf.
  matrix_t squares;
  buffer_t *status;
} factoring_t;

// Gives the columns that a work-group holds.
static int held_columns(const target_t *target) {
  return target->config.cpu ? 2 * COLUMNS : (int)group_items_for(target, COLUMNS);
}

// Factors a leaf as far as its last column, in one launch. The other arguments are the kernel's.
static void factor_leaf(const factoring_t *job, matrix_t a, int64_t done, int64_t earlier) {
  const int leaf = (int)job->squares.rows;
  const int held = held_columns(job->target);
  launch_on(
      job->target,
      (kernel_spec_t){"linalg/cholesky.cl", "cholesky", {{"LEAF", leaf}, {"COLUMNS", held}}, false},
      (groups_t){larger(divide_up(a.columns - leaf, held - leaf), 1), held,
                 (int64_t)held * leaf * (leaf + earlier)},
      ARGUMENTS(matrix_argument("a", a),
                matrix_argument("squares", corner_from(job->squares, 0, done)),
                buffer_argument("status", job->status), number_argument("rows", a.rows),
                number_argument("columns", a.columns), number_argument("done", done),
                number_argument("earlier", earlier)));
}

// Factors some rows of the whole, from their diagonal to the last column, with `done` above them.
// NOLINTNEXTLINE(misc-no-recursion): each level halves the rows
static void cholesky(const factoring_t *job, matrix_t a, int64_t done) {
  const target_t *target = job->target;
  if (suits_host(target, (double)(a.rows * a.rows) * (double)a.rows / 6)) {
    host_cholesky(target, column_range(a, 0, a.rows), done, job->status);
    substitute(target, (triangle_t){transposed(column_range(a, 0, a.rows)), false, false},
               corner_from(a, 0, a.rows));
  } else if (a.rows <= RUN * job->squares.rows) {
    for (int64_t first = 0; first < a.rows; first += job->squares.rows) {
      const matrix_t rest = corner_from(a, first, first);
      factor_leaf(job, row_range(rest, 0, smaller(job->squares.rows, rest.rows)), done + first,
                  first);
    }
  } else {
    const int64_t cut = first_half(a.rows, job->squares.rows);
    cholesky(job, row_range(a, 0, cut), done);
    const matrix_t solved = transposed(block_of(a, 0, cut, cut, a.columns - cut));
    const matrix_t rest = corner_from(a, cut, cut);
    multiply(target, (product_t){row_range(solved, 0, rest.rows), solved, rest, -1, 1, PART_UPPER});
    cholesky(job, rest, done + cut);
  }
}

// Replaces the square `a` by its upper Cholesky factor. `status` holds 0, and gets the order of the
// first minor that is not positive.
SEXP ffi_linalg_cholesky(SEXP a_, SEXP status, SEXP backend) {
  const target_t target = target_of(a_, backend);
  const matrix_t a = matrix_of(a_, &target);
  const int leaf = (int)smaller(held_columns(&target) / 2, LEAF);
  const factoring_t job = {&target, matrix_new(&target, leaf, is_on_host(&target) ? 0 : a.rows),
                           handle_get(status, KIND_BUFFER, "The status")};
  cholesky(&job, a, 0);
  if (is_on_host(&target)) {
    axpby(&target, a, a, 1, 0, KEEP_UPPER);
  } else {
    launch_on(&target,
              (kernel_spec_t){"linalg/cholesky.cl", "finish_cholesky", {{"LEAF", leaf}}, false},
              (groups_t){a.rows, 256, a.rows},
              ARGUMENTS(matrix_argument("a", a), matrix_argument("squares", job.squares),
                        number_argument("rows", a.rows)));
  }
  return R_NilValue;
}

// Factors the upper triangle of `a` with pivots, and leaves garbage in it. `results` has the
// `factor`, `places` and `rank` of pivoted_cholesky.cl. The last holds 0.
SEXP ffi_linalg_pivoted_cholesky(SEXP a_, SEXP results, SEXP tolerance, SEXP gate_, SEXP backend) {
  const target_t target = target_of(a_, backend);
  const matrix_t a = matrix_of(a_, &target);
  const matrix_t factor = matrix_of(field(results, "factor"), &target);
  const buffer_t *places = handle_get(field(results, "places"), KIND_BUFFER, "The places");
  const buffer_t *rank = handle_get(field(results, "rank"), KIND_BUFFER, "The rank");
  const buffer_t *gate = gate_of(gate_, &target);
  const int64_t items = group_items_for(&target, 256);
  const int64_t n_groups =
      target.config.cpu ? 1 : smaller(divide_up(a.rows, items), max_step_groups(&target, gate));
  const matrix_t diagonal = matrix_new(&target, a.rows, 1);
  const matrix_t offers = matrix_new(&target, 3 * n_groups, 2);
  for (int64_t done = 0; done < a.rows; done += PANEL) {
    const int64_t count = smaller(PANEL, a.rows - done);
    launch_steps(&target,
                 (kernel_spec_t){
                     "linalg/pivoted_cholesky.cl", "pivoted_cholesky", {{"PANEL", PANEL}}, false},
                 (groups_t){n_groups, items, a.rows * count / n_groups}, gate, count + 1,
                 ARGUMENTS(matrix_argument("a", a), matrix_argument("factor", factor),
                           buffer_argument("diagonal", diagonal.buffer),
                           buffer_argument("places", places),
                           buffer_argument("offers", offers.buffer), buffer_argument("rank", rank),
                           number_argument("rows", a.rows), number_argument("done", done),
                           number_argument("tolerance", Rf_asReal(tolerance))));
    if (done + count < a.rows) {
      const matrix_t panel = column_range(factor, done, done + count);
      multiply(&target, (product_t){panel, panel, a, -1, 1, PART_UPPER});
    }
  }
  return R_NilValue;
}
