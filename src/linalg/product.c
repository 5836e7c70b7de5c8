#include "product.h"

#include "../graph/dry_run.h"
#include "../runtime/system/count.h"
#include "../runtime/system/scope.h"
#include "axpby.h"
#include "clblast.h"
#include "entries.h"
#include "kernel.h"
#include "lapack.h"

// A result with at most THIN columns has kernels of its own.
enum { THIN = 16, CPU_SIDE = 64, MAX_SPLITS = 1024 };

// Up to this depth, the launch that adds up the parts would take longer than splitting saves.
enum { MAX_UNSPLIT_DEPTH = 256 };

// Such a product is small with no more elements than this for each compute unit.
enum { SMALL_AREA = 4096 };

// A work-group does no more terms than this in one launch, so that slices of it can be short.
enum { MAX_GROUP_TERMS = 1 << 28 };

// Layers that are larger or deeper than this are multiplied in turn. Those with a shorter side have
// no tiles.
enum {
  MAX_LAYER_TERMS = 1 << 27,
  MAX_HOST_LAYER_TERMS = 1 << 20,
  MAX_LAYER_DEPTH = 4096,
  MIN_LAYER_SIDE = 13
};

// What a term of a product counts for, if its operand is used only a few times.
enum { THIN_WORK = 2 };

// A kernel, and how it cuts up the work.
typedef struct {
  kernel_spec_t spec;
  int64_t group_items;
  // The results for one unit of work, and how many of those a work-group takes.
  int64_t rows;
  int64_t columns;
  int64_t units_per_group;
  // The depth is split until there are so many units, but in no smaller pieces than this.
  int64_t wanted_units;
  int64_t min_depth;
  // The operations for each term.
  int64_t term_work;
} tiling_t;

// Gives the device's compute units.
static int64_t units_of(const target_t *target) {
  return (int64_t)target->config.compute_units;
}

// Chooses the depth for one work-group.
static int64_t chunk_of(const product_t *p, const tiling_t *tiling) {
  const int64_t depth = p->a.columns;
  const int64_t across = divide_up(p->c.columns, tiling->columns);
  const int64_t units = divide_up(p->c.rows, tiling->rows) * across;
  const int64_t needed = p->part == PART_ALL ? units : (units + across) / 2;
  const int64_t splits =
      depth <= MAX_UNSPLIT_DEPTH
          ? 1
          : smaller(smaller(tiling->wanted_units / needed, MAX_SPLITS), depth / tiling->min_depth);
  return divide_up(divide_up(larger(depth, 1), larger(splits, 1)), 32) * 32;
}

// Gives the operations of one work-group, for that depth.
static int64_t group_work_of(const tiling_t *tiling, int64_t depth) {
  return tiling->units_per_group * tiling->rows * tiling->columns * tiling->term_work * depth;
}

// Launches a product once, and adds up its parts if its depth is split. Gives false if the kernel
// does not build.
static bool launch_tiling(const target_t *target, const product_t *p, const tiling_t *tiling) {
  const int64_t depth = p->a.columns;
  const int64_t units =
      divide_up(p->c.rows, tiling->rows) * divide_up(p->c.columns, tiling->columns);
  const int64_t chunk = chunk_of(p, tiling);
  const int64_t splits = larger(divide_up(depth, chunk), 1);
  const size_t mark = scope_mark();
  matrix_t out = p->c;
  if (splits > 1) {
    out = column_range(matrix_new(target, p->c.rows, p->c.columns * splits), 0, p->c.columns);
  }
  const groups_t groups = {divide_up(units * splits, tiling->units_per_group), tiling->group_items,
                           group_work_of(tiling, chunk)};
  const bool is_launched = launch_on(
      target, tiling->spec, groups,
      ARGUMENTS(matrix_argument("a", p->a), matrix_argument("b", p->b),
                layered_argument("c", out, out.rows * out.columns),
                number_argument("c_rows", p->c.rows), number_argument("c_columns", p->c.columns),
                number_argument("full_depth", depth), number_argument("split_depth", chunk),
                number_argument("alpha", splits > 1 ? 1 : p->alpha),
                number_argument("beta", splits > 1 ? 0 : p->beta),
                number_argument("part", p->part)));
  if (is_launched && splits > 1) {
    axpby_layers(target, out, splits, p->c, p->alpha, p->beta, KEEP_ALL);
  }
  scope_unwind(mark);
  return is_launched;
}

