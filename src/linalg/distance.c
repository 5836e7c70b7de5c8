// Distances between rows, and nearest neighbours.
#include "../runtime/objects/handle.h"
#include "../runtime/system/argument.h"
#include "../runtime/system/count.h"
#include "../runtime/system/fields.h"
#include "../runtime/system/scope.h"
#include "axpby.h"
#include "entries.h"
#include "kernel.h"
#include "product.h"

// The operations for one term of a distance.
enum { DIFFERENCE_WORK = 2, POWER_WORK = 64 };

// So many distances are held at once in a search.
enum { CPU_BLOCK = 1 << 19, GPU_BLOCK = 1 << 23, MAX_QUERIES = 1 << 14, MIN_SLICE = 32 };

// The same, for the bounds of a screen.
enum { SCREEN_BLOCK = 1 << 25, SCREEN_QUERIES = 1 << 17 };

// A GPU searches without storing distances if it has this many queries for each compute unit, and
// they are so short that they stay in its cache. One launch takes about so many coordinates of
// the points.
enum { UNIT_QUERIES = 256, MAX_CACHED_DEPTH = 64, BATCH = 16, LAUNCH_TERMS = 1 << 18 };

// Reads a list from as_metric() in R.
static distance_t distance_of(SEXP metric) {
  return (distance_t){field_text(metric, "option"), field_flag(metric, "has_missing"),
                      field_flag(metric, "is_scaled"), field_flag(metric, "is_packed"),
                      field_flag(metric, "takes_powers") ? POWER_WORK : DIFFERENCE_WORK};
}

// Writes the distances between the rows of two matrices. `metric` is from as_metric() in R.
static void measure(const target_t *target, matrix_t x, matrix_t y, matrix_t out, SEXP metric,
                    part_t part) {
  const distance_t distance = distance_of(metric);
  measure_rows(target, (product_t){x, y, out, field_number(metric, "power"), 0, part}, &distance);
}

// Writes distances: with no `y`, those within `x`. The metric may then be packed, as R's dist() is,
// and `out` is one column.
SEXP ffi_linalg_distances(SEXP x_, SEXP y, SEXP out_, SEXP metric) {
  const target_t target = target_of(out_, R_NilValue);
  const matrix_t x = matrix_of(x_, &target);
  matrix_t out = matrix_of(out_, &target);
  if (y != R_NilValue) {
    measure(&target, x, matrix_of(y, &target), out, metric, PART_ALL);
  } else if (!field_flag(metric, "is_packed")) {
    measure(&target, x, x, out, metric, PART_UPPER);
    mirror(&target, out);
  } else {
    out.rows = out.columns = x.rows;
    measure(&target, x, x, out, metric, PART_LOWER);
  }
  return R_NilValue;
}

typedef struct {
  matrix_t distances;
  buffer_t *indices;
  int64_t k;
  int64_t slices;
} heaps_t;

// What rules out most points by a product: see screen_for() in R. Its matrices have their own type.
typedef struct {
  target_t target;
  matrix_t queries;
  matrix_t points;
  double scale;
} screen_t;

// Some queries, the points, and their metric. `screen` may be NULL.
typedef struct {
  const target_t *target;
  matrix_t queries;
  matrix_t x;
  SEXP metric;
  const screen_t *screen;
} search_t;

// Offers candidates to the heaps. They are the points after the first `before`, or if there are
// `indices`, those. The heaps start empty with the first candidates.
static void keep_nearest(const search_t *job, matrix_t candidates, const buffer_t *indices,
                         int64_t before, const heaps_t *heaps, bool sorts) {
  const int64_t items = group_items_for(job->target, 64);
  const screen_t *screen = indices ? NULL : job->screen;
  const kernel_spec_t spec = {"linalg/nearest.cl",
                              "nearest",
                              {{"SCREENED", !screen                      ? 0
                                            : is_double(&screen->target) ? 64
                                                                         : 32},
                               {"AHEAD", screen ? 32 : 8}},
                              false};
  const int64_t work = 4 * (candidates.columns / heaps->slices + 16 * heaps->k);
  launch_on(job->target, spec,
            (groups_t){divide_up(candidates.rows * heaps->slices, items), 64, items * work},
            ARGUMENTS(matrix_argument("a", candidates), buffer_argument("indices", indices),
                      matrix_argument("heap", heaps->distances),
                      buffer_argument("ranks", heaps->indices),
                      number_argument("n_queries", candidates.rows),
                      number_argument("n_candidates", candidates.columns),
                      number_argument("k", heaps->k), number_argument("n_slices", heaps->slices),
                      number_argument("before", indices ? -1 : before),
                      number_argument("starts_empty", before == 0), number_argument("sorts", sorts),
                      matrix_argument("queries", job->queries), matrix_argument("points", job->x),
                      number_argument("depth", job->x.columns),
                      number_argument("scale", screen ? screen->scale : 1)));
}

// Makes heaps that hold garbage, and belong to the scope.
static heaps_t new_heaps(const target_t *target, int64_t queries, int64_t k, int64_t slices) {
  return (heaps_t){matrix_new(target, queries, k * slices),
                   indices_new(target, queries * k * slices), k, slices};
}

