// The cross product of two tall matrices that are fused operands, with `depth` rows and at most
// SIDE columns. A work-group takes `chunk` rows, a slab at a time, and leaves its own `rows` by
// `columns` part of the sum. With a CAPABILITY it uses NVIDIA's tensor cores.
#include "matrix.h"

#define GRAM_PARAMETERS \
  global value_t *restrict parts, position_t depth, position_t chunk, position_t length, \
      position_t rows, position_t columns

#if CPU
#define SLAB 32
#if WIDE_TOTALS
typedef double8 sum8;
#else
typedef float8 sum8;
#endif

KERNEL gram(SLICE, FUSED_PARAMETERS GRAM_PARAMETERS) {
  sum_t a[SLAB][SIDE] = {0};
  sum_t b[SLAB][SIDE] = {0};
  sum_t totals[SIDE][SIDE] = {0};
  const position_t end = min((position_t)(GROUP_ID + 1) * chunk, depth);
  for (position_t base = GROUP_ID * chunk; base < end; base += SLAB) {
    const int count = min((position_t)SLAB, end - base);
    for (int j = 0; j < max(rows, columns); j++) {
      for (int k = 0; k < count; k += LANES) {
        real x[LANES];
        real y[LANES];
        evaluate(FUSED_ARGUMENTS base + k + j * depth, 1, length, x, y);
        EACH_LANE a[k + l][j] = x[l];
        EACH_LANE b[k + l][j] = y[l];
      }
    }
    for (int j = 0; j < columns; j += 4) {
      for (int i = 0; i < rows; i += 8) {
        sum8 own[4];
        UNROLLED(q, 4) own[q] = vload8(0, totals[j + q] + i);
        for (int k = 0; k < count; k++) {
          UNROLLED(q, 4) own[q] = fma(vload8(0, a[k] + i), (sum8)b[k][j + q], own[q]);
        }
        UNROLLED(q, 4) vstore8(own[q], 0, totals[j + q] + i);
      }
    }
  }
  for (int j = 0; j < columns; j++) {
    for (int i = 0; i < rows; i++) {
      parts[(GROUP_ID * columns + j) * rows + i] = totals[j][i];
    }
  }
}

#else
// There are 16 by 16 work-items, and LANES is SIDE / 16. The padding keeps a column's neighbours in
// other banks.
#define HALVES (CAPABILITY && SIDE <= 64 ? 2 : 1)
#define SLAB (16 * HALVES)
#define PITCH (SLAB + (CAPABILITY ? 4 : 1))
#if CAPABILITY
#define CHUNK 1
#include "ptx.h"
// Each of the eight warps has one or two strips of eight columns.
#define STRIPS ((SIDE + 63) / 64)
#endif

#define WRITE(i, j, total) \
  if ((i) < rows && (j) < columns) { \
    parts[(GROUP_ID * columns + (j)) * rows + (i)] = total; \
  }

KERNEL gram(SLICE, FUSED_PARAMETERS GRAM_PARAMETERS) {
  local real a[SIDE][PITCH];
  local real b[SIDE][PITCH];
  const uint item = get_local_id(0);
  const uint low = item % 16;
  const uint high = item / 16;
#if CAPABILITY
  const uint g = item % 32 / 4;
  const uint t = item % 4;
  const uint strip = item / 32 * 8;
  double totals[STRIPS][LANES][4] = {0};
#else
  real totals[LANES][LANES] = {0};
#endif
  const position_t end = min((position_t)(GROUP_ID + 1) * chunk, depth);
  real x[HALVES][LANES];
  real y[HALVES][LANES];
  // Each round loads its slab while it multiplies the one before.
  for (position_t base = GROUP_ID * chunk; base < end + SLAB; base += SLAB) {
    if (base < end) {
      UNROLLED(h, HALVES) {
        evaluate(FUSED_ARGUMENTS base + 16 * h + low + high * depth, 16 * depth, length, x[h],
                 y[h]);
      }
    }
    if (base > GROUP_ID * chunk) {
#if CAPABILITY
      UNROLLED(q, SLAB / 4) {
        UNROLLED(j, STRIPS) {
          if (strip + 64 * j < columns) {
            const double own = b[strip + 64 * j + g][4 * q + t];
            UNROLLED(i, LANES) {
              const double upper = a[16 * i + g][4 * q + t];
              const double lower = a[16 * i + 8 + g][4 * q + t];
              MULTIPLY(totals[j][i], upper, lower, own);
            }
          }
        }
      }
#else
      for (int k = 0; k < SLAB; k++) {
        UNROLLED(j, LANES) {
          UNROLLED(i, LANES)
          totals[j][i] = fma(a[low + 16 * i][k], b[high + 16 * j][k], totals[j][i]);
        }
      }
#endif
    }
    SYNC();
    UNROLLED(h, HALVES) {
      const uint k = 16 * h + low;
      EACH_LANE a[high + 16 * l][k] = base + k < end ? x[h][l] : 0;
      EACH_LANE b[high + 16 * l][k] = base + k < end ? y[h][l] : 0;
    }
    SYNC();
  }
#if CAPABILITY
  UNROLLED(j, STRIPS){UNROLLED(e, 4 * LANES) WRITE(e / 2 * 8 + g, strip + 64 * j + 2 * t + e % 2,
                                                   totals[j][e / 4][e % 4])}
#else
  UNROLLED(j, LANES) {
    UNROLLED(i, LANES) WRITE(low + 16 * i, high + 16 * j, totals[j][i])
  }
#endif
}
#endif