// Gives the part of a product for a range of its depth. All but the first add to the result.
static product_t depth_range(product_t p, int64_t begin, int64_t end) {
  return (product_t){column_range(p.a, begin, end),
                     column_range(p.b, begin, end),
                     p.c,
                     p.alpha,
                     begin == 0 ? p.beta : 1,
                     p.part};
}

// Runs a product, in several rounds along its depth if that is too much for one.
static bool run_tiling(const target_t *target, const product_t *p, const tiling_t *tiling) {
  const int64_t depth = p->a.columns;
  const int64_t rounds =
      is_dry_run ? 1 : divide_up(group_work_of(tiling, chunk_of(p, tiling)), MAX_GROUP_TERMS);
  const int64_t step = divide_up(depth, rounds * 32) * 32;
  bool is_launched = true;
  for (int64_t begin = 0; is_launched && begin < depth; begin += step) {
    const product_t round = depth_range(*p, begin, smaller(begin + step, depth));
    is_launched = launch_tiling(target, &round, tiling);
  }
  return is_launched;
}

kernel_spec_t for_distance(kernel_spec_t spec, const distance_t *distance) {
  if (distance) {
    spec = with_option(spec, distance->metric, 1);
    spec = with_option(spec, "HAS_MISSING", distance->has_missing);
    spec = with_option(spec, "SCALED", distance->is_scaled);
    spec = with_option(spec, "PACKED", distance->is_packed);
  }
  return spec;
}

// Chooses the tiling that suits any device. `distance` is NULL for a product. `shrink` is 1, or 2
// or 4 for tiles whose sides are shorter by that factor.
static tiling_t portable_tiling(const target_t *target, const product_t *p,
                                const distance_t *distance, int shrink) {
  if (target->config.cpu) {
    const int side = CPU_SIDE / shrink;
    const kernel_spec_t block = {"linalg/block.cl", "block", {{"SIDE", side}}, false};
    return (tiling_t){.spec = for_distance(block, distance),
                      .group_items = 1,
                      .rows = side,
                      .columns = side,
                      .units_per_group = 1,
                      .wanted_units = 4 * units_of(target),
                      .min_depth = 1024,
                      .term_work = 1};
  }
  const int items = (int)group_items_for(target, 256 / shrink / shrink);
  const int row_items = items == 256 ? 16 : items >= 64 ? 8 : 4;
  const int own = items == 256 && !is_double(target) && !distance ? 8 : 4;
  const kernel_spec_t tile = {"linalg/tile.cl",
                              "tile",
                              {{"ROW_ITEMS", row_items},
                               {"OWN", own},
                               {"A_DEEP", !is_by_column(p->a)},
                               {"B_DEEP", !is_by_column(p->b)}},
                              false};
  return (tiling_t){.spec = for_distance(tile, distance),
                    .group_items = items,
                    .rows = (int64_t)row_items * own,
                    .columns = (int64_t)items / row_items * own,
                    .units_per_group = 1,
                    .wanted_units = 2 * units_of(target),
                    .min_depth = 256,
                    .term_work = 1};
}

// A distance is not a sum of those over ranges of the depth, so deep ones get smaller tiles.
void measure_rows(const target_t *target, product_t product, const distance_t *distance) {
  const double rate = traits_unit_rate(queue_traits(target->context->queue), is_double(target));
  tiling_t tiling;
  int shrink = 1;
  do {
    tiling = portable_tiling(target, &product, distance, shrink);
    tiling.wanted_units = 1;
    tiling.term_work = distance->term_work;
    shrink *= 2;
  } while (shrink <= 4 && (double)group_work_of(&tiling, product.a.columns) > rate / 2);
  launch_tiling(target, &product, &tiling);
}

