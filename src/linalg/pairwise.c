// Covariances and correlations over the rows that each two columns share.
#include "../runtime/objects/handle.h"
#include "axpby.h"
#include "entries.h"
#include "kernel.h"

// Writes them: with no `y`, those within `x`. `status` is as in pairwise.cl, and holds 0.
SEXP ffi_linalg_pairwise(SEXP x_, SEXP y, SEXP out_, SEXP status, SEXP correlates) {
  const target_t target = target_of(out_, R_NilValue);
  const matrix_t x = matrix_of(x_, &target);
  const matrix_t out = matrix_of(out_, &target);
  launch_on(&target, (kernel_spec_t){.file = "linalg/pairwise.cl", .name = "pairwise"},
            (groups_t){out.rows * out.columns, x.rows < 16384 ? 64 : 256, 8 * x.rows + 1024},
            ARGUMENTS(matrix_argument("a", x),
                      matrix_argument("b", y == R_NilValue ? x : matrix_of(y, &target)),
                      matrix_argument("c", out),
                      buffer_argument("status", handle_get(status, KIND_BUFFER, "The status")),
                      number_argument("rows", x.rows), number_argument("a_columns", x.columns),
                      number_argument("correlates", Rf_asLogical(correlates)),
                      number_argument("only_upper", y == R_NilValue)));
  if (y == R_NilValue) {
    mirror(&target, out);
  }
  return R_NilValue;
}
