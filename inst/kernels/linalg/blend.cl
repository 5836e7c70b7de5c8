// c = alpha (the sum of size.z matrices a) + beta c, for size.w rows by c_at.w columns at a time.
// This copies, scales, transposes, and adds up partial products. With a `keep` of 1 all below the
// diagonal becomes 0. With 2 only that is written, so that `a` may be the transpose of `c`.
#include "matrix.h"

#define BATCH 16

KERNEL blend(SLICE, global const real *a, long4 a_at, OUTPUT(c), long4 size, real2 scale,
             long keep) {
  const int height = size.w;
  const long down = divide_up(size.x, height);
  const long first_row = GROUP_ID % down * height;
  const long first_column = GROUP_ID / down * c_at.w;
  for (int at = get_local_id(0); at < height * c_at.w; at += GROUP_ITEMS) {
    const long i = first_row + (at & (height - 1));
    const long j = first_column + (at >> (31 - clz(height)));
    if (i < size.x && j < size.y && (keep != 2 || i > j)) {
      real total = size.z > 0 ? AT(a, i, j) : 0;
      int s = 1;
#if !CPU
      // A few work-items may add many layers, so each keeps several loads in flight.
      for (; s + BATCH <= size.z; s += BATCH) {
        real terms[BATCH];
        UNROLLED(k, BATCH) terms[k] = (&AT(a, i, j))[(s + k) * a_at.w];
        UNROLLED(k, BATCH) total += terms[k];
      }
#endif
#pragma unroll 4
      for (; s < size.z; s++) {
        total += (&AT(a, i, j))[s * a_at.w];
      }
      total = scale.y == 0 ? scale.x * total : fma(scale.y, AT(c, i, j), scale.x * total);
      AT(c, i, j) = keep == 1 && i > j ? 0 : total;
    }
  }
}
