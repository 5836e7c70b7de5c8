// The product of compressed rows with a dense matrix.
//
// Write out each row's entries and then a mark for its end. Cutting that path into tiles of equal
// length balances the work, however long or empty the rows are. `plan` holds how many rows end
// before each tile. A tile stores the sums of the rows that end in it, and leaves in `carries` its
// share of the one that goes on. mend() then adds those in order, so a repeat gives the same bits.
//
// `size` is the rows, the entries, the tiles and the dense columns.
#include "matrix.h"

#define PATH (GROUP_ITEMS * OWN)

#if PLANNING
// Here size.w is the length of a tile.
KERNEL make_plan(global const int *restrict starts, global int *restrict plan, long4 size) {
  const long tile = get_global_id(0);
  long low = 0;
  for (long high = size.x; low < high;) {
    const long row = (low + high) / 2;
    const bool ends_before = starts[row + 1] + row < tile * size.w;
    low = ends_before ? row + 1 : low;
    high = ends_before ? high : row;
  }
  if (tile <= size.z) {
    plan[tile] = low;
  }
}

#elif MENDING
KERNEL mend(global const int *restrict starts, global const int *restrict plan, INPUT(carries),
            OUTPUT(y), long4 size, long path) {
  const long tile = get_global_id(0) % size.z;
  const long j = get_global_id(0) / size.z;
  const int row = plan[tile];
  if (j < size.w && row < plan[tile + 1]) {
    const long first = (starts[row] + (long)row) / path;
    sum_t total = 0;
#pragma unroll 16
    for (long earlier = first; earlier < tile; earlier++) {
      total += AT(carries, earlier, j);
    }
    if (first < tile) {
      AT(y, row, j) += total;
    }
  }
}

#else
#if !CPU
// A long row adds up whole runs at a time. The padding after each run holds its sum.
#define RUN 32
#define SLOT(i) ((i) + (i) / RUN)

static inline real sum_between(local const real *products, uint begin, uint end) {
  real total = 0;
  while (begin < end) {
    const bool is_whole_run = begin % RUN == 0 && begin + RUN <= end;
    total += products[SLOT(begin) + (is_whole_run ? RUN : 0)];
    begin += is_whole_run ? RUN : 1;
  }
  return total;
}
#endif

// A work-group takes one tile for `width` dense columns.
KERNEL sparse(global const int *restrict starts, global const int *restrict plan, OUTPUT(carries),
              OUTPUT(y), long4 size, global const int *restrict columns,
              global const real *restrict values, INPUT(x), long width) {
  const uint tile = (uint)get_group_id(0) % (uint)size.z;
  const long first_column = (uint)get_group_id(0) / (uint)size.z * width;
  const int first_row = plan[tile];
  const uint n_rows = plan[tile + 1] - first_row;
  const int first = (long)tile * PATH - first_row;
  const int count = min((long)PATH - n_rows, size.y - first);
  starts += first_row;
  columns += first;
  values += first;
#if !CPU
  local real products[SLOT(PATH)];
  const uint id = get_local_id(0);
  int own_columns[OWN];
  real own_values[OWN];
  UNROLLED(l, OWN) {
    own_columns[l] = id + l * GROUP_ITEMS < count ? columns[id + l * GROUP_ITEMS] : -1;
    own_values[l] = id + l * GROUP_ITEMS < count ? values[id + l * GROUP_ITEMS] : 0;
  }
#endif
#if SINGLE
  const long j = first_column;
#else
  for (long j = first_column; j < min(first_column + width, size.w); j++)
#endif
  {
    global const real *factors = &AT(x, 0, j);
#if !CPU
    real own_factors[OWN];
    UNROLLED(l, OWN) own_factors[l] = own_columns[l] >= 0 ? factors[own_columns[l] * x_at.y] : 0;
    UNROLLED(l, OWN) products[SLOT(id + l * GROUP_ITEMS)] = own_values[l] * own_factors[l];
    SYNC();
    if (id < PATH / RUN) {
      real total = 0;
      UNROLLED(i, RUN) total += products[id * (RUN + 1) + i];
      products[id * (RUN + 1) + RUN] = total;
    }
    SYNC();
#endif
    for (uint r = get_local_id(0); r <= n_rows; r += GROUP_ITEMS) {
      const int begin = max(starts[r] - first, 0);
      const int end = r < n_rows ? starts[r + 1] - first : count;
#if CPU
      sum_t total = 0;
#pragma nounroll
      for (int i = begin; i < end; i++) {
        total += values[i] * factors[columns[i] * x_at.y];
      }
#else
      const real total = sum_between(products, begin, end);
#endif
      if (r < n_rows) {
        AT(y, first_row + (long)r, j) = total;
      } else {
        AT(carries, tile, j) = total;
      }
    }
#if !SINGLE
    SYNC();
#endif
  }
}
#endif
