// Does as substitute.cl, on a CPU. A work-item takes `chunk` columns, WIDTH at a time as the lanes
// of vectors. Lanes past the end repeat the last column.
#include "matrix.h"

#define WIDTH 8

KERNEL substitute_lanes(SLICE, OVERLAPPING_INPUT(t), OUTPUT(b), long rows, long columns, long chunk,
                        long is_unit) {
  real panel[LEAF][LEAF];
  divisor_t diagonal[LEAF];
  for (int i = 0; i < rows; i++) {
    for (int k = 0; k < i; k++) {
      panel[i][k] = -AT(t, i, k);
    }
    diagonal[i] = divisor_of(is_unit ? 1 : AT(t, i, i));
  }
  const long end = min((long)((GROUP_ID + 1) * chunk), columns);
  for (long j = GROUP_ID * chunk; j < end; j += WIDTH) {
    real solved[LEAF][WIDTH];
    long places[WIDTH];
    UNROLLED(l, WIDTH) places[l] = &AT(b, 0, min(j + l, end - 1)) - &AT(b, 0, 0);
    for (int i = 0; i < rows; i++) {
      global real *const row = &AT(b, i, 0);
      real x[WIDTH];
      UNROLLED(l, WIDTH) x[l] = row[places[l]];
      for (int k = 0; k < i; k++) {
        UNROLLED(l, WIDTH) x[l] = fma(panel[i][k], solved[k][l], x[l]);
      }
      UNROLLED(l, WIDTH) solved[i][l] = quotient(x[l], diagonal[i]);
      UNROLLED(l, WIDTH) row[places[l]] = solved[i][l];
    }
  }
}