// Tells whether a matrix can be copied 16 bytes at a time. Sub-buffers begin on such a boundary.
static bool is_aligned(matrix_t m, int64_t chunk) {
  const int64_t run = is_by_column(m) ? m.rows : m.columns;
  return m.offset % chunk == 0 && leading_dimension(m) % chunk == 0 && run % chunk == 0;
}

// Chooses the tiling for NVIDIA's tensor cores. Unless it `may_align`, it copies single elements.
static tiling_t tensor_tiling(const target_t *target, const product_t *p, bool may_align) {
  const int wide = is_double(target) ? 2 : 4;
  const int chunk = may_align && is_aligned(p->a, wide) && is_aligned(p->b, wide) ? wide : 1;
  // Thin slabs keep the copies flowing most evenly, but read a deep operand in short runs.
  const bool is_fine =
      chunk > 1 && (is_by_column(p->a) || is_by_column(p->b)) && p->a.columns >= 256;
  const int stages = is_fine ? 6 : 3;
  const kernel_spec_t tensor = {
      .file = "linalg/tensor.cl",
      .name = "tensor",
      .options = {{"CAPABILITY", target->backend == BACKEND_TENSOR_9 ? 9 : 8},
                  {"CHUNK", chunk},
                  {"SLAB", 12 * wide / stages},
                  {"STAGES", stages},
                  {"ROUNDS", is_fine ? stages : 1},
                  {"A_DEEP", !is_by_column(p->a)},
                  {"B_DEEP", !is_by_column(p->b)}},
      .is_optional = true};
  return (tiling_t){.spec = tensor,
                    .group_items = 256,
                    .rows = 128,
                    .columns = 128,
                    .units_per_group = 1,
                    .wanted_units = units_of(target),
                    .min_depth = 128,
                    .term_work = 1};
}

// Chooses the tiling for a result with few columns.
static tiling_t thin_tiling(const target_t *target, const product_t *p) {
  const bool cpu = target->config.cpu;
  const int items = (int)group_items_for(target, 256);
  const int width = p->c.columns == 1 ? 1 : 4;
  if (p->a.column_step == 1 && p->a.columns >= 64) {
    const int team = (int)smaller(items, 32);
    const int own_rows = 4;
    const kernel_spec_t dots = {"linalg/dots.cl",
                                "dots",
                                {{"WIDTH", width}, {"OWN_ROWS", own_rows}, {"TEAM", team}},
                                false};
    return (tiling_t){.spec = dots,
                      .group_items = items,
                      .rows = own_rows,
                      .columns = width,
                      .units_per_group = items / team,
                      .wanted_units = (cpu ? 4 : 64) * units_of(target),
                      .min_depth = 1024,
                      .term_work = THIN_WORK};
  }
  const int own_rows = cpu ? 32 / width : width == 1 ? 1 : 2;
  const kernel_spec_t rows = {
      "linalg/rows.cl", "rows", {{"WIDTH", width}, {"OWN_ROWS", own_rows}}, false};
  return (tiling_t){.spec = rows,
                    .group_items = items,
                    .rows = (int64_t)items * own_rows,
                    .columns = width,
                    .units_per_group = 1,
                    .wanted_units = (cpu ? 4 : 8) * units_of(target),
                    .min_depth = cpu ? 1024 : 64,
                    .term_work = THIN_WORK};
}

// Gives the product whose result is this one's transpose.
static product_t transposed_product(product_t p) {
  return (product_t){p.b, p.a, transposed(p.c), p.alpha, p.beta, (part_t)-p.part};
}

// NOLINTBEGIN(misc-no-recursion): each level halves an extent

