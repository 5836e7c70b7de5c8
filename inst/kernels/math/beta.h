// The beta function and binomial coefficients. No argument is NaN.
// Needs counts.h.

static inline real R(lbeta)(real a, real b) {
  const real small = fmin(a, b);
  const real large = fmax(a, b);
  if (small <= 0 || large == INFINITY) {
    return small < 0 ? NAN : small == 0 ? INFINITY : -INFINITY;
  }
  if (a == 1 || b == 1) {
    return -R(log)(a * b);
  }
  const real rise = R(log1p)(small / large);
  const real log_ratio = R(saddle)(fmax(large, 4 * REAL_MIN), small).log_ratio;
  return -small * (log_ratio + rise) - (large - 1) * rise - R(log)(small) -
         R(log_joint_peak)(small, large);
}

static inline real R(beta)(real a, real b) {
  return R(exp)(R(lbeta)(a, b));
}

// Gives the logarithm of a binomial coefficient's size, for a whole k from 2 on, and notes its
// sign.
static inline real R(log_coefficient)(real n, real k, bool *is_negative) {
  const bool is_odd = k != 2 * floor(k / 2);
  *is_negative = n < 0 && is_odd;
  n = n < 0 ? k - n - 1 : n;
  n = R(is_whole)(n) ? rint(n) : n;
  // Below k - 1, the reflection formula turns the gamma function of a negative number round.
  const bool reflects = n <= k - 1;
  const real beta = R(lbeta)(reflects ? n + 1 : k + 1, reflects ? k - n : n - k + 1);
  if (!reflects) {
    return -R(log1p)(n) - beta;
  }
  *is_negative = is_odd == (floor(n) != 2 * floor(n / 2));
  return beta + R(log)(fabs(sinpi(n - rint(n))) / REAL_PI);
}

static inline real R(lchoose)(real n, real k) {
  k = rint(k);
  bool is_negative = false;
  const real value = R(log_coefficient)(n, k, &is_negative);
  return k < 0                                ? -INFINITY
         : k == 0 || (k == n && k < INFINITY) ? 0
         : k == 1                             ? R(log)(fabs(n))
                                              : value;
}

static inline real R(choose)(real n, real k) {
  k = rint(k);
  const bool is_whole = R(is_whole)(n);
  k = is_whole && n >= 0 && n - k < k ? rint(n - k) : k;
  real value = k >= 0;
  if (k >= 64) {
    bool is_negative = false;
    value = R(exp)(R(log_coefficient)(n, k, &is_negative));
    value = is_negative ? -value : value;
  }
  // Each partial product of a whole n is whole, and so exact for as long as it can be.
  for (int j = 1; j <= k && k < 64; j++) {
    const real top = n - (j - 1);
    value = fabs(value * top) < INFINITY ? value * top / j : value * (top / j);
  }
  return is_whole ? rint(value) : value;
}
