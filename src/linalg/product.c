#include "product.h"

#include "../runtime/system/count.h"
#include "../runtime/system/scope.h"
#include "blend.h"
#include "call.h"
#include "clblast.h"
#include "entries.h"
#include "lapack.h"

#include <stdio.h>

// A result with at most THIN columns has kernels of its own.
enum { THIN = 16, CPU_SIDE = 64, MAX_SPLITS = 1024 };

// A work-group does no more terms than this in one launch, so that slices of it can be short.
enum { MAX_GROUP_TERMS = 1 << 28 };

// What a term of a product counts for, if its operand is used only a few times.
enum { THIN_WORK = 2 };

// A kernel, and how it cuts up the work.
typedef struct {
  char template[160];
  int64_t group_items;
  // The results for one unit of work, and how many of those a work-group takes.
  int64_t rows;
  int64_t columns;
  int64_t units_per_group;
  // The depth is split until there are so many units, but in no smaller pieces than this.
  int64_t wanted_units;
  int64_t least_depth;
  // The operations for each term.
  int64_t term_work;
} tiling_t;

#define DESCRIBE(tiling, ...) \
  (void)snprintf((tiling).template, sizeof(tiling).template, __VA_ARGS__)

static int64_t units_of(const site_t *site) {
  return (int64_t)site->style.compute_units;
}

// Chooses the depth for one work-group.
static int64_t chunk_of(const product_t *p, const tiling_t *tiling) {
  const int64_t depth = p->a.columns;
  const int64_t across = divide_up(p->c.columns, tiling->columns);
  const int64_t units = divide_up(p->c.rows, tiling->rows) * across;
  const int64_t needed = p->part == PART_ALL ? units : (units + across) / 2;
  const int64_t splits =
      smaller(smaller(tiling->wanted_units / needed, MAX_SPLITS), depth / tiling->least_depth);
  return divide_up(divide_up(larger(depth, 1), larger(splits, 1)), 32) * 32;
}

static int64_t group_work_of(const tiling_t *tiling, int64_t depth) {
  return tiling->units_per_group * tiling->rows * tiling->columns * tiling->term_work * depth;
}

