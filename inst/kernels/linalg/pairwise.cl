// The covariance or correlation of a column of `a` with one of `b`, over the rows where neither is
// NA, for each work-group. It takes two passes, since each pair has means of its own. `size` is the
// rows, the columns of `a`, whether to correlate, and whether only the upper triangle is needed.
// `status` becomes 1 if a standard deviation is 0.
#include "matrix.h"

#if FP64
typedef double wide_t;
typedef double8 moments_t;
#else
typedef float wide_t;
typedef float8 moments_t;
#endif

KERNEL pairwise(INPUT(a), INPUT(b), OUTPUT(c), global int *status, long4 size) {
  local moments_t shares[GROUP_ITEMS];
  const long i = get_group_id(0) % size.y;
  const long j = get_group_id(0) / size.y;
  if (size.w && i > j) {
    return;
  }
  const int id = get_local_id(0);
  // The count, the sums of x and y, and those of xx, yy and xy, about the means so far.
  moments_t sums;
  wide_t x_mean = 0;
  wide_t y_mean = 0;
  for (int pass = 0; pass < 2; pass++) {
    sums = 0;
    for (long k = id; k < size.x; k += GROUP_ITEMS) {
      if (!isnan(AT(a, k, i)) && !isnan(AT(b, k, j))) {
        const wide_t x = AT(a, k, i) - x_mean;
        const wide_t y = AT(b, k, j) - y_mean;
        sums += (moments_t)(1, x, y, x * x, y * y, x * y, 0, 0);
      }
    }
    shares[id] = sums;
    for (int count = GROUP_ITEMS / 2; count > 0; count /= 2) {
      SYNC();
      if (id < count) {
        shares[id] += shares[id + count];
      }
    }
    SYNC();
    sums = shares[0];
    SYNC();
    x_mean = sums.s1 / sums.s0;
    y_mean = sums.s2 / sums.s0;
  }
  if (id == 0) {
    const wide_t xx = sums.s3 - sums.s1 * x_mean;
    const wide_t yy = sums.s4 - sums.s2 * y_mean;
    const wide_t xy = sums.s5 - sums.s1 * y_mean;
    const bool is_constant = size.z && sums.s0 > 1 && (xx <= 0 || yy <= 0);
    wide_t value = xy / (size.z ? sqrt(xx) * sqrt(yy) : sums.s0 - 1);
    value = size.z && fabs(value) > 1 ? sign(value) : value;
    AT(c, i, j) = sums.s0 < 2 || is_constant ? JOIN(NA_, value_t) : value;
    if (is_constant) {
      atomic_or(status, 1);
    }
  }
}
