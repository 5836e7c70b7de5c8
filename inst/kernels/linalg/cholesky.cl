// One work-group factors the upper triangle of at most SIDE times OWN `rows`, with `done` before
// them. Its items stand in a square, and each holds every SIDE-th row and column in registers.
// `status` gets the order of the first minor that is not positive.
#include "matrix.h"

#define EACH_UPPER(i, j) EACH(i, OWN) EACH(j, OWN) if (i <= j)

KERNEL cholesky(SLICE, OUTPUT(a), global int *status, long rows, long done) {
  local real lines[2][SIDE * OWN];
  local real pivots[SIDE * OWN];
  const int row = get_local_id(0) % SIDE;
  const int column = get_local_id(0) / SIDE;
#define IS_INSIDE(i, j) (row + SIDE * i <= column + SIDE * j && column + SIDE * j < rows)
  real own[OWN][OWN];
  EACH_UPPER(i, j) own[i][j] = IS_INSIDE(i, j) ? AT(a, row + SIDE * i, column + SIDE * j) : 0;
  int minor = 0;
  // Rows are divided by their roots at the end, so a step needs one barrier.
  EACH(block, OWN) {
    _Pragma("nounroll") for (int k = block * SIDE; k < min(block * SIDE + SIDE, (int)rows); k++) {
      local real *line = lines[k % 2];
      EACH(j, OWN) {
        if (j >= block && row == k % SIDE) {
          line[column + SIDE * j] = own[block][j];
        }
      }
      SYNC();
      const real pivot = line[k];
      const divisor_t divisor = divisor_of(pivot);
      minor = minor > 0 || pivot > 0 ? minor : k + 1;
      if (get_local_id(0) == 0) {
        pivots[k] = pivot;
      }
      EACH(i, OWN) {
        if (i > block || (i == block && row > k % SIDE)) {
          const real factor = quotient(line[row + SIDE * i], divisor);
          EACH(j, OWN) {
            if (j >= i) {
              own[i][j] = fma(-factor, line[column + SIDE * j], own[i][j]);
            }
          }
        }
      }
    }
  }
  SYNC();
  if (get_local_id(0) == 0 && minor > 0 && *status == 0) {
    *status = done + minor;
  }
  EACH(i, OWN) {
    const real root = row + SIDE * i < rows ? sqrt(pivots[row + SIDE * i]) : 1;
    const divisor_t divisor = divisor_of(root);
    EACH(j, OWN) {
      if (i <= j && IS_INSIDE(i, j)) {
        AT(a, row + SIDE * i, column + SIDE * j) =
            i == j && row == column ? root : quotient(own[i][j], divisor);
      }
    }
  }
}
