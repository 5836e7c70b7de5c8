// The values and vectors of a tridiagonal or bidiagonal, by divide and conquer: see secular.cl.
#include "../runtime/objects/handle.h"
#include "../runtime/system/count.h"
#include "axpby.h"
#include "entries.h"
#include "product.h"

// The tables that secular.cl lists.
enum { REAL_TABLES = 10, INT_TABLES = 5 };

// Blocks of up to this size are multiplied in one launch for all.
enum { SMALL_BLOCK = 128 };

// The operations for one pole in finding a root.
enum { ROOT_WORK = 256 };

typedef struct {
  const target_t *target;
  bool is_singular;
  int64_t size;
  buffer_t *reals;
  buffer_t *ints;
  // The columns of each of the two blocks that are merged.
  int64_t half;
} merges_t;

#define MERGE_ARGUMENTS(merges) \
  buffer_argument("reals", (merges)->reals), buffer_argument("ints", (merges)->ints), \
      number_argument("size", (merges)->size), number_argument("half_size", (merges)->half)

// Launches one of the kernels in secular.cl.
static void launch_merges(const merges_t *merges, const char *name, groups_t groups,
                          const argument_t *arguments) {
  launch_on(merges->target,
            (kernel_spec_t){"linalg/secular.cl", name, {{"SINGULAR", merges->is_singular}}, false},
            groups, arguments);
}

// Makes a square that holds garbage. Its columns are aligned, for the sake of products.
static matrix_t new_square(const target_t *target, int64_t size) {
  return row_range(matrix_new(target, divide_up(size, 4) * 4, size), 0, size);
}

// Sets each merged block of `merged` to the vectors of its two blocks times their mixture. If
// `only_ends`, just its first and last rows are needed.
static void mix(const merges_t *merges, matrix_t vectors, matrix_t mixture, matrix_t merged,
                bool only_ends) {
  const int64_t size = merges->size;
  const int64_t half = merges->half;
  if (half <= SMALL_BLOCK) {
    const int64_t items = group_items_for(merges->target, 256);
    launch_on(merges->target, (kernel_spec_t){.file = "linalg/mix_blocks.cl", .name = "mix_blocks"},
              (groups_t){divide_up(2 * half * size, items), items, 4 * half * items},
              ARGUMENTS(matrix_argument("a", vectors), matrix_argument("b", mixture),
                        matrix_argument("c", merged), number_argument("size", size),
                        number_argument("half_size", half)));
    return;
  }
  for (int64_t first = 0; first < size; first += half) {
    const int64_t count = smaller(half, size - first);
    const int64_t begin = first & -(2 * half);
    const int64_t width = smaller(2 * half, size - begin);
    const int64_t rows = only_ends && width > count ? 1 : count;
    const int64_t row = first == begin ? first : first + count - rows;
    multiply(merges->target,
             (product_t){block_of(vectors, row, first, rows, count),
                         transposed(block_of(mixture, first, begin, count, width)),
                         block_of(merged, row, begin, rows, width), 1, 0, PART_ALL});
  }
}

// Diagonalises the `band` that ffi_linalg_condense() left. The column `values` gets them, from the
// largest. `right` and `left` get as many of the vectors as they have columns, in their first rows.
// `left` is NULL for a symmetric matrix.
SEXP ffi_linalg_diagonalise(SEXP band, SEXP values_, SEXP right_, SEXP left_, SEXP backend) {
  const target_t target = target_of(values_, backend);
  const matrix_t values = matrix_of(values_, &target);
  const bool is_singular = left_ != R_NilValue;
  const matrix_t results[] = {matrix_of(right_, &target),
                              is_singular ? matrix_of(left_, &target) : (matrix_t){0}};
  // A bidiagonal gets a last column of zeros.
  const int64_t size = values.rows + is_singular;
  const matrix_t reals = matrix_new(&target, size, REAL_TABLES);
  merges_t merges = {
      &target, is_singular, size, reals.buffer, indices_new(&target, size * INT_TABLES), 1};
  const int n_sides = 1 + (results[1].columns > 0);
  const matrix_t mixture = new_square(&target, size);
  matrix_t spare = new_square(&target, size);
  matrix_t vectors[] = {new_square(&target, size), n_sides > 1 ? new_square(&target, size) : spare};
  do {
    const int64_t half = merges.half;
    launch_merges(&merges, "deflate", (groups_t){divide_up(size, 2 * half), 256, ROOT_WORK * half},
                  ARGUMENTS(MERGE_ARGUMENTS(&merges), matrix_argument("vectors", vectors[0]),
                            buffer_argument("band", handle_get(band, KIND_BUFFER, "The band"))));
    const groups_t each = {size, 32, ROOT_WORK * half};
    launch_merges(&merges, "find_roots", each, ARGUMENTS(MERGE_ARGUMENTS(&merges)));
    launch_merges(&merges, "fit_weights", each, ARGUMENTS(MERGE_ARGUMENTS(&merges)));
    for (int side = 0; side < n_sides; side++) {
      launch_merges(&merges, "write_vectors", each,
                    ARGUMENTS(MERGE_ARGUMENTS(&merges), number_argument("is_left", side),
                              matrix_argument("mixture", half == 1 ? vectors[side] : mixture),
                              number_argument("descends", 2 * half >= size)));
      if (half > 1) {
        const matrix_t merged = spare;
        mix(&merges, vectors[side], mixture, merged, results[side].columns == 0);
        spare = vectors[side];
        vectors[side] = merged;
      }
    }
    merges.half *= 2;
  } while (merges.half < size);
  axpby(&target, block_of(reals, 0, 0, values.rows, 1), values, 1, 0, KEEP_ALL);
  for (int side = 0; side < n_sides; side++) {
    const int64_t count = smaller(results[side].columns, values.rows);
    axpby(&target, block_of(vectors[side], 0, 0, values.rows, count),
          block_of(results[side], 0, 0, values.rows, count), 1, 0, KEEP_ALL);
  }
  return R_NilValue;
}
