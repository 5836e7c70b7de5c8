// Covariances and correlations over the rows that each two columns share.
#include "../runtime/objects/handle.h"
#include "blend.h"
#include "call.h"
#include "entries.h"

// With no `y`, they are those within `x`. `status` is as in pairwise.cl, and holds 0.
SEXP ffi_linalg_pairwise(SEXP x_, SEXP y, SEXP out_, SEXP status, SEXP correlates) {
  const site_t site = site_of(out_, R_NilValue);
  const matrix_t x = matrix_of(x_, &site);
  const matrix_t out = matrix_of(out_, &site);
  call_t call;
  call_start(&call, &site, x.rows < 16384 ? 64 : 256, "pairwise pairwise");
  call_matrix(&call, x, USE_READ, 0);
  call_matrix(&call, y == R_NilValue ? x : matrix_of(y, &site), USE_READ, 0);
  call_matrix(&call, out, USE_REPLACE, 0);
  call_buffer(&call, handle_get(status, KIND_BUFFER, "The status"), USE_UPDATE);
  call_numbers(&call, x.rows, x.columns, Rf_asLogical(correlates), y == R_NilValue);
  call_launch(&call, out.rows * out.columns, 8 * x.rows + 1024);
  if (y == R_NilValue) {
    mirror(&site, out);
  }
  return R_NilValue;
}
