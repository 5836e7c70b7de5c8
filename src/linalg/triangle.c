#include "triangle.h"

#include "../runtime/system/count.h"
#include "../runtime/system/fields.h"
#include "axpby.h"
#include "entries.h"
#include "lapack.h"
#include "product.h"
#include "steps.h"

// A GPU's work-group has at least so many rows of items, however few rows it solves for.
enum { MIN_ROW_ITEMS = 4 };

// A GPU has kernels for at most FEW columns, and for at least MANY that lie by row.
enum { FEW = 4, MANY = 4096 };

// A CPU's work-item solves for so many columns.
enum { CPU_CHUNK = 256 };

// So many rows of a few columns are not worth several work-groups.
enum { MAX_ALONE_ROWS = 512 };

// A product with a triangle has at most so many panels, each a multiple of this width.
enum { N_PANELS = 8, PANEL_UNIT = 256 };

int leaf_rows(const target_t *target) {
  const int64_t items = group_items_for(target, 256);
  return target->config.cpu ? CPU_OWN_ROWS
                            : GPU_OWN_ROWS * (items == 256  ? 16
                                              : items >= 64 ? 8
                                                            : MIN_ROW_ITEMS);
}

// Gives a system's matrix as a lower triangle, for right-hand sides that in_order() has turned.
static matrix_t as_lower(triangle_t t) {
  return t.is_upper ? transposed(upside_down(transposed(upside_down(t.matrix)))) : t.matrix;
}

// Gives right-hand sides in the order in which they are solved for.
static matrix_t in_order(triangle_t t, matrix_t b) {
  return t.is_upper ? upside_down(b) : b;
}

// Solves for a few columns, in one kernel of steps.
static void substitute_few(const target_t *target, triangle_t t, matrix_t b, const buffer_t *gate) {
  const matrix_t x = matrix_new(target, b.rows, b.columns);
  const int64_t items = group_items_for(target, 256);
  const int64_t n_steps = divide_up(b.rows, items / FEW);
  const int64_t n_groups =
      b.rows <= MAX_ALONE_ROWS ? 1 : smaller(n_steps - 1, max_step_groups(target, gate));
  launch_steps(
      target, (kernel_spec_t){.file = "linalg/substitute_few.cl", .name = "substitute_few"},
      (groups_t){n_groups, items, items * (items + b.rows / n_groups)}, gate, n_steps,
      ARGUMENTS(matrix_argument("t", as_lower(t)), matrix_argument("b", in_order(t, b)),
                matrix_argument("x", in_order(t, x)), number_argument("rows", b.rows),
                number_argument("columns", b.columns), number_argument("is_unit", t.is_unit)));
  axpby(target, x, b, 1, 0, KEEP_ALL);
}

// Solves for a leaf, in one launch.
static void substitute_leaf(const target_t *target, triangle_t t, matrix_t b) {
  t.matrix = as_lower(t);
  b = in_order(t, b);
  if (target->config.cpu) {
    const kernel_spec_t spec = {
        "linalg/substitute_lanes.cl", "substitute_lanes", {{"LEAF", leaf_rows(target)}}, false};
    launch_on(target, spec,
              (groups_t){divide_up(b.columns, CPU_CHUNK), 1, CPU_CHUNK * b.rows * b.rows / 2},
              ARGUMENTS(matrix_argument("t", t.matrix), matrix_argument("b", b),
                        number_argument("rows", b.rows), number_argument("columns", b.columns),
                        number_argument("chunk", CPU_CHUNK),
                        number_argument("is_unit", t.is_unit)));
    return;
  }
  if (b.column_step == 1 && b.columns >= MANY) {
    const int64_t items = group_items_for(target, 128);
    launch_on(target,
              (kernel_spec_t){.file = "linalg/substitute_across.cl", .name = "substitute_across"},
              (groups_t){divide_up(b.columns, items), items, items * b.rows * b.rows},
              ARGUMENTS(matrix_argument("t", t.matrix), matrix_argument("b", b),
                        number_argument("rows", b.rows), number_argument("columns", b.columns),
                        number_argument("is_unit", t.is_unit)));
    return;
  }
  const int64_t items = group_items_for(target, 256);
  const int max_chunk = (int)items / MIN_ROW_ITEMS;
  const int64_t row_items = b.rows <= (int64_t)GPU_OWN_ROWS * MIN_ROW_ITEMS
                                ? MIN_ROW_ITEMS
                                : 2 * first_half(b.rows, GPU_OWN_ROWS) / GPU_OWN_ROWS;
  const int64_t chunk = items / row_items;
  const kernel_spec_t spec = {
      "linalg/substitute.cl",
      "substitute",
      {{"LEAF", leaf_rows(target)}, {"OWN", GPU_OWN_ROWS}, {"MAX_CHUNK", max_chunk}},
      false};
  launch_on(target, spec,
            (groups_t){divide_up(b.columns, chunk), items, chunk * b.rows * b.rows / 2},
            ARGUMENTS(matrix_argument("t", t.matrix), matrix_argument("b", b),
                      number_argument("rows", b.rows), number_argument("columns", b.columns),
                      number_argument("chunk", chunk), number_argument("is_unit", t.is_unit)));
}

