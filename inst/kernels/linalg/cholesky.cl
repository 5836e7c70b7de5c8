// One work-group factors the upper triangle of at most LEAF `rows`, with `done` before them.
// `status` gets the order of the first minor that is not positive.
#include "matrix.h"

KERNEL cholesky(SLICE, OUTPUT(a), global int *status, long rows, long done) {
  local real own[LEAF][LEAF + 1];
  const int count = rows;
#define EACH_UPPER(i, j) \
  for (int at = get_local_id(0), i, j; i = at % LEAF, j = at / LEAF, j < count; at += GROUP_ITEMS) \
    if (i <= j)
  EACH_UPPER(i, j) own[j][i] = AT(a, i, j);
  // Rows are divided by their roots at the end, so a step needs one barrier.
  for (int k = 0; k < count; k++) {
    SYNC();
    const real pivot = own[k][k];
    if (get_local_id(0) == 0 && !(pivot > 0) && *status == 0) {
      *status = done + k + 1;
    }
    EACH_UPPER(i, j) {
      if (i > k) {
        own[j][i] = fma(-own[i][k] / pivot, own[j][k], own[j][i]);
      }
    }
  }
  SYNC();
  EACH_UPPER(i, j) AT(a, i, j) = i == j ? sqrt(own[i][i]) : own[j][i] / sqrt(own[i][i]);
}
