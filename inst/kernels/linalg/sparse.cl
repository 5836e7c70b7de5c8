// The product of compressed rows with a dense matrix.
//
// Write out each row's entries and then a mark for its end. Cutting that path into tiles of equal
// length balances the work, however long or empty the rows are. `plan` holds how many rows end
// before each tile. A tile stores the sums of the rows that end in it, and leaves in `carries` its
// share of the one that goes on. add_carries() then adds those in order, so a repeat gives the same
// bits.
#include "matrix.h"

#define PATH (GROUP_ITEMS * OWN)

#if BUILDS_make_plan
KERNEL make_plan(SLICE, global const int *restrict starts, global int *restrict plan, long rows,
                 long tiles, long path) {
  const long tile = GLOBAL_ID;
  long low = 0;
  for (long high = rows; low < high;) {
    const long row = (low + high) / 2;
    const bool ends_before = starts[row + 1] + row < tile * path;
    low = ends_before ? row + 1 : low;
    high = ends_before ? high : row;
  }
  if (tile <= tiles) {
    plan[tile] = low;
  }
}

#elif BUILDS_add_carries
KERNEL add_carries(SLICE, global const int *restrict starts, global const int *restrict plan,
                   INPUT(carries), OUTPUT(y), long tiles, long y_columns, long path) {
  const long tile = GLOBAL_ID % tiles;
  const long j = GLOBAL_ID / tiles;
  const int row = plan[tile];
  if (j < y_columns && row < plan[tile + 1]) {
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
// A long row adds up whole runs at a time. The padding after each run holds its sum.
#define RUN 32
#define SLOT(i) ((i) + (i) / RUN)

// These read what is needed only once, so that it does not push the dense operand out of the
// caches.
#if defined(__NV_CL_C_VERSION) && WIDTH == 1 && STREAMS
static inline int streamed_int(global const int *from) {
  int value;
  asm("ld.global.nc.L1::no_allocate.s32 %0, [%1];" : "=r"(value) : "l"(from));
  return value;
}

static inline real streamed_real(global const real *from) {
  real value;
#if VALUE_BITS == 64
  asm("ld.global.nc.L1::no_allocate.f64 %0, [%1];" : "=d"(value) : "l"(from));
#else
  asm("ld.global.nc.L1::no_allocate.f32 %0, [%1];" : "=f"(value) : "l"(from));
#endif
  return value;
}
#else
#define streamed_int(from) *(from)
#define streamed_real(from) *(from)
#endif

// A work-group takes one tile for WIDTH dense columns. Its neighbours take the same tile.
KERNEL sparse(SLICE, global const int *restrict starts, global const int *restrict plan,
              OUTPUT(carries), OUTPUT(y), long entries, long y_columns,
              global const int *restrict columns, global const real *restrict values, INPUT(x)) {
  const uint across = WIDTH == 1 ? 1 : divide_up(y_columns, WIDTH);
  const uint tile = (uint)GROUP_ID / across;
  const long first_column = (uint)GROUP_ID % across * WIDTH;
  const int first_row = plan[tile];
  const uint n_rows = plan[tile + 1] - first_row;
  const int first = (long)tile * PATH - first_row;
  const int count = min((long)PATH - n_rows, entries - first);
  const uint id = get_local_id(0);
  starts += first_row;
  columns += first;
  values += first;
  global const real *factors[WIDTH];
  UNROLLED(w, WIDTH) factors[w] = &AT(x, 0, min(first_column + w, y_columns - 1));
#if !CPU
  local real products[WIDTH][SLOT(PATH)];
  int own_columns[OWN];
  real own_values[OWN];
  real own_factors[OWN][WIDTH];
  UNROLLED(l, OWN) {
    own_columns[l] =
        id + l * GROUP_ITEMS < count ? streamed_int(columns + id + l * GROUP_ITEMS) : -1;
    own_values[l] = id + l * GROUP_ITEMS < count ? streamed_real(values + id + l * GROUP_ITEMS) : 0;
  }
  UNROLLED(l, OWN) {
    UNROLLED(w, WIDTH)
    own_factors[l][w] = own_columns[l] >= 0 ? factors[w][own_columns[l] * x_at.y] : 0;
  }
  UNROLLED(l, OWN) {
    UNROLLED(w, WIDTH) products[w][SLOT(id + l * GROUP_ITEMS)] = own_values[l] * own_factors[l][w];
  }
  SYNC();
  if (id < WIDTH * PATH / RUN) {
    local real *run = &products[id / (PATH / RUN)][id % (PATH / RUN) * (RUN + 1)];
    real total = 0;
    UNROLLED(i, RUN) total += run[i];
    run[RUN] = total;
  }
  SYNC();
#endif
  for (uint r = id; r <= n_rows; r += GROUP_ITEMS) {
    uint at = max(starts[r] - first, 0);
    const uint end = r < n_rows ? starts[r + 1] - first : count;
    sum_t totals[WIDTH] = {0};
#pragma nounroll
    while (at < end) {
#if CPU
      UNROLLED(w, WIDTH) totals[w] += values[at] * factors[w][columns[at] * x_at.y];
      at++;
#else
      const bool is_whole_run = at % RUN == 0 && at + RUN <= end;
      UNROLLED(w, WIDTH) totals[w] += products[w][SLOT(at) + (is_whole_run ? RUN : 0)];
      at += is_whole_run ? RUN : 1;
#endif
    }
    global real *target =
        r < n_rows ? &AT(y, first_row + (long)r, first_column) : &AT(carries, tile, first_column);
    const long step = r < n_rows ? y_at.z : carries_at.z;
    UNROLLED(w, WIDTH) {
      if (first_column + w < y_columns) {
        target[w * step] = totals[w];
      }
    }
  }
}
#endif
