// Distances between rows, and nearest neighbours.
#include "../runtime/objects/handle.h"
#include "../runtime/system/argument.h"
#include "../runtime/system/count.h"
#include "../runtime/system/scope.h"
#include "blend.h"
#include "call.h"
#include "entries.h"
#include "product.h"

#include <string.h>

// The operations for one term of a distance.
enum { DIFFERENCE_WORK = 2, POWER_WORK = 64 };
static const char MINKOWSKI[] = "DISTANCE=4";

// So many distances are held at once in a search.
enum { CPU_BLOCK = 1 << 19, GPU_BLOCK = 1 << 23, MAX_QUERIES = 1 << 14, LEAST_SLICE = 32 };

// `metric` is a list of the macros for product.h, and the power.
static void measure(const site_t *site, matrix_t x, matrix_t y, matrix_t out, SEXP metric,
                    part_t part) {
  const char *macros = as_string(VECTOR_ELT(metric, 0), "The metric");
  combine_rows(site, (product_t){x, y, out, Rf_asReal(VECTOR_ELT(metric, 1)), 0, part}, macros,
               strstr(macros, MINKOWSKI) ? POWER_WORK : DIFFERENCE_WORK);
}

// With no `y`, the distances are those within `x`. They may then be PACKED, if `out` is one column.
SEXP ffi_linalg_distances(SEXP x_, SEXP y, SEXP out_, SEXP metric) {
  const site_t site = site_of(out_, R_NilValue);
  const matrix_t x = matrix_of(x_, &site);
  matrix_t out = matrix_of(out_, &site);
  if (y != R_NilValue) {
    measure(&site, x, matrix_of(y, &site), out, metric, PART_ALL);
  } else if (out.columns == x.rows) {
    measure(&site, x, x, out, metric, PART_UPPER);
    mirror(&site, out);
  } else {
    out.rows = out.columns = x.rows;
    measure(&site, x, x, out, metric, PART_LOWER);
  }
  return R_NilValue;
}

typedef struct {
  matrix_t distances;
  buffer_t *indices;
  int64_t k;
  int64_t slices;
} heaps_t;

// `before` is as in nearest.cl, and `indices` is read only if that is below 0.
static void keep_nearest(const site_t *site, matrix_t candidates, const buffer_t *indices,
                         int64_t before, const heaps_t *heaps, bool sorts) {
  const use_mode_t mode = before > 0 ? USE_UPDATE : write_mode(heaps->distances, 0);
  call_t call;
  call_start(&call, site, 64, "nearest nearest");
  call_matrix(&call, candidates, USE_READ, 0);
  call_buffer(&call, indices, USE_READ);
  call_matrix(&call, heaps->distances, mode, 0);
  call_buffer(&call, heaps->indices, mode);
  call_numbers(&call, candidates.rows, candidates.columns, heaps->k, heaps->slices);
  call_numbers(&call, before, before <= 0, sorts, 0);
  call_launch(&call, divide_up(candidates.rows * heaps->slices, group_items_for(site, 64)),
              group_items_for(site, 64) * 4 * (candidates.columns / heaps->slices + 16 * heaps->k));
}

static heaps_t new_heaps(const site_t *site, int64_t queries, int64_t k, int64_t slices) {
  return (heaps_t){matrix_new(site, queries, k * slices),
                   buffer_new(site->context, element_type(VALUE_INTEGER),
                              (uint64_t)(queries * k * slices), CL_MEM_READ_WRITE,
                              site->context->queue),
                   k, slices};
}

// With few queries, each has a heap for every slice of the points, so that the device is kept busy.
static void search(const site_t *site, matrix_t x, matrix_t queries, const heaps_t *result,
                   SEXP metric) {
  const size_t mark = scope_mark();
  const int64_t block = site->style.cpu ? CPU_BLOCK : GPU_BLOCK;
  const int64_t at_once = smaller(x.rows, larger(block / queries.rows, 1));
  const int64_t items = (int64_t)site->style.compute_units * (site->style.cpu ? 2 : 256);
  int64_t slices = 1;
  // The last merge has one work-item for each query, so it must stay the smaller part.
  while (2 * slices * queries.rows <= items && 4 * slices * slices * result->k <= x.rows &&
         2 * slices * larger(result->k, LEAST_SLICE) <= at_once) {
    slices *= 2;
  }
  const heaps_t heaps = slices > 1 ? new_heaps(site, queries.rows, result->k, slices) : *result;
  const matrix_t scratch = matrix_new(site, queries.rows, at_once);
  for (int64_t first = 0; first < x.rows; first += at_once) {
    const int64_t end = smaller(first + at_once, x.rows);
    const matrix_t distances = column_range(scratch, 0, end - first);
    measure(site, queries, row_range(x, first, end), distances, metric, PART_ALL);
    keep_nearest(site, distances, scratch.buffer, first, &heaps, slices == 1 && end == x.rows);
  }
  if (slices > 1) {
    keep_nearest(site, heaps.distances, heaps.indices, -1, result, true);
  }
  scope_unwind(mark);
}

// `indices` is a buffer of `int`, laid out as `distances`.
SEXP ffi_linalg_nearest(SEXP x_, SEXP queries_, SEXP distances_, SEXP indices, SEXP metric) {
  const site_t site = site_of(distances_, R_NilValue);
  const matrix_t x = matrix_of(x_, &site);
  const matrix_t queries = matrix_of(queries_, &site);
  const matrix_t distances = matrix_of(distances_, &site);
  const int64_t at_once = site.style.cpu ? MAX_QUERIES / 16 : MAX_QUERIES;
  for (int64_t first = 0; first < queries.rows; first += at_once) {
    const int64_t end = smaller(first + at_once, queries.rows);
    const heaps_t result = {row_range(distances, first, end),
                            handle_get(indices, KIND_BUFFER, "The indices"), distances.columns, 1};
    search(&site, x, row_range(queries, first, end), &result, metric);
  }
  return R_NilValue;
}
