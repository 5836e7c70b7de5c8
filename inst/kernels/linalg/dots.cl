// A product with few columns, whose first operand runs along the depth. A TEAM of work-items shares
// the depth of OWN_ROWS by WIDTH results.
#include "product.h"

KERNEL dots(SLICE, PRODUCT_PARAMETERS) {
  const long down = divide_up(c_rows, OWN_ROWS);
  const long across = divide_up(c_columns, WIDTH);
  const long team = GLOBAL_ID / TEAM;
  const int lane = get_local_id(0) % TEAM;
  const long column = team % across * WIDTH;
  const long row = team / across % down * OWN_ROWS;
  const long split = team / across / down;
  const long begin = split * split_depth;
  // A team past the last has no depth.
  const int depth = min(split_depth, full_depth - begin);
  global const real *a_rows[OWN_ROWS];
  global const real *b_rows[WIDTH];
  UNROLLED(i, OWN_ROWS) a_rows[i] = &AT(a, min(row + i, c_rows - 1), begin);
  UNROLLED(j, WIDTH) b_rows[j] = &AT(b, min(column + j, c_columns - 1), begin);
  sum_t totals[WIDTH][OWN_ROWS] = {0};
#if !CPU
#pragma unroll 4
#endif
  for (int k = lane; k < depth; k += TEAM) {
    UNROLLED(j, WIDTH) {
      const sum_t y = b_rows[j][k * b_at.z];
      UNROLLED(i, OWN_ROWS) totals[j][i] = fma((sum_t)a_rows[i][k], y, totals[j][i]);
    }
  }
  c += split * c_at.w;
#if CPU
  EACH(j, WIDTH){EACH(i, OWN_ROWS) STORE(row + i, column + j, totals[j][i], 0, 0)}
#else
  local real shares[GROUP_ITEMS / TEAM][OWN_ROWS][TEAM + 1];
  // Intel's CPU compiler drops the shift from `(int)(get_local_id(0) / TEAM)`.
  const uint own = (uint)get_local_id(0) / TEAM;
  UNROLLED(j, WIDTH) {
    UNROLLED(i, OWN_ROWS) shares[own][i][lane] = totals[j][i];
    SYNC();
    if (lane < OWN_ROWS && depth > 0) {
      real total = 0;
      for (int l = 0; l < TEAM; l++) {
        total += shares[own][lane][l];
      }
      STORE(row + lane, column + j, total, 0, 0)
    }
    SYNC();
  }
#endif
}