static bool launch_tiling(const site_t *site, const product_t *p, const tiling_t *tiling) {
  const int64_t depth = p->a.columns;
  const int64_t units =
      divide_up(p->c.rows, tiling->rows) * divide_up(p->c.columns, tiling->columns);
  const int64_t chunk = chunk_of(p, tiling);
  const int64_t splits = larger(divide_up(depth, chunk), 1);
  const size_t mark = scope_mark();
  matrix_t target = p->c;
  if (splits > 1) {
    target = column_range(matrix_new(site, p->c.rows, p->c.columns * splits), 0, p->c.columns);
  }
  call_t call;
  call_start(&call, site, tiling->group_items, "%s", tiling->template);
  call_matrix(&call, p->a, USE_READ, 0);
  call_matrix(&call, p->b, USE_READ, 0);
  call_matrix(&call, target, splits > 1 ? USE_REPLACE : write_mode(target, p->beta),
              target.rows * target.columns);
  call_numbers(&call, p->c.rows, p->c.columns, depth, chunk);
  call_reals(&call, splits > 1 ? 1 : p->alpha, splits > 1 ? 0 : p->beta);
  call_number(&call, p->part);
  const bool is_launched = call_launch(&call, divide_up(units * splits, tiling->units_per_group),
                                       group_work_of(tiling, chunk));
  if (is_launched && splits > 1) {
    blend_layers(site, target, splits, p->c, p->alpha, p->beta, KEEP_ALL);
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
static bool run_tiling(const site_t *site, const product_t *p, const tiling_t *tiling) {
  const int64_t depth = p->a.columns;
  const int64_t rounds = divide_up(group_work_of(tiling, chunk_of(p, tiling)), MAX_GROUP_TERMS);
  const int64_t step = divide_up(depth, rounds * 32) * 32;
  bool is_launched = true;
  for (int64_t begin = 0; is_launched && begin < depth; begin += step) {
    const product_t round = depth_range(*p, begin, smaller(begin + step, depth));
    is_launched = launch_tiling(site, &round, tiling);
  }
  return is_launched;
}

// `shrink` is 1, or 2 or 4 for tiles whose sides are shorter by that factor.
static tiling_t portable_tiling(const site_t *site, const product_t *p, const char *macros,
                                int shrink) {
  if (site->style.cpu) {
    const int side = CPU_SIDE / shrink;
    tiling_t tiling = {"", 1, side, side, 1, 4 * units_of(site), 1024, 1};
    DESCRIBE(tiling, "block block SIDE=%d %s", side, macros);
    return tiling;
  }
  const int items = (int)group_items_for(site, 256 / shrink / shrink);
  const int row_items = items == 256 ? 16 : items >= 64 ? 8 : 4;
  const bool is_light = site->type == VALUE_FLOAT && !*macros;
  const int own = items == 256 && is_light ? 8 : 4;
  tiling_t tiling = {"",  items, row_items * own, items / row_items * own, 1, 2 * units_of(site),
                     256, 1};
  DESCRIBE(tiling, "tile tile ROW_ITEMS=%d OWN=%d A_DEEP=%d B_DEEP=%d %s", row_items, own,
           !is_by_column(p->a), !is_by_column(p->b), macros);
  return tiling;
}

// A distance is not a sum of those over ranges of the depth, so deep ones get smaller tiles.
void combine_rows(const site_t *site, product_t product, const char *macros, int64_t term_work) {
  const double rate =
      traits_unit_rate(queue_traits(site->context->queue), site->type == VALUE_DOUBLE);
  tiling_t tiling;
  int shrink = 1;
  do {
    tiling = portable_tiling(site, &product, macros, shrink);
    tiling.wanted_units = 1;
    tiling.term_work = term_work;
    shrink *= 2;
  } while (shrink <= 4 && (double)group_work_of(&tiling, product.a.columns) > rate / 2);
  launch_tiling(site, &product, &tiling);
}

// Whether 16 bytes at a time can be copied from it. Sub-buffers begin on such a boundary.
static bool is_aligned(matrix_t m, int64_t chunk) {
  const int64_t run = is_by_column(m) ? m.rows : m.columns;
  return m.offset % chunk == 0 && leading_dimension(m) % chunk == 0 && run % chunk == 0;
}

static tiling_t tensor_tiling(const site_t *site, const product_t *p) {
  const int wide = site->type == VALUE_DOUBLE ? 2 : 4;
  const int chunk = is_aligned(p->a, wide) && is_aligned(p->b, wide) ? wide : 1;
  // Thin slabs keep the copies flowing most evenly, but read a deep operand in short runs.
  const bool is_fine =
      chunk > 1 && (is_by_column(p->a) || is_by_column(p->b)) && p->a.columns >= 256;
  const int stages = is_fine ? 6 : 3;
  tiling_t tiling = {"", 256, 128, 128, 1, units_of(site), 128, 1};
  DESCRIBE(tiling,
           "tensor tensor OPTIONAL CAPABILITY=%d CHUNK=%d SLAB=%d STAGES=%d ROUNDS=%d A_DEEP=%d "
           "B_DEEP=%d",
           site->backend == BACKEND_TENSOR_9 ? 9 : 8, chunk, 12 * wide / stages, stages,
           is_fine ? stages : 1, !is_by_column(p->a), !is_by_column(p->b));
  return tiling;
}

static tiling_t thin_tiling(const site_t *site, const product_t *p) {
  const bool cpu = site->style.cpu;
  const int items = (int)group_items_for(site, 256);
  const int width = p->c.columns == 1 ? 1 : 4;
  if (p->a.column_step == 1 && p->a.columns >= 64) {
    const int team = (int)smaller(items, 32);
    const int own_rows = 4;
    tiling_t tiling = {
        "", items, own_rows, width, items / team, (cpu ? 4 : 64) * units_of(site), 1024, THIN_WORK};
    DESCRIBE(tiling, "dots dots WIDTH=%d OWN_ROWS=%d TEAM=%d", width, own_rows, team);
    return tiling;
  }
  const int own_rows = cpu ? 32 / width : width == 1 ? 1 : 2;
  tiling_t tiling = {
      "",       items, items * own_rows, width, 1, (cpu ? 4 : 8) * units_of(site), cpu ? 1024 : 64,
      THIN_WORK};
  DESCRIBE(tiling, "rows rows WIDTH=%d OWN_ROWS=%d", width, own_rows);
  return tiling;
}

static product_t transposed_product(product_t p) {
  return (product_t){p.b, p.a, transposed(p.c), p.alpha, p.beta, (part_t)-p.part};
}

// NOLINTBEGIN(misc-no-recursion): each level halves an extent

// Multiplies in two or three parts, by cutting the longest extent.
static void multiply_halves(const site_t *site, product_t p) {
  p = p.part == PART_LOWER || (p.part == PART_ALL && p.c.rows > p.c.columns) ? transposed_product(p)
                                                                             : p;
  const int64_t rows = p.part == PART_ALL ? p.c.rows : smaller(p.c.rows, p.c.columns);
  const int64_t longest = larger(p.c.columns, p.a.columns);
  const int64_t cut = divide_up(longest, 64) * 32;
  if (longest > p.c.columns) {
    multiply(site, depth_range(p, 0, cut));
    multiply(site, depth_range(p, cut, longest));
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
    multiply(site, (product_t){row_range(p.a, blocks[i].row, blocks[i].last_row),
                               row_range(p.b, blocks[i].column, blocks[i].last_column), c, p.alpha,
                               p.beta, blocks[i].part});
  }
}

void multiply(const site_t *site, product_t p) {
  if (is_empty(p.c) || p.a.columns == 0 || p.alpha == 0) {
    blend(site, p.c, p.c, 0, p.beta, KEEP_ALL);
    return;
  }
  p = is_by_column(p.c) ? p : transposed_product(p);
  const backend_t backend = site->backend;
  const bool is_thin = smaller(p.c.rows, p.c.columns) <= THIN;
  const bool tries_clblast =
      backend == BACKEND_ONLY_CLBLAST || (backend == BACKEND_CLBLAST && !is_thin);
  // One call of a library cannot be cut short.
  if ((is_on_host(site) || tries_clblast) &&
      product_terms(&p) > (tries_clblast ? clblast_most_terms(site) : host_most_terms(site))) {
    multiply_halves(site, p);
    return;
  }
  if ((is_on_host(site) && host_multiply(site, &p)) ||
      (tries_clblast && clblast_multiply(site, &p))) {
    return;
  }
  if (is_thin) {
    p = p.c.columns <= p.c.rows ? p : transposed_product(p);
    p.part = PART_ALL;
    const tiling_t thin = thin_tiling(site, &p);
    run_tiling(site, &p, &thin);
    return;
  }
  if (backend >= BACKEND_TENSOR_8) {
    const tiling_t tensor = tensor_tiling(site, &p);
    if (run_tiling(site, &p, &tensor)) {
      return;
    }
  }
  const tiling_t portable = portable_tiling(site, &p, "", 1);
  run_tiling(site, &p, &portable);
}

// NOLINTEND(misc-no-recursion)

void subtract_product(const site_t *site, matrix_t a, matrix_t b, matrix_t c) {
  if (!is_empty(c) && a.columns > 0) {
    multiply(site, (product_t){a, transposed(b), c, -1, 1, PART_ALL});
  }
}

static bool is_same(matrix_t a, matrix_t b) {
  return a.buffer == b.buffer && a.offset == b.offset && a.rows == b.rows &&
         a.row_step == b.row_step && a.column_step == b.column_step;
}

// c = alpha a b + beta c. `scale` is those two numbers.
SEXP ffi_linalg_multiply(SEXP a_, SEXP b_, SEXP c_, SEXP scale, SEXP backend) {
  const site_t site = site_of(c_, backend);
  const matrix_t a = matrix_of(a_, &site);
  const matrix_t b = transposed(matrix_of(b_, &site));
  const matrix_t c = matrix_of(c_, &site);
  const bool is_symmetric = is_same(a, b) && REAL_ELT(scale, 1) == 0 && c.rows > 1;
  multiply(&site, (product_t){a, b, c, REAL_ELT(scale, 0), REAL_ELT(scale, 1),
                              is_symmetric ? PART_UPPER : PART_ALL});
  if (is_symmetric) {
    mirror(&site, c);
  }
  return R_NilValue;
}