// Multiplies in two or three parts, by cutting the longest extent.
static void multiply_halves(const target_t *target, product_t p) {
  p = p.part == PART_LOWER || (p.part == PART_ALL && p.c.rows > p.c.columns) ? transposed_product(p)
                                                                             : p;
  const int64_t rows = p.part == PART_ALL ? p.c.rows : smaller(p.c.rows, p.c.columns);
  const int64_t longest = larger(p.c.columns, p.a.columns);
  const int64_t cut = divide_up(longest, 64) * 32;
  if (longest > p.c.columns) {
    multiply(target, depth_range(p, 0, cut));
    multiply(target, depth_range(p, cut, longest));
    return;
  }
  // Of a triangle, the rows from `top` on are needed only to the right of the cut.
  const int64_t top = p.part == PART_ALL ? rows : smaller(cut, rows);
  const struct {
    int64_t row, last_row, column, last_column;
    part_t part;
  } blocks[] = {{0, top, 0, cut, p.part},
                {0, top, cut, longest, PART_ALL},
                {top, rows, cut, longest, p.part}};
  for (size_t i = 0; i < 3; i++) {
    const matrix_t c = row_range(column_range(p.c, blocks[i].column, blocks[i].last_column),
                                 blocks[i].row, blocks[i].last_row);
    multiply(target, (product_t){row_range(p.a, blocks[i].row, blocks[i].last_row),
                                 row_range(p.b, blocks[i].column, blocks[i].last_column), c,
                                 p.alpha, p.beta, blocks[i].part});
  }
}

void multiply(const target_t *target, product_t p) {
  if (is_empty(p.c) || p.a.columns == 0 || p.alpha == 0) {
    axpby(target, p.c, p.c, 0, p.beta, KEEP_ALL);
    return;
  }
  p = is_by_column(p.c) ? p : transposed_product(p);
  const backend_t backend = target->backend;
  const bool is_thin = smaller(p.c.rows, p.c.columns) <= THIN;
  const bool tries_clblast =
      backend == BACKEND_ONLY_CLBLAST || (backend == BACKEND_CLBLAST && !is_thin);
  // One call of a library cannot be cut short. A dry run shows such parts as one, as it does
  // slices.
  if (!is_dry_run && (is_on_host(target) || tries_clblast) &&
      product_terms(&p) > (tries_clblast ? clblast_max_terms(target) : host_max_terms(target))) {
    multiply_halves(target, p);
    return;
  }
  if ((is_on_host(target) && host_multiply(target, &p)) ||
      (tries_clblast && clblast_multiply(target, &p))) {
    return;
  }
  if (is_thin) {
    p = p.c.columns <= p.c.rows ? p : transposed_product(p);
    p.part = PART_ALL;
    const tiling_t thin = thin_tiling(target, &p);
    run_tiling(target, &p, &thin);
    return;
  }
  // A small product is done sooner by many small tiles.
  const int64_t unit_area = target->config.cpu || p.a.columns > MAX_UNSPLIT_DEPTH
                                ? INT64_MAX
                                : p.c.rows * p.c.columns / units_of(target);
  const int shrink = unit_area <= SMALL_AREA / 2 ? 2 : 1;
  if (backend >= BACKEND_TENSOR_8 && unit_area > SMALL_AREA) {
    const tiling_t tensor = tensor_tiling(target, &p, true);
    if (run_tiling(target, &p, &tensor)) {
      return;
    }
  }
  const tiling_t portable = portable_tiling(target, &p, NULL, shrink);
  run_tiling(target, &p, &portable);
}

// NOLINTEND(misc-no-recursion)

// Launches the products of all layers at once. Gives false if the kernel does not build.
static bool launch_layers(const target_t *target, const product_t *p, const layers_t *layers,
                          const tiling_t *tiling) {
  const int64_t tiles =
      divide_up(p->c.rows, tiling->rows) * divide_up(p->c.columns, tiling->columns);
  return launch_on(
      target, tiling->spec,
      (groups_t){tiles * layers->count, tiling->group_items, group_work_of(tiling, p->a.columns)},
      ARGUMENTS(
          layered_argument("a", p->a, layers->a_step), layered_argument("b", p->b, layers->b_step),
          layered_argument("c", p->c, layers->c_step), number_argument("c_rows", p->c.rows),
          number_argument("c_columns", p->c.columns), number_argument("full_depth", p->a.columns),
          number_argument("split_depth", 0), number_argument("alpha", 1),
          number_argument("beta", 0), number_argument("part", PART_ALL)));
}

