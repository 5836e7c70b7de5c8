// Solves t x = b in place, for a lower triangle of at most LEAF rows. A work-item takes whole
// columns. `size` is the rows and columns of b, the columns for a work-group, and whether the
// diagonal is taken as ones. With steps below zero, this serves an upper triangle.
#include "matrix.h"

KERNEL substitute(SLICE, global const real *t, long4 t_at, OUTPUT(b), long4 size) {
  local real triangle[LEAF][LEAF];
  EACH(p, LEAF * LEAF / GROUP_ITEMS) {
    const int at = get_local_id(0) + p * GROUP_ITEMS;
    const int i = at % LEAF;
    const int k = at / LEAF;
    triangle[k][i] = i < size.x && i >= k + size.w ? AT(t, i, k) : i == k;
  }
  SYNC();
  EACH_OWN(j, size.z, size.y) {
    real x[LEAF];
    EACH(i, LEAF) x[i] = i < size.x ? AT(b, i, j) : 0;
    EACH(k, LEAF) {
      if (!size.w) {
        x[k] /= triangle[k][k];
      }
      EACH(i, LEAF) {
        if (i > k) {
          x[i] = fma(-triangle[k][i], x[k], x[i]);
        }
      }
    }
    EACH(i, LEAF) {
      if (i < size.x) {
        AT(b, i, j) = x[i];
      }
    }
  }
}
