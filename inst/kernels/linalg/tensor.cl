// Products on NVIDIA's FP64 tensor cores. Each warp holds 64 by 32 totals of a tile, as doubles.
// Slabs of the operands arrive in a ring of STAGES, in copies of CHUNK elements that take no
// registers. A_DEEP and B_DEEP are as in tile.cl.
#include "product.h"
#include "ptx.h"

#define ROWS 128
#define COLUMNS (GROUP_ITEMS / 2)
#define STAGE (SLAB * (ROWS + COLUMNS))

// Both layouts let a warp read four depths of eight rows without a conflict between banks.
#define TWIST (VALUE_BITS == 64 ? 4 : 8)
#define PLACE(deep, extent, row, k) \
  (deep ? (k) / 4 * 4 * (extent) + 4 * ((row) ^ (k) / 4 % 4 * 2) + (k) % 4 \
        : (k) * (extent) + ((row) ^ (k) % 4 * TWIST))

// A slab is copied in runs of neighbouring elements: `line` is which run, and `along` is where.
#define RUN(deep, extent) ((deep ? SLAB : (extent)) / CHUNK)
#define FETCH(m, deep, extent, slab) \
  UNROLLED(p, SLAB *(extent) / CHUNK / GROUP_ITEMS) { \
    const int lines = p * (GROUP_ITEMS / RUN(deep, extent)); \
    const int line = id / RUN(deep, extent) + lines; \
    const int along = id % RUN(deep, extent) * CHUNK; \
    const int row = deep ? line : along; \
    const int k = deep ? along : line; \
    start_copy(slab + PLACE(deep, extent, row, k), m + lines * (deep ? m##_at.y : m##_at.z), \
               row < m##_rows && k < unfetched); \
  } \
  m += deep ? SLAB : SLAB * m##_at.z;

#define FIRST(m, deep, extent, row) \
  &AT(m, row + (deep ? id / RUN(deep, extent) : id % RUN(deep, extent) * CHUNK), \
      tile.begin + (deep ? id % RUN(deep, extent) * CHUNK : id / RUN(deep, extent)))

#define FETCH_STAGE(stage) \
  FETCH(a, A_DEEP, ROWS, stage) \
  FETCH(b, B_DEEP, COLUMNS, stage + SLAB * ROWS) \
  unfetched -= SLAB; \
  END_BATCH();

// Rows that are 32 apart are that far apart in either layout, which saves registers.
#define READ(q) \
  UNROLLED(i, 8) { \
    next_x[i] = stage[PLACE(A_DEEP, ROWS, 8 * (i % 4) + g, 4 * (q) + t) + \
                      (first_row + i / 4 * 32) * (A_DEEP ? 4 : 1)]; \
  } \
  UNROLLED(j, 4) { \
    next_y[j] = stage[SLAB * ROWS + PLACE(B_DEEP, COLUMNS, 8 * j + g, 4 * (q) + t) + \
                      first_column * (B_DEEP ? 4 : 1)]; \
  }

PRODUCT(tensor) {
  local real ring[STAGES * STAGE] __attribute__((aligned(16)));
  const tile_t tile = find_tile(get_group_id(0), size, ROWS, COLUMNS);
  if (!is_needed(tile, ROWS, COLUMNS, part)) {
    return;
  }
  const uint id = get_local_id(0);
  const uint g = id % 32 / 4;
  const uint t = id % 4;
  const uint first_row = id / 32 % 2 * 64;
  const uint first_column = id / 64 * 32;
  const int a_rows = min(size.x - tile.row, (long)ROWS);
  const int b_rows = min(size.y - tile.column, (long)COLUMNS);
  a = FIRST(a, A_DEEP, ROWS, tile.row);
  b = FIRST(b, B_DEEP, COLUMNS, tile.column);
  int unfetched = tile.end - tile.begin;
  UNROLLED(s, STAGES) {
    FETCH_STAGE(ring + s * STAGE)
  }
  double totals[4][4][4] = {0};
  real next_x[8];
  real next_y[4];
  local real *stage = ring;
  AWAIT_ALL_BUT(STAGES - 1);
  SYNC();
  READ(0)
  while (unfetched > -STAGES * SLAB) {
    UNROLLED(q, SLAB / 4) {
      double x[8];
      double y[4];
      UNROLLED(i, 8) x[i] = next_x[i];
      UNROLLED(j, 4) y[j] = next_y[j];
      // The last of this stage is in registers, so it can be filled again while that is multiplied.
      if (q == SLAB / 4 - 1) {
        AWAIT_ALL_BUT(STAGES - 2);
        SYNC();
        FETCH_STAGE(stage)
        stage = stage == ring + (STAGES - 1) * STAGE ? ring : stage + STAGE;
      }
      READ((q + 1) % (SLAB / 4))
      UNROLLED(j, 4) {
        UNROLLED(i, 4) MULTIPLY(totals[j][i], x[2 * i], x[2 * i + 1], y[j]);
      }
    }
  }
  AWAIT_ALL_BUT(0);
  c += tile.split * c_at.w;
  c = &AT(c, tile.row + first_row + g, tile.column + first_column + 2 * t);
  UNROLLED(j, 4) {
    // All loads go before the stores, which the compiler must take to overlap them.
    real old[16];
    UNROLLED(pass, 2) {
      UNROLLED(e, 16) {
        const int row = e / 2 * 8;
        const int column = 8 * j + e % 2;
        const bool is_inside =
            first_row + g + row < a_rows && first_column + 2 * t + column < b_rows;
        global real *element = c + row + column * c_at.z;
        if (pass == 0) {
          old[e] = is_inside && scale.y != 0 ? *element : 0;
        } else if (is_inside) {
          *element = fma((double)scale.x, totals[j][e / 4][e % 4], (double)scale.y * old[e]);
        }
      }
    }
  }
}
