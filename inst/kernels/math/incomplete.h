// The incomplete beta function, and the incomplete gamma function as its limit for an infinite b.
//
// One tail is worked out, as a multiple of the chance of a successes and b failures, and it is
// never so near 1 that the other would lose digits.
// Needs saddle.h, normal.h.

typedef struct {
  // The tail is exp(log_term) * ratio.
  real log_term;
  real ratio;
  bool is_lower;
} R(tail_t);

// Gives the distribution function's value.
static inline real R(tail_value)(R(tail_t) tail, int lower, int as_log) {
  const bool is_same = tail.is_lower == (lower != 0);
  if (as_log && is_same) {
    return tail.log_term + R(log)(tail.ratio);
  }
  const real chance = R(exp)(tail.log_term) * tail.ratio;
  return is_same ? chance : as_log ? R(log1p)(-chance) : 1 - chance;
}

// Gives a * b / (a + b). The density of the log odds is the term times this.
static inline real R(tail_slope)(real a, real b) {
  return a < b ? a / (1 + a / b) : b / (1 + b / a);
}

// Sums the lower tail's series of positive terms. `mean` is (a + b) * x.
static inline real R(tail_series)(real a, real x, real mean) {
  real term = 1;
  real total = 1;
  for (int n = 0; n < 400 && term > total * REAL_EPSILON / 4; n++) {
    term *= fma((real)n, x, mean) / (a + (n + 1));
    total += term;
  }
  return total;
}

// Gives the logarithm of the lower tail for a small a, with an error that shrinks with a.
static inline real R(log_tail_of_small_shape)(real a, real b, real x, real mean, real log_mean) {
  real term = 1;
  real total = 0;
  for (int n = 1; n < 100 && fabs(term) > REAL_EPSILON / 16; n++) {
    term *= fma(a + n, x, -mean) / n;
    total += term / (a + n);
  }
  real value = a * (log_mean - R(log1p)(a)) + R(log1p)(a * total);
  _Pragma("nounroll") for (int i = 0; i < 2; i++) {
    value += (i == 0 ? 1 : -1) * R(rising_excess)(i == 0 ? b : 1, a);
  }
  return value;
}

// Gives the lower tail over the density of the log odds, by the continued fraction of DiDonato and
// Morris. `gap` is a - (a + b) * x, from 0 on. The arguments stay finite if a shape is not.
static inline real R(tail_fraction)(real inverse_a, real bx, real x, real y, real gap) {
  const real growth = fma(bx, inverse_a, x);
  real shrink = 1 / (1 + inverse_a);
  const real first = 1 / ((gap + 1) * shrink);
  real inverse_divisor = first;
  real above = 1;
  real below = 1;
  real last_above = 0;
  real last_below = 1;
  real change = 1;
  for (int i = 1; i < 400 && fabs(change) > above * last_below * REAL_EPSILON; i++) {
    const real n = i;
    const real common = n * fma(-n, x, bx) * shrink;
    const real part = fma(n - 1, inverse_a, K(1.0)) * shrink * fma(n - 1, x * inverse_a, growth) *
                      inverse_divisor;
    shrink = 1 / fma(2 * n + 1, inverse_a, K(1.0));
    inverse_divisor = 1 / (fma(common, inverse_a, n) +
                           fma(n, inverse_a, K(1.0)) * shrink * fma(n, 1 + y, gap + 1));
    const real step = common * inverse_divisor * part;
    const real next_above = fma(step, last_above, above);
    const real next_below = fma(step, last_below, below);
    last_above = above;
    last_below = below;
    above = next_above;
    below = next_below;
    change *= step;
  }
  return first * above / below;
}

// Gives a tail over its term, within three standard deviations z of the centre of large shapes.
//
// As in Temme's method, the density is written as a normal one times a power series. The
// standardised variable s solves s * s' = z * (1 + skew * s - bend * s^2), and the series is z / s.
static inline real R(tail_expansion)(real z, real skew, real bend) {
  enum { COUNT = BY_PRECISION(6, 14) };
  // The coefficients of s / z, of its square, and of its inverse.
  real s[COUNT] = {1};
  real square[COUNT] = {1};
  real inverse[COUNT] = {1};
  // The integrals of z^n times the normal density, over that density.
  real last_moment = K(2.50662827463100050242) * R(scaled_normal_tail)(z);
  real moment = 1;
  real power = 1;
  real total = last_moment;
  _Pragma("unroll") for (int n = 1; n < COUNT; n++) {
    square[n] =
        (skew * s[n - 1] - (n > 1 ? bend * square[n > 1 ? n - 2 : 0] : 0)) * (K(2.0) / (n + 2));
    real twice = square[n];
    real quotient = 0;
    _Pragma("unroll") for (int j = 1; j < COUNT; j++) {
      if (j < n) {
        twice = fma(-s[j], s[n - j], twice);
        quotient = fma(-s[j], inverse[n - j], quotient);
      }
    }
    s[n] = twice / 2;
    inverse[n] = quotient - s[n];
    total = fma(inverse[n], moment, total);
    power *= z;
    const real next_moment = fma((real)n, last_moment, power);
    last_moment = moment;
    moment = next_moment;
  }
  return total;
}

// Gives a tail of the beta distribution at x, where y is 1 - x, or with an infinite b that of the
// gamma distribution. All are above 0, and `peak` is log_joint_peak(a, b). An x or y too small for
// its type may be given as a larger one, with the logarithm of their ratio as `beyond`.
static inline R(tail_t) R(incomplete)(real a, real b, real x, real y, real peak, real beyond) {
  const bool is_gamma = b == INFINITY;
  const bool swaps = !is_gamma && x > y;
  const real first = swaps ? b : a;
  const real second = swaps ? a : b;
  const real small = is_gamma ? 0 : swaps ? y : x;
  const real large = is_gamma ? 1 : swaps ? x : y;
  const real mean = is_gamma ? x : (a + b) * small;
  const real gap = first - mean;
  const real slope = R(tail_slope)(a, b);
  const real deviance =
      R(deviance)(first, mean) + (is_gamma ? 0 : R(deviance)(second, (a + b) * large));
  R(tail_t) tail = {peak - deviance + (beyond < 0 ? first * beyond : 0), 0, gap > 0};
  if (a >= 100 && b >= 100 && deviance < K(4.5)) {
    const real root = sqrt(slope);
    const real skew = root * (1 / first - 1 / second);
    tail.ratio = root * R(tail_expansion)(sqrt(2 * deviance), gap > 0 ? -skew : skew, 1 / (a + b));
  } else if (first >= 200 || (gap < -1 && (gap + 1) * (gap + 1) > first * large)) {
    const real bx = gap > 0 ? (is_gamma ? x : second * small) : first * large;
    tail.ratio =
        slope * R(tail_fraction)(1 / (gap > 0 ? first : second), bx, gap > 0 ? small : large,
                                 gap > 0 ? large : small, fabs(gap));
  } else if (first < K(0.25) && tail.log_term > -1) {
    const real log_lower =
        R(log_tail_of_small_shape)(first, second, small, mean, R(log)(mean) + beyond);
    tail.is_lower = log_lower < -REAL_LOG_2;
    tail.ratio =
        (tail.is_lower ? R(exp)(log_lower) : -R(expm1)(log_lower)) * R(exp)(-tail.log_term);
  } else {
    tail.is_lower = true;
    tail.ratio = slope / first * R(tail_series)(first, small, mean);
  }
  tail.is_lower = tail.is_lower != swaps;
  return tail;
}
