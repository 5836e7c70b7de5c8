#include "triangle.h"

#include "../runtime/system/count.h"
#include "call.h"
#include "entries.h"
#include "lapack.h"

static matrix_t upside_down(matrix_t m) {
  m.offset += (m.rows - 1) * m.row_step;
  m.row_step = -m.row_step;
  return m;
}

static void substitute_leaf(const site_t *site, triangle_t t, matrix_t b) {
  if (t.is_upper) {
    t.matrix = transposed(upside_down(transposed(upside_down(t.matrix))));
    b = upside_down(b);
  }
  const int64_t chunk = site->style.cpu ? 256 : group_items_for(site, 64);
  call_t call;
  call_start(&call, site, 64, "substitute substitute LEAF=%d", LEAF);
  call_matrix(&call, t.matrix, USE_READ, 0);
  call_matrix(&call, b, USE_UPDATE, 0);
  call_numbers(&call, b.rows, b.columns, chunk, t.is_unit);
  call_launch(&call, divide_up(b.columns, chunk), chunk * LEAF * LEAF / 2);
}

// NOLINTNEXTLINE(misc-no-recursion): each level halves the rows
void substitute(const site_t *site, triangle_t t, matrix_t b) {
  const double terms = (double)(b.rows * b.rows) * (double)b.columns / 2;
  if (is_empty(b) || (suits_host(site, terms) && host_substitute(site, &t, b))) {
    return;
  }
  if (b.rows <= LEAF) {
    substitute_leaf(site, t, b);
    return;
  }
  const int64_t cut = first_half(b.rows, LEAF);
  const int64_t begins[] = {0, cut};
  const int64_t counts[] = {cut, b.rows - cut};
  const size_t first = t.is_upper;
  const size_t second = !t.is_upper;
  matrix_t halves[2];
  triangle_t corners[2] = {t, t};
  for (size_t i = 0; i < 2; i++) {
    halves[i] = row_range(b, begins[i], begins[i] + counts[i]);
    corners[i].matrix = part_of(t.matrix, begins[i], begins[i], counts[i], counts[i]);
  }
  substitute(site, corners[first], halves[first]);
  subtract_product(site,
                   part_of(t.matrix, begins[second], begins[first], counts[second], counts[first]),
                   halves[first], halves[second]);
  substitute(site, corners[second], halves[second]);
}

SEXP ffi_linalg_substitute(SEXP t, SEXP b, SEXP is_upper, SEXP is_unit, SEXP backend) {
  const site_t site = site_of(b, backend);
  substitute(&site,
             (triangle_t){matrix_of(t, &site), Rf_asLogical(is_upper), Rf_asLogical(is_unit)},
             matrix_of(b, &site));
  return R_NilValue;
}
