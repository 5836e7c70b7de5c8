#include "blend.h"

#include "../runtime/system/count.h"
#include "call.h"
#include "entries.h"

enum { BLEND_AREA = 1024 };

void blend_layers(const site_t *site, matrix_t a, int64_t layers, matrix_t c, double alpha,
                  double beta, keep_t keep) {
  if (is_empty(c)) {
    return;
  }
  // A square, unless the matrix is too thin or too low for one.
  const int64_t area = layers > 8 && !site->style.cpu ? group_items_for(site, 256) : BLEND_AREA;
  int64_t height = 1;
  while (height < area && height < c.rows && (height < 32 || area / height > c.columns)) {
    height *= 2;
  }
  call_t call;
  call_start(&call, site, 256, "blend blend");
  call_matrix(&call, a, USE_READ, a.rows * a.columns);
  call_matrix(&call, c, keep == KEEP_ALL ? write_mode(c, beta) : USE_UPDATE, area / height);
  call_numbers(&call, c.rows, c.columns, layers, height);
  call_reals(&call, alpha, beta);
  call_number(&call, keep);
  call_launch(&call, divide_up(c.rows, height) * divide_up(c.columns, area / height),
              area * (layers + 4));
}

void blend(const site_t *site, matrix_t a, matrix_t c, double alpha, double beta, keep_t keep) {
  blend_layers(site, a, alpha != 0, c, alpha, beta, keep);
}

void mirror(const site_t *site, matrix_t m) {
  blend(site, transposed(m), m, 1, 0, KEEP_ONLY_BELOW);
}

SEXP ffi_linalg_blend(SEXP a, SEXP c, SEXP scale, SEXP keep) {
  const site_t site = site_of(c, R_NilValue);
  blend(&site, matrix_of(a, &site), matrix_of(c, &site), REAL_ELT(scale, 0), REAL_ELT(scale, 1),
        (keep_t)Rf_asInteger(keep));
  return R_NilValue;
}
