// c = alpha (the sum of `layers` matrices a) + beta c. This copies, scales, transposes, and adds up
// partial products. With `zeroes_lower` all below the diagonal becomes 0. With `only_lower` only
// that is written, so that `a` may be the transpose of `c`.
#include "matrix.h"

#define BATCH 16

KERNEL axpby(SLICE, OVERLAPPING_INPUT(a), OUTPUT(c), long rows, long columns, long layers,
             long group_rows, long group_columns, real alpha, real beta, long zeroes_lower,
             long only_lower) {
  const int height = group_rows;
  const long down = divide_up(rows, height);
  const long first_row = GROUP_ID % down * height;
  const long first_column = GROUP_ID / down * group_columns;
  for (int at = get_local_id(0); at < height * group_columns; at += GROUP_ITEMS) {
    const long i = first_row + (at & (height - 1));
    const long j = first_column + (at >> (31 - clz(height)));
    if (i < rows && j < columns && (!only_lower || i > j)) {
      real total = layers > 0 ? AT(a, i, j) : 0;
      int s = 1;
#if !CPU
      // A few work-items may add many layers, so each keeps several loads in flight.
      for (; s + BATCH <= layers; s += BATCH) {
        real terms[BATCH];
        UNROLLED(k, BATCH) terms[k] = (&AT(a, i, j))[(s + k) * a_at.w];
        UNROLLED(k, BATCH) total += terms[k];
      }
#endif
#pragma unroll 4
      for (; s < layers; s++) {
        total += (&AT(a, i, j))[s * a_at.w];
      }
      total = beta == 0 ? alpha * total : fma(beta, AT(c, i, j), alpha * total);
      AT(c, i, j) = zeroes_lower && i > j ? 0 : total;
    }
  }
}
