// c = alpha (the sum of size.z matrices a) + beta c, for size.w rows by c_at.w columns at a time.
// This copies, scales, transposes, and adds up partial products. With a `keep` of 1 all below the
// diagonal becomes 0. With 2 only that is written, so that `a` may be the transpose of `c`.
#include "matrix.h"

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
#pragma unroll 8
      for (int s = 1; s < size.z; s++) {
        total += (&AT(a, i, j))[s * a_at.w];
      }
      total = scale.y == 0 ? scale.x * total : fma(scale.y, AT(c, i, j), scale.x * total);
      AT(c, i, j) = keep == 1 && i > j ? 0 : total;
    }
  }
}