// Finds the nearest points for some queries. With few of those, each has a heap for every slice of
// the points, so that the device is kept busy.
static void search(const search_t *job, const heaps_t *result) {
  const size_t mark = scope_mark();
  const target_t *target = job->target;
  const screen_t *screen = job->screen;
  const matrix_t x = job->x;
  const matrix_t queries = job->queries;
  const int64_t block = target->config.cpu ? CPU_BLOCK : screen ? SCREEN_BLOCK : GPU_BLOCK;
  // A screen takes whole tiles of its product.
  const int64_t unit = screen ? 128 : 1;
  const int64_t at_once = smaller(x.rows, divide_up(larger(block / queries.rows, 1), unit) * unit);
  const int64_t items =
      (int64_t)target->config.compute_units * (target->config.cpu ? 2 : UNIT_QUERIES);
  int64_t slices = 1;
  // The last merge has one work-item for each query, so it must stay the smaller part.
  while (2 * slices * queries.rows <= items && 4 * slices * slices * result->k <= x.rows &&
         2 * slices * larger(result->k, MIN_SLICE) <= at_once) {
    slices *= 2;
  }
  const heaps_t heaps = slices > 1 ? new_heaps(target, queries.rows, result->k, slices) : *result;
  const matrix_t work = matrix_new(screen ? &screen->target : target, queries.rows, at_once);
  for (int64_t first = 0; first < x.rows; first += at_once) {
    const int64_t end = smaller(first + at_once, x.rows);
    const matrix_t scores = column_range(work, 0, end - first);
    if (screen) {
      multiply(&screen->target, (product_t){screen->queries, row_range(screen->points, first, end),
                                            scores, 1, 0, PART_ALL});
    } else {
      measure(target, queries, row_range(x, first, end), scores, job->metric, PART_ALL);
    }
    keep_nearest(job, scores, NULL, first, &heaps, slices == 1 && end == x.rows);
  }
  if (slices > 1) {
    keep_nearest(job, heaps.distances, heaps.indices, 0, result, true);
  }
  scope_unwind(mark);
}

// Finds the nearest points for many short queries, and stores no other distance.
static void search_directly(const search_t *job, const heaps_t *result) {
  const target_t *target = job->target;
  const matrix_t x = job->x;
  const matrix_t queries = job->queries;
  SEXP metric = job->metric;
  const distance_t distance = distance_of(metric);
  const kernel_spec_t spec = {
      "linalg/nearest.cl", "search", {{"BATCH", BATCH}, {"MAX_DEPTH", MAX_CACHED_DEPTH}}, false};
  const int64_t items = group_items_for(target, 128);
  const int64_t n_launches = divide_up(x.rows * x.columns, LAUNCH_TERMS);
  for (int64_t i = 0; i < n_launches; i++) {
    const int64_t first = x.rows * i / n_launches;
    const int64_t count = x.rows * (i + 1) / n_launches - first;
    const int64_t work = count * (x.columns * distance.term_work + 16) + 64 * result->k;
    launch_on(target, for_distance(spec, &distance),
              (groups_t){divide_up(queries.rows, items), items, items * work},
              ARGUMENTS(matrix_argument("a", queries),
                        matrix_argument("b", row_range(x, first, first + count)),
                        matrix_argument("heap", result->distances),
                        buffer_argument("ranks", result->indices),
                        number_argument("n_queries", queries.rows),
                        number_argument("n_candidates", count), number_argument("depth", x.columns),
                        number_argument("alpha", field_number(metric, "power")),
                        number_argument("k", result->k), number_argument("before", first),
                        number_argument("sorts", i == n_launches - 1)));
  }
}

// Tells whether search_directly() suits some work.
static bool is_direct(const target_t *target, matrix_t x, matrix_t queries, SEXP metric) {
  return !target->config.cpu && !field_flag(metric, "takes_powers") && x.columns > 0 &&
         x.columns <= MAX_CACHED_DEPTH &&
         queries.rows >= (int64_t)target->config.compute_units * UNIT_QUERIES;
}

// Reads a list from screen_for() in R.
static screen_t screen_of(SEXP screen) {
  const target_t target = target_of(field(screen, "points"), field(screen, "backend"));
  return (screen_t){target, matrix_of(field(screen, "queries"), &target),
                    matrix_of(field(screen, "points"), &target), field_number(screen, "scale")};
}

// Writes each query's nearest points. `indices` is a buffer of `int`, laid out as `distances`.
// `screen` may be NULL.
SEXP ffi_linalg_nearest(SEXP x_, SEXP queries_, SEXP distances_, SEXP indices, SEXP metric,
                        SEXP screen_) {
  const target_t target = target_of(distances_, R_NilValue);
  const matrix_t x = matrix_of(x_, &target);
  const matrix_t queries = matrix_of(queries_, &target);
  const matrix_t distances = matrix_of(distances_, &target);
  const bool is_screened = screen_ != R_NilValue;
  const screen_t whole = is_screened ? screen_of(screen_) : (screen_t){0};
  const bool direct = !is_screened && is_direct(&target, x, queries, metric);
  // Few points leave room for more queries.
  const int64_t at_once = direct              ? queries.rows
                          : target.config.cpu ? MAX_QUERIES / 16
                          : is_screened       ? SCREEN_QUERIES
                                              : larger(MAX_QUERIES, GPU_BLOCK / x.rows);
  for (int64_t first = 0; first < queries.rows; first += at_once) {
    const int64_t end = smaller(first + at_once, queries.rows);
    const heaps_t result = {row_range(distances, first, end),
                            handle_get(indices, KIND_BUFFER, "The indices"), distances.columns, 1};
    screen_t screen = whole;
    screen.queries = row_range(whole.queries, first, end);
    const search_t job = {&target, row_range(queries, first, end), x, metric,
                          is_screened ? &screen : NULL};
    (direct ? search_directly : search)(&job, &result);
  }
  return R_NilValue;
}
