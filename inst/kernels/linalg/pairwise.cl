// The covariance or correlation of a column of `a` with one of `b`, over the rows where neither is
// NA, for each work-group. It takes two passes, since each pair has means of its own. `status`
// becomes 1 if a standard deviation is 0.
#include "matrix.h"

#if WIDE_TOTALS
typedef double wide_t;
typedef double8 moments_t;
#else
typedef float wide_t;
typedef float8 moments_t;
#endif

// Gives all work-items the sums, or else the maxima, of `own` over the work-group.
static inline moments_t combined(moments_t own, local moments_t *shares, bool is_sum) {
  const int id = get_local_id(0);
  shares[id] = own;
  for (int count = GROUP_ITEMS / 2; count > 0; count /= 2) {
    SYNC();
    if (id < count) {
      shares[id] = is_sum ? shares[id] + shares[id + count] : fmax(shares[id], shares[id + count]);
    }
  }
  SYNC();
  own = shares[0];
  SYNC();
  return own;
}

#define EACH_SHARED_ROW(k) \
  for (long k = id; k < rows; k += GROUP_ITEMS) \
    if (!isnan(AT(a, k, i)) && !isnan(AT(b, k, j)))

KERNEL pairwise(SLICE, INPUT(a), INPUT(b), OUTPUT(c), global int *status, long rows, long a_columns,
                long correlates, long only_upper) {
  local moments_t shares[GROUP_ITEMS];
  // The columns go backwards, so that those of a triangle with the most work come first.
  const long i = GROUP_ID % a_columns;
  const long j = (N_GROUPS - 1 - GROUP_ID) / a_columns;
  if (only_upper && i > j) {
    return;
  }
  const int id = get_local_id(0);
  // Floats are brought near 1 by these powers of two, so that their squares stay in range.
  int2 powers = 0;
#if !WIDE_TOTALS
  moments_t peaks = 0;
  EACH_SHARED_ROW(k) peaks.s01 = fmax(peaks.s01, fabs((float2)(AT(a, k, i), AT(b, k, j))));
  powers = clamp(ilogb(combined(peaks, shares, false).s01), -120, 120);
#endif
  const wide_t x_unit = ldexp((wide_t)1, -powers.x);
  const wide_t y_unit = ldexp((wide_t)1, -powers.y);
  // The count, the sums of x and y, and those of xx, yy and xy, about the means so far.
  moments_t sums;
  wide_t x_mean = 0;
  wide_t y_mean = 0;
  for (int pass = 0; pass < 2; pass++) {
    moments_t excess = sums = 0;
    EACH_SHARED_ROW(k) {
      const wide_t x = AT(a, k, i) * x_unit - x_mean;
      const wide_t y = AT(b, k, j) * y_unit - y_mean;
      const moments_t terms = (moments_t)(1, x, y, x * x, y * y, x * y, 0, 0) - excess;
#if !WIDE_TOTALS
      // Kahan's compensation.
      excess = (sums + terms - sums) - terms;
#endif
      sums += terms;
    }
    sums = combined(sums, shares, true);
    x_mean = sums.s1 / sums.s0;
    y_mean = sums.s2 / sums.s0;
  }
  if (id == 0) {
    const wide_t xx = sums.s3 - sums.s1 * x_mean;
    const wide_t yy = sums.s4 - sums.s2 * y_mean;
    const wide_t xy = sums.s5 - sums.s1 * y_mean;
    const bool is_constant = correlates && sums.s0 > 1 && (xx <= 0 || yy <= 0);
    wide_t value = xy / (correlates ? sqrt(xx) * sqrt(yy) : sums.s0 - 1);
    value = !correlates ? ldexp(value, powers.x + powers.y) : fabs(value) > 1 ? sign(value) : value;
    AT(c, i, j) = sums.s0 < 2 || is_constant ? JOIN(NA_, value_t) : value;
    if (is_constant) {
      atomic_or(status, 1);
    }
  }
}
