// Work on each matrix of a stack: see batch.h among the kernels. A stack is a strided matrix, its
// first layer, with a `layer_step`. That is 0 for one matrix that serves all layers.
#include "../runtime/objects/handle.h"
#include "../runtime/system/argument.h"
#include "../runtime/system/count.h"
#include "../runtime/system/fields.h"
#include "entries.h"
#include "product.h"

// The elements that fit the 32 KB of local memory which every device has.
enum { LOCAL_CAPACITY = 4000 };

// A work-group of so many items has a matrix for each, if those fit. That needs a build for their
// size, which fewer matrices are not worth.
enum { FIXED_ITEMS = 32, MAX_FIXED_WIDTH = 20, MIN_FIXED_COUNT = 4096 };

// A CPU's work-item does about so many operations.
enum { CPU_WORK = 1 << 20 };

// Reads the step between a stack's layers.
static int64_t layer_step_of(SEXP stack) {
  return (int64_t)field_number(stack, "layer_step");
}

// Runs one of the kernels for stacks. `job` has its `name`, the `count` of layers, the `width` of
// its working copy, its `limit`, and whether to take the rows and columns `in_reverse`. `status`
// may be NULL.
SEXP ffi_linalg_batch(SEXP job, SEXP a_, SEXP b_, SEXP c_, SEXP outcomes, SEXP status) {
  const target_t target = target_of(c_, R_NilValue);
  matrix_t a = matrix_of(a_, &target);
  matrix_t b = matrix_of(b_, &target);
  matrix_t c = matrix_of(c_, &target);
  if (field_flag(job, "in_reverse")) {
    a = transposed(upside_down(transposed(upside_down(a))));
    b = upside_down(b);
    c = upside_down(c);
  }
  const char *name = field_text(job, "name");
  const bool iterates = field_flag(job, "iterates");
  const int64_t count = (int64_t)field_number(job, "count");
  const int64_t width = (int64_t)field_number(job, "width");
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
  launch_on(
      &target, spec, (groups_t){n_groups, items, teams * rounds * work},
      ARGUMENTS(
          layered_argument("a", a, layer_step_of(a_)), layered_argument("b", b, layer_step_of(b_)),
          layered_argument("c", c, layer_step_of(c_)),
          number_argument("limit", field_number(job, "limit")),
          buffer_argument("scratch", capacity ? NULL : matrix_new(&target, size, n_groups).buffer),
          buffer_argument("outcomes", handle_get(outcomes, KIND_BUFFER, "The outcomes")),
          buffer_argument("status", status == R_NilValue
                                        ? NULL
                                        : handle_get(status, KIND_BUFFER, "The status")),
          number_argument("count", count), number_argument("order", a.rows),
          number_argument("width", width), number_argument("n_teams", teams),
          number_argument("n_lanes", lanes), number_argument("rounds", rounds)));
  return R_NilValue;
}

// Sets each of `count` layers of `c` to the product of those of `a` and `b`.
SEXP ffi_linalg_batch_multiply(SEXP a, SEXP b, SEXP c, SEXP count, SEXP backend) {
  const target_t target = target_of(c, backend);
  multiply_layers(
      &target,
      (product_t){matrix_of(a, &target), transposed(matrix_of(b, &target)), matrix_of(c, &target),
                  1, 0, PART_ALL},
      (layers_t){(int64_t)Rf_asReal(count), layer_step_of(a), layer_step_of(b), layer_step_of(c)});
  return R_NilValue;
}
