// Reflections to a tridiagonal or bidiagonal form, a panel at a time: see condense.cl.
#include "../runtime/objects/handle.h"
#include "../runtime/system/count.h"
#include "axpby.h"
#include "entries.h"
#include "product.h"
#include "steps.h"

// The columns of a panel's update, the loads that a work-item has in flight, and the rows that are
// worth another work-group.
enum { WIDTH = 64, AHEAD = 8, GROUP_ROWS = 16 };

// A launch reads no more elements than this, so that it is short on any GPU.
static const double MAX_LAUNCH_ELEMENTS = 0x1p32;

// Reduces `a`, which has no fewer rows than columns and is scaled to about 1. If `is_symmetric`, it
// has both triangles. It is left with the reflections: those from the left below its diagonal or
// subdiagonal, and those from the right after its superdiagonal. `band` and `leads` are as in
// condense.cl, and each has two elements for each column.
SEXP ffi_linalg_condense(SEXP a_, SEXP is_symmetric_, SEXP band, SEXP leads, SEXP gate_,
                         SEXP backend) {
  const target_t target = target_of(a_, backend);
  const matrix_t a = matrix_of(a_, &target);
  const buffer_t *gate = gate_of(gate_, &target);
  const bool is_symmetric = Rf_asLogical(is_symmetric_);
  const matrix_t b = is_symmetric ? a : matrix_new(&target, a.columns, a.rows);
  const int64_t max_groups = max_step_groups(&target, gate);
  const matrix_t left = matrix_new(&target, a.rows, WIDTH);
  const matrix_t right = matrix_new(&target, a.rows, WIDTH);
  const matrix_t work = matrix_new(&target, 2 * (a.rows + max_groups) + WIDTH, 1);
  const kernel_spec_t spec = {"linalg/condense.cl",
                              "condense",
                              {{"SYMMETRIC", is_symmetric}, {"WIDTH", WIDTH}, {"AHEAD", AHEAD}},
                              false};
  const int64_t per_column = is_symmetric ? 1 : 2;
  for (int64_t first = 0; first < a.columns;) {
    const matrix_t rest = corner_from(a, first, first);
    if (!is_symmetric) {
      axpby(&target, transposed(rest), corner_from(b, first, first), 1, 0, KEEP_ALL);
    }
    const int64_t elements = rest.rows * rest.columns;
    const int64_t fitting = (int64_t)(MAX_LAUNCH_ELEMENTS / (double)(elements * per_column));
    const int64_t count = smaller(smaller(WIDTH / 2, larger(fitting, 4)), rest.columns);
    const int64_t n_groups = smaller(max_groups, divide_up(rest.rows, GROUP_ROWS));
    launch_steps(&target, spec, (groups_t){n_groups, 1024, elements / n_groups}, gate,
                 2 * count * per_column + 1,
                 ARGUMENTS(matrix_argument("a", a), matrix_argument("b", b),
                           matrix_argument("left", left), matrix_argument("right", right),
                           buffer_argument("work", work.buffer),
                           buffer_argument("band", handle_get(band, KIND_BUFFER, "The band")),
                           buffer_argument("leads", handle_get(leads, KIND_BUFFER, "The leads")),
                           number_argument("rows", a.rows), number_argument("columns", a.columns),
                           number_argument("done", first * per_column),
                           number_argument("count", count * per_column)));
    first += count;
    const matrix_t next = corner_from(a, first, first);
    multiply(&target, (product_t){block_of(left, first, 0, next.rows, 2 * count),
                                  block_of(right, first, 0, next.columns, 2 * count), next, -1, 1,
                                  is_symmetric ? PART_UPPER : PART_ALL});
    if (is_symmetric) {
      mirror(&target, next);
    }
  }
  return R_NilValue;
}
