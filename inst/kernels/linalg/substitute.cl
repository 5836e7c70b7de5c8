// Solves t x = b in place, for a lower triangle of at most LEAF rows. A work-item takes whole
// columns, and a work-group `chunk` of them. With `is_unit` the diagonal is taken as ones. With
// steps below zero, this serves an upper triangle.
#include "matrix.h"

KERNEL substitute(SLICE, OVERLAPPING_INPUT(t), OUTPUT(b), long rows, long columns, long chunk,
                  long is_unit) {
  local real triangle[LEAF][LEAF];
  EACH(p, LEAF * LEAF / GROUP_ITEMS) {
    const int at = get_local_id(0) + p * GROUP_ITEMS;
    const int i = at % LEAF;
    const int k = at / LEAF;
    triangle[k][i] = i < rows && i >= k + is_unit ? AT(t, i, k) : i == k;
  }
  SYNC();
  EACH_OWN(j, chunk, columns) {
    real x[LEAF];
    EACH(i, LEAF) x[i] = i < rows ? AT(b, i, j) : 0;
    EACH(k, LEAF) {
      if (!is_unit) {
        x[k] /= triangle[k][k];
      }
      EACH(i, LEAF) {
        if (i > k) {
          x[i] = fma(-triangle[k][i], x[k], x[i]);
        }
      }
    }
    EACH(i, LEAF) {
      if (i < rows) {
        AT(b, i, j) = x[i];
      }
    }
  }
}
