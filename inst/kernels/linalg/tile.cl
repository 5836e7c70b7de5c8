// Products and distances on any GPU. A work-group makes a tile of the result from slabs of its
// operands in local memory, and loads the next slabs while it works on those. Each work-item holds
// OWN by OWN totals, in squares of four. A_DEEP and B_DEEP say that an operand's
// neighbouring elements run along the depth.
#include "product.h"

#define COLUMN_ITEMS (GROUP_ITEMS / ROW_ITEMS)
#define ROWS (ROW_ITEMS * OWN)
#define COLUMNS (COLUMN_ITEMS * OWN)
#define SLAB 8
#define LOADS(extent) ((extent)*SLAB / GROUP_ITEMS)

// Where a work-item's load `p` is in a slab.
#define SLAB_ROW(deep, extent, p) \
  (deep ? id / SLAB + (p) * (GROUP_ITEMS / SLAB) : id % (extent) + (p)*GROUP_ITEMS % (extent))
#define SLAB_DEPTH(deep, extent, p) (deep ? id % SLAB : id / (extent) + (p)*GROUP_ITEMS / (extent))
#define SLAB_STEP(m, deep, extent, p) \
  (deep ? (p) * (GROUP_ITEMS / SLAB) * m##_at.y \
        : (p)*GROUP_ITEMS % (extent) + (p)*GROUP_ITEMS / (extent)*m##_at.z)

#define FETCH(m, deep, extent) \
  UNROLLED(p, LOADS(extent)) { \
    const bool is_inside = \
        SLAB_ROW(deep, extent, p) < m##_rows && SLAB_DEPTH(deep, extent, p) < left; \
    m##_next[p] = is_inside ? m[SLAB_STEP(m, deep, extent, p)] : 0; \
  } \
  m += deep ? SLAB : SLAB * m##_at.z;

#define PUT(m, deep, extent) \
  UNROLLED(p, LOADS(extent)) { \
    ((local real *)m##_slabs[side][SLAB_DEPTH(deep, extent, p)])[SLAB_ROW(deep, extent, p)] = \
        m##_next[p]; \
  }

KERNEL tile(SLICE, PRODUCT_PARAMETERS) {
  // The padding spreads a deep operand's stores over the banks.
  local real4 a_slabs[2][SLAB][ROWS / 4 + 1];
  local real4 b_slabs[2][SLAB][COLUMNS / 4 + 1];
  const tile_t tile = FIND_TILE(ROWS, COLUMNS);
  if (!is_needed(tile, ROWS, COLUMNS, part)) {
    return;
  }
  TAKE_LAYER(tile);
  const int id = get_local_id(0);
  // Each 32 neighbours take a patch of 8 by 4, which reads the least of local memory.
  const int down = ROW_ITEMS == 16 ? id % 8 + id / 32 % 2 * 8 : id % ROW_ITEMS;
  const int across = ROW_ITEMS == 16 ? id / 8 % 4 + id / 64 * 4 : id / ROW_ITEMS;
  const int a_rows = min(c_rows - tile.row, (long)ROWS);
  const int b_rows = min(c_columns - tile.column, (long)COLUMNS);
  a = &AT(a, tile.row + SLAB_ROW(A_DEEP, ROWS, 0), tile.begin + SLAB_DEPTH(A_DEEP, ROWS, 0));
  b = &AT(b, tile.column + SLAB_ROW(B_DEEP, COLUMNS, 0),
          tile.begin + SLAB_DEPTH(B_DEEP, COLUMNS, 0));
  real a_next[LOADS(ROWS)];
  real b_next[LOADS(COLUMNS)];
  real totals[OWN][OWN] = {0};
  real n_missing[OWN][OWN] = {0};
  real peaks[OWN][OWN] = {0};
  int left = tile.end - tile.begin;
  FETCH(a, A_DEEP, ROWS)
  FETCH(b, B_DEEP, COLUMNS)
  for (int side = 0; left > 0; side ^= 1) {
    PUT(a, A_DEEP, ROWS)
    PUT(b, B_DEEP, COLUMNS)
    SYNC();
    left -= SLAB;
    FETCH(a, A_DEEP, ROWS)
    FETCH(b, B_DEEP, COLUMNS)
#if MINKOWSKI
#pragma nounroll
#else
#pragma unroll
#endif
    for (int k = 0; k < SLAB; k++) {
      real x[OWN];
      real y[OWN];
      UNROLLED(i, OWN / 4) vstore4(a_slabs[side][k][down + i * ROW_ITEMS], i, x);
      UNROLLED(j, OWN / 4) vstore4(b_slabs[side][k][across + j * COLUMN_ITEMS], j, y);
      UNROLLED(j, OWN) {
        UNROLLED(i, OWN) COMBINE(real, totals[j][i], n_missing[j][i], peaks[j][i], x[i], y[j]);
      }
    }
  }
  c += tile.split * c_at.w;
  UNROLLED(j, OWN) {
    UNROLLED(i, OWN) {
      const long row = tile.row + 4 * (down + i / 4 * ROW_ITEMS) + i % 4;
      const long column = tile.column + 4 * (across + j / 4 * COLUMN_ITEMS) + j % 4;
      STORE(row, column, totals[j][i], n_missing[j][i], peaks[j][i])
    }
  }
}
