// Work on each matrix of a stack: see batch.h among the kernels.
#include "../array/array.h"
#include "../graph/schedule.h"
#include "../runtime/objects/handle.h"
#include "../runtime/system/count.h"
#include "../runtime/system/fields.h"
#include "../runtime/transfers/fill.h"
#include "../runtime/transfers/transfer.h"
#include "entries.h"
#include "product.h"

// The elements that fit the 32 KB of local memory which every device has.
enum { LOCAL_CAPACITY = 4000 };

// A work-group of so many items has a matrix for each, if those fit. That needs a build for their
// size, which fewer matrices are not worth.
enum { FIXED_ITEMS = 32, MAX_FIXED_WIDTH = 20, MIN_FIXED_COUNT = 4096 };

// A CPU's work-item does about so many operations.
enum { CPU_WORK = 1 << 20 };

// A stack's first layer, and the step to the next. That is 0 for one matrix that serves all layers.
typedef struct {
  matrix_t first;
  int64_t step;
  int64_t count;
} layered_t;

// Reads an array of reals that has two or three dimensions, and computes it. If it `flips`, each
// layer is transposed.
static layered_t layered_of(SEXP x, bool flips) {
  SEXP node = array_node(x);
  schedule_compute(node);
  SEXP dim = Rf_getAttrib(x, R_DimSymbol);
  const int *extents = INTEGER_RO(dim);
  const matrix_t first = {node_buffer(node), 0, extents[0], extents[1], 1, extents[0]};
  const bool is_stack = XLENGTH(dim) == 3;
  return (layered_t){flips ? transposed(first) : first, is_stack ? first.rows * first.columns : 0,
                     is_stack ? extents[2] : 1};
}

// Makes a stack that holds garbage, and belongs to the scope.
static layered_t layered_new(const target_t *target, int64_t rows, int64_t columns, int64_t count) {
  return (layered_t){column_range(matrix_new(target, rows, columns * count), 0, columns),
                     rows * columns, count};
}

// Launches one of the kernels for stacks, on those of its `a`, `b` and `c`. `status` may be NULL.
static void launch_batch(target_t target, SEXP job, const layered_t *stacks,
                         const buffer_t *outcomes, const buffer_t *status) {
  matrix_t a = stacks[0].first;
  matrix_t b = stacks[1].first;
  matrix_t c = stacks[2].first;
  if (field_flag(job, "in_reverse")) {
    a = transposed(upside_down(transposed(upside_down(a))));
    b = upside_down(b);
    c = upside_down(c);
  }
  const char *name = field_text(job, "name");
  const bool iterates = field_flag(job, "iterates");
  const int64_t count = stacks[2].count;
  const int64_t width = a.rows + (int64_t)field_number(job, "width");
  const int64_t size = ((a.rows | 1) * width) | 1;
  const bool cpu = target.config.cpu;
  const bool is_fixed = !cpu && !iterates && count >= MIN_FIXED_COUNT && width <= MAX_FIXED_WIDTH &&
                        FIXED_ITEMS * size <= LOCAL_CAPACITY;
  const int64_t items = group_items_for(&target, is_fixed ? FIXED_ITEMS : 128);
  const int capacity = is_fixed                       ? (int)(items * size)
                       : cpu || size > LOCAL_CAPACITY ? 0
                                                      : LOCAL_CAPACITY;
  const int64_t spread = divide_up(count, 4 * (int64_t)target.config.compute_units);
  const int64_t teams = is_fixed   ? items
                        : capacity ? smaller(smaller(items, capacity / size), spread)
                                   : 1;
  const int64_t lanes = teams > 1 ? smaller(items / teams, a.rows) : items;
  const int64_t work = (iterates ? 16 : 2) * (a.rows * size + 64);
  const int64_t rounds = cpu ? smaller(divide_up(CPU_WORK, work), spread) : 1;
  const int64_t n_groups = divide_up(count, teams * rounds);
  const kernel_spec_t spec = {iterates ? "linalg/batch_eigen.cl" : "linalg/batch_solve.cl",
                              name,
                              {{"ORDER", is_fixed ? (int)a.rows : 0},
                               {"WIDTH", is_fixed ? (int)width : 0},
                               {"CAPACITY", capacity}},
                              false};
  launch_on(&target, spec, (groups_t){n_groups, items, teams * rounds * work},
            ARGUMENTS(layered_argument("a", a, stacks[0].step),
                      layered_argument("b", b, stacks[1].step),
                      layered_argument("c", c, stacks[2].step),
                      number_argument("limit", field_number(job, "limit")),
                      buffer_argument("scratch",
                                      capacity ? NULL : matrix_new(&target, size, n_groups).buffer),
                      buffer_argument("outcomes", outcomes), buffer_argument("status", status),
                      number_argument("count", count), number_argument("order", a.rows),
                      number_argument("width", width), number_argument("n_teams", teams),
                      number_argument("n_lanes", lanes), number_argument("rounds", rounds)));
}

// Does the work of run_layers() in R. `job` has its arguments, and whether the kernel `iterates`
// and `can_fail`.
SEXP ffi_linalg_batch(SEXP job, SEXP a, SEXP b) {
  const target_t target = target_for(array_node(a), R_NilValue);
  layered_t stacks[3] = {layered_of(a, field_flag(job, "flips"))};
  stacks[1] = b == R_NilValue ? stacks[0] : layered_of(b, false);
  const int64_t count = larger(stacks[0].count, stacks[1].count);
  stacks[2] = layered_new(&target, (int64_t)field_number(job, "rows"),
                          (int64_t)field_number(job, "columns"), count);
  buffer_t *outcomes = matrix_new(&target, count, 1).buffer;
  const bool can_fail = field_flag(job, "can_fail");
  buffer_t *status = can_fail && count > 1 ? indices_new(&target, 1) : NULL;
  if (status) {
    buffer_zero(status, target.context->queue);
  }
  launch_batch(target, job, stacks, outcomes, status);
  SEXP run = PROTECT(FIELDS("buffer", "outcomes"));
  set_field(run, "buffer", handle_new_child(stacks[2].first.buffer, target.handle));
  int has_failed = can_fail;
  if (status) {
    transfer_read_scalars(status, 0, 1, STORAGE_INTEGER, &has_failed);
  }
  if (has_failed) {
    SEXP values = set_field(run, "outcomes", Rf_allocVector(REALSXP, count));
    transfer_read_scalars(outcomes, 0, (size_t)count, STORAGE_DOUBLE, REAL(values));
  }
  UNPROTECT(1);
  return run;
}

// Gives the buffer of the products of each layer of `a` with that of `b`. `flips` has a flag for
// each.
SEXP ffi_linalg_batch_multiply(SEXP a_, SEXP b_, SEXP flips, SEXP backend) {
  const target_t target = target_for(array_node(a_), backend);
  const layered_t a = layered_of(a_, LOGICAL_ELT(flips, 0));
  const layered_t b = layered_of(b_, !LOGICAL_ELT(flips, 1));
  const layered_t c = layered_new(&target, a.first.rows, b.first.rows, larger(a.count, b.count));
  multiply_layers(&target, (product_t){a.first, b.first, c.first, 1, 0, PART_ALL},
                  (layers_t){c.count, a.step, b.step, c.step});
  return handle_new_child(c.first.buffer, target.handle);
}
