#include "axpby.h"

#include "../runtime/system/count.h"
#include "entries.h"
#include "kernel.h"

enum { GROUP_AREA = 1024 };

void axpby_layers(const target_t *target, matrix_t a, int64_t layers, matrix_t c, double alpha,
                  double beta, keep_t keep) {
  if (is_empty(c)) {
    return;
  }
  // A square, unless the matrix is too thin or too low for one.
  const int64_t area =
      layers > 8 && !target->config.cpu ? group_items_for(target, 256) : GROUP_AREA;
  int64_t height = 1;
  while (height < area && height < c.rows && (height < 32 || area / height > c.columns)) {
    height *= 2;
  }
  const int64_t width = area / height;
  launch_on(
      target, (kernel_spec_t){.file = "linalg/axpby.cl", .name = "axpby"},
      (groups_t){divide_up(c.rows, height) * divide_up(c.columns, width), 256, area * (layers + 4)},
      ARGUMENTS(layered_argument("a", a, a.rows * a.columns), matrix_argument("c", c),
                number_argument("rows", c.rows), number_argument("columns", c.columns),
                number_argument("layers", layers), number_argument("group_rows", height),
                number_argument("group_columns", width), number_argument("alpha", alpha),
                number_argument("beta", beta), number_argument("zeroes_lower", keep == KEEP_UPPER),
                number_argument("only_lower", keep == KEEP_ONLY_BELOW)));
}

void axpby(const target_t *target, matrix_t a, matrix_t c, double alpha, double beta, keep_t keep) {
  axpby_layers(target, a, alpha != 0, c, alpha, beta, keep);
}

void mirror(const target_t *target, matrix_t m) {
  axpby(target, transposed(m), m, 1, 0, KEEP_ONLY_BELOW);
}

// Does the work of axpby() in R.
SEXP ffi_linalg_axpby(SEXP a, SEXP c, SEXP alpha, SEXP beta, SEXP zeroes_lower) {
  const target_t target = target_of(c, R_NilValue);
  axpby(&target, matrix_of(a, &target), matrix_of(c, &target), Rf_asReal(alpha), Rf_asReal(beta),
        Rf_asLogical(zeroes_lower) ? KEEP_UPPER : KEEP_ALL);
  return R_NilValue;
}
