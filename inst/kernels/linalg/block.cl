// Products and distances on a CPU. A work-item makes a square of the result. It packs slabs of the
// operands into strips that fit its cache, and works on a vector of rows by four columns at a time.
#include "product.h"

#if VALUE_BITS == 64
#define STRIP 8
#else
#define STRIP 16
#endif
#define SLAB 128
// Whether a slab's total goes on from the last one's, and is not added to it.
#define RUNS_ON (MAXIMUM || SCALED)
typedef JOIN(value_t, STRIP) strip_t;

static inline void pack(real *to, global const real *from, long4 at, int rows, int depth,
                        int width) {
  for (int first = 0; first < rows; first += width) {
    for (int k = 0; k < depth; k++) {
      for (int i = 0; i < width; i++) {
        to[first * SLAB + k * width + i] =
            first + i < rows ? from[(first + i) * at.y + k * at.z] : 0;
      }
    }
  }
}

KERNEL block(SLICE, PRODUCT_PARAMETERS) {
  const tile_t tile = FIND_TILE(SIDE, SIDE);
  if (!is_needed(tile, SIDE, SIDE, part)) {
    return;
  }
  TAKE_LAYER(tile);
  const int rows = min(c_rows - tile.row, (long)SIDE);
  const int columns = min(c_columns - tile.column, (long)SIDE);
  strip_t a_strips[SIDE / STRIP][SLAB];
  real b_strips[SIDE / 4][SLAB][4];
  strip_t totals[SIDE][SIDE / STRIP] = {0};
  strip_t n_missing[SIDE][SIDE / STRIP] = {0};
#if SCALED
  strip_t peaks[SIDE][SIDE / STRIP] = {0};
#else
// They are not used, and would only take time to clear.
#define peaks totals
#endif
  for (long first = tile.begin; first < tile.end; first += SLAB) {
    const int depth = min(tile.end - first, (long)SLAB);
    pack((real *)a_strips, &AT(a, tile.row, first), a_at, rows, depth, STRIP);
    pack((real *)b_strips, &AT(b, tile.column, first), b_at, columns, depth, 4);
    for (int i = 0; i * STRIP < rows; i++) {
      for (int j = 0; j < columns; j += 4) {
        strip_t own[4];
        strip_t own_missing[4];
        UNROLLED(w, 4) own[w] = RUNS_ON ? totals[j + w][i] : 0;
        UNROLLED(w, 4) own_missing[w] = 0;
        for (int k = 0; k < depth; k++) {
          UNROLLED(w, 4) {
            const strip_t y = b_strips[j / 4][k][w];
            COMBINE(strip_t, own[w], own_missing[w], peaks[j + w][i], a_strips[i][k], y);
          }
        }
        UNROLLED(w, 4) {
          totals[j + w][i] = RUNS_ON ? own[w] : totals[j + w][i] + own[w];
          n_missing[j + w][i] += own_missing[w];
        }
      }
    }
  }
  c += tile.split * c_at.w;
  for (int j = 0; j < columns; j++) {
    for (int i = 0; i < rows; i++) {
      STORE(tile.row + i, tile.column + j, ((real *)totals[j])[i], ((real *)n_missing[j])[i],
            ((real *)peaks[j])[i])
    }
  }
}