// Does as substitute(). If `keeps_upper`, both matrices are upper triangles, and so is the
// solution. NOLINTNEXTLINE(misc-no-recursion): each level halves the rows
static void substitute_part(const target_t *target, triangle_t t, matrix_t b, bool keeps_upper) {
  const double terms = (double)(b.rows * b.rows) * (double)b.columns / 2;
  if (is_empty(b) || (suits_host(target, terms) && host_substitute(target, &t, b))) {
    return;
  }
  if (b.rows <= leaf_rows(target)) {
    substitute_leaf(target, t, b);
    return;
  }
  const int64_t cut = first_half(b.rows, leaf_rows(target));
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
  const int64_t n_zeros = keeps_upper ? cut : 0;
  const matrix_t known = corner_from(halves[first], 0, n_zeros);
  substitute_part(target, corners[first], known, keeps_upper);
  subtract_product(target,
                   block_of(t.matrix, begins[second], begins[first], counts[second], counts[first]),
                   known, corner_from(halves[second], 0, n_zeros));
  substitute_part(target, corners[second], halves[second], keeps_upper);
}

void substitute(const target_t *target, triangle_t t, matrix_t b) {
  substitute_part(target, t, b, false);
}

// Does the work of trsm() in R. `form` has its flags.
SEXP ffi_linalg_substitute(SEXP t_, SEXP b_, SEXP form, SEXP gate, SEXP backend) {
  const target_t target = target_of(b_, backend);
  const triangle_t t = {matrix_of(t_, &target), field_flag(form, "is_upper"),
                        field_flag(form, "is_unit")};
  const matrix_t b = matrix_of(b_, &target);
  if (!target.config.cpu && !is_empty(b) && b.columns <= FEW && b.rows > leaf_rows(&target)) {
    substitute_few(&target, t, b, gate_of(gate, &target));
  } else {
    substitute_part(&target, t, b, field_flag(form, "keeps_upper"));
  }
  return R_NilValue;
}

// Sets the square `c` to the symmetric matrix whose upper triangle is that of a b'. `b` has zeros
// below its diagonal, which are skipped a panel at a time.
SEXP ffi_linalg_multiply_upper(SEXP a_, SEXP b_, SEXP c_, SEXP backend) {
  const target_t target = target_of(c_, backend);
  const matrix_t a = matrix_of(a_, &target);
  const matrix_t b = matrix_of(b_, &target);
  const matrix_t c = matrix_of(c_, &target);
  const int64_t width = divide_up(c.rows, (int64_t)N_PANELS * PANEL_UNIT) * PANEL_UNIT;
  for (int64_t first = 0; first < c.rows; first += width) {
    const int64_t end = smaller(first + width, c.rows);
    multiply(&target, (product_t){corner_from(row_range(a, 0, end), 0, first),
                                  corner_from(row_range(b, first, end), 0, first),
                                  block_of(c, 0, first, end, end - first), 1, 0, PART_ALL});
  }
  mirror(&target, c);
  return R_NilValue;
}