// Launches the products of layers that are too small or too thin for tiles.
static void multiply_elements(const target_t *target, const product_t *p, const layers_t *layers) {
  const int64_t length = p->c.rows * p->c.columns * layers->count;
  const int64_t items = group_items_for(target, 256);
  const int64_t chunk = target->config.cpu ? divide_up(1 << 18, p->a.columns + 4) : 1;
  launch_on(target, (kernel_spec_t){.file = "linalg/batch_product.cl", .name = "batch_product"},
            (groups_t){divide_up(length, items * chunk), items,
                       THIN_WORK * items * chunk * (p->a.columns + 4)},
            ARGUMENTS(layered_argument("a", p->a, layers->a_step),
                      layered_argument("b", p->b, layers->b_step),
                      layered_argument("c", p->c, layers->c_step),
                      number_argument("rows", p->c.rows), number_argument("columns", p->c.columns),
                      number_argument("depth", p->a.columns), number_argument("length", length),
                      number_argument("chunk", chunk)));
}

void multiply_layers(const target_t *target, product_t first, layers_t layers) {
  const int64_t side = smaller(first.c.rows, first.c.columns);
  const double terms = product_terms(&first);
  if (terms > (is_on_host(target) ? MAX_HOST_LAYER_TERMS : MAX_LAYER_TERMS) ||
      first.a.columns > MAX_LAYER_DEPTH + layers.count) {
    for (int64_t layer = 0; layer < layers.count; layer++) {
      multiply(target, first);
      first.a.offset += layers.a_step;
      first.b.offset += layers.b_step;
      first.c.offset += layers.c_step;
    }
    return;
  }
  if (side < MIN_LAYER_SIDE || first.a.columns == 0) {
    multiply_elements(target, &first, &layers);
    return;
  }
  // Layers keep the first one's alignment.
  const bool is_even = (layers.a_step | layers.b_step) % 4 == 0;
  if (target->backend >= BACKEND_TENSOR_8 && side > 64) {
    const tiling_t tensor = tensor_tiling(target, &first, is_even);
    if (launch_layers(target, &first, &layers, &tensor)) {
      return;
    }
  }
  const int shrink = side <= 16 ? 4 : side <= 32 ? 2 : 1;
  const tiling_t portable = portable_tiling(target, &first, NULL, shrink);
  launch_layers(target, &first, &layers, &portable);
}

void subtract_product(const target_t *target, matrix_t a, matrix_t b, matrix_t c) {
  if (!is_empty(c) && a.columns > 0) {
    multiply(target, (product_t){a, transposed(b), c, -1, 1, PART_ALL});
  }
}

// Tells whether two matrices of as many columns are the same elements.
static bool is_same(matrix_t a, matrix_t b) {
  return a.buffer == b.buffer && a.offset == b.offset && a.rows == b.rows &&
         a.row_step == b.row_step && a.column_step == b.column_step;
}

// Does the work of gemm() in R.
SEXP ffi_linalg_multiply(SEXP a_, SEXP b_, SEXP c_, SEXP alpha, SEXP beta, SEXP backend) {
  const target_t target = target_of(c_, backend);
  const matrix_t a = matrix_of(a_, &target);
  const matrix_t b = transposed(matrix_of(b_, &target));
  const matrix_t c = matrix_of(c_, &target);
  const bool is_symmetric = is_same(a, b) && Rf_asReal(beta) == 0 && c.rows > 1;
  multiply(&target, (product_t){a, b, c, Rf_asReal(alpha), Rf_asReal(beta),
                                is_symmetric ? PART_UPPER : PART_ALL});
  if (is_symmetric) {
    mirror(&target, c);
  }
  return R_NilValue;
}
