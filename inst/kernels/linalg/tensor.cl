// Products on NVIDIA's FP64 tensor cores. Each of eight warps holds 64 by 32 totals of a tile, as
// doubles. Slabs of the operands arrive in a ring of STAGES, in copies of CHUNK elements that take
// no registers. The loop takes ROUNDS slabs at a time: 1, or all of the ring. A_DEEP and B_DEEP are
// as in tile.cl.
#include "product.h"
#include "ptx.h"

#define SIDE 128
#define STAGE (2 * SLAB * SIDE)

// Both layouts let a warp read four depths of eight rows without a conflict between banks. They
// have no padding, since the ring takes all 48 KB of local memory.
#define TWIST (VALUE_BITS == 64 ? 4 : 8)
#define PLACE(deep, row, k) \
  (deep ? (k) / 4 * 4 * SIDE + 4 * ((row) ^ (k) / 4 % 4 * 2) + (k) % 4 \
        : (k)*SIDE + ((row) ^ (k) % 4 * TWIST))

// A slab is copied in runs of neighbouring elements: `line` is which run, and `along` is where.
#define RUN(deep) ((deep ? SLAB : SIDE) / CHUNK)
#define FETCH(m, deep, slab) \
  UNROLLED(p, SLAB *SIDE / CHUNK / GROUP_ITEMS) { \
    const int lines = p * (GROUP_ITEMS / RUN(deep)); \
    const int line = id / RUN(deep) + lines; \
    const int along = id % RUN(deep) * CHUNK; \
    const int row = deep ? line : along; \
    const int k = deep ? along : line; \
    start_copy(slab + PLACE(deep, row, k), m + lines * (deep ? m##_at.y : m##_at.z), \
               row < m##_rows && k < unfetched); \
  } \
  m += deep ? SLAB : SLAB * m##_at.z;

#define FIRST(m, deep, row) \
  &AT(m, row + (deep ? id / RUN(deep) : id % RUN(deep) * CHUNK), \
      tile.begin + (deep ? id % RUN(deep) * CHUNK : id / RUN(deep)))

#define FETCH_STAGE(s) \
  FETCH(a, A_DEEP, ring + s * STAGE) \
  FETCH(b, B_DEEP, ring + s * STAGE + SLAB * SIDE) \
  unfetched -= SLAB; \
  END_BATCH();

// Eights of rows that are a PERIOD apart are that far apart in the layout too, which saves
// registers.
#define PERIOD(deep) (deep ? 1 : TWIST / 2)
#define ELEMENT(deep, first, i, q) \
  (PLACE(deep, 8 * (i % PERIOD(deep)) + g, 4 * (deep ? (q) : 0) + t) + (deep ? 0 : 4 * (q)*SIDE) + \
   (first + i / PERIOD(deep) * PERIOD(deep) * 8) * (deep ? 4 : 1))

// Without `volatile`, the compiler may put these loads off until the round that uses them.
#define READ(s, q) \
  { \
    volatile local real *stage = ring + s * STAGE; \
    UNROLLED(i, 8) next_x[i] = stage[ELEMENT(A_DEEP, first_row, i, q)]; \
    UNROLLED(j, 4) next_y[j] = stage[SLAB * SIDE + ELEMENT(B_DEEP, first_column, j, q)]; \
  }

KERNEL tensor(SLICE, PRODUCT_PARAMETERS) {
  local real ring[STAGES * STAGE] __attribute__((aligned(16)));
  const tile_t tile = FIND_TILE(SIDE, SIDE);
  if (!is_needed(tile, SIDE, SIDE, part)) {
    return;
  }
  TAKE_LAYER(tile);
  const uint id = get_local_id(0);
  const uint g = id % 32 / 4;
  const uint t = id % 4;
  const uint first_row = id / 32 % 2 * 64;
  const uint first_column = id / 64 * 32;
  const int a_rows = min(c_rows - tile.row, (long)SIDE);
  const int b_rows = min(c_columns - tile.column, (long)SIDE);
  a = FIRST(a, A_DEEP, tile.row);
  b = FIRST(b, B_DEEP, tile.column);
  int unfetched = tile.end - tile.begin;
  UNROLLED(s, STAGES) {
    FETCH_STAGE(s)
  }
  // What the result is added to is on its way meanwhile, in lines of 128 bytes.
  for (int line = id; beta != 0 && line < SIDE * VALUE_BITS / 8; line += GROUP_ITEMS) {
    const int row = line % (VALUE_BITS / 8) * (1024 / VALUE_BITS);
    const int column = line / (VALUE_BITS / 8);
    if (row < a_rows && column < b_rows) {
      PREFETCH(&AT(c, tile.row + row, tile.column + column));
    }
  }
  double totals[4][4][4] = {0};
  real next_x[8];
  real next_y[4];
  AWAIT_ALL_BUT(STAGES - 1);
  SYNC();
  int s = 0;
  READ(s, 0)
  do {
    UNROLLED(step, ROUNDS * SLAB / 4) {
      const int q = step % (SLAB / 4);
      s = ROUNDS == STAGES ? step / (SLAB / 4) : s;
      double x[8];
      double y[4];
      UNROLLED(i, 8) x[i] = next_x[i];
      UNROLLED(j, 4) y[j] = next_y[j];
      // The last of this stage is in registers, so it can be filled again while that is multiplied.
      if (q == SLAB / 4 - 1) {
        AWAIT_ALL_BUT(STAGES - 2);
        SYNC();
        FETCH_STAGE(s)
        s = s == STAGES - 1 ? 0 : s + 1;
      }
      READ(s, (q + 1) % (SLAB / 4))
      UNROLLED(j, 4) {
        UNROLLED(i, 4) MULTIPLY(totals[j][i], x[2 * i], x[2 * i + 1], y[j]);
      }
    }
  } while (unfetched > -STAGES * SLAB);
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
          old[e] = is_inside && beta != 0 ? *element : 0;
        } else if (is_inside) {
          *element = fma((double)alpha, totals[j][e / 4][e % 4], (double)beta * old[e]);
        }
      }
    }
  }
}
