// The modified Bessel functions. No argument is NaN.
// Needs saddle.h.

// Gives the logarithm of I(x) * exp(-x) for a `sign` of 1, or of K(x) * exp(x) for -1, by Debye's
// expansion. `radius` is hypot(x, nu), which must be large.
static inline real R(log_debye)(real x, real nu, real radius, real sign) {
  enum { COUNT = BY_PRECISION(5, 12) };
  const real square = nu / radius * (nu / radius);
  // Those of polynomial k, for the powers k, k + 2 and so on. The compiler works them out.
  real coefficients[COUNT] = {1};
  real power = 1;
  real total = 1;
  _Pragma("unroll") for (int k = 1; k < COUNT; k++) {
    real polynomial = 0;
    _Pragma("unroll") for (int j = COUNT - 1; j >= 0; j--) {
      const real m = k - 1 + 2 * j;
      if (j <= k) {
        coefficients[j] =
            coefficients[j] * (m / 2 + 1 / (8 * (m + 1))) -
            (j > 0 ? coefficients[j > 0 ? j - 1 : 0] : 0) * (m / 2 - 1 + 5 / (8 * (m + 1)));
        polynomial = fma(polynomial, square, coefficients[j]);
      }
    }
    power *= sign / radius;
    total = fma(polynomial, power, total);
  }
  const real excess = nu * (nu / (radius + x));
  const real angle =
      (nu + excess) / x < INFINITY ? R(log1p)((nu + excess) / x) : R(log)(nu + excess) - R(log)(x);
  return sign * (excess - nu * angle) +
         R(log)(total * sqrt((sign > 0 ? 1 / REAL_PI : REAL_PI) / 2 / radius));
}

// Gives K at the orders mu and mu + 1, for mu from -0.5 to 0.5 and x up to 2, by Temme's series.
static inline void R(temme_series)(real x, real mu, real *values) {
  // The first value is even in mu, so a tiny one stands for 0.
  mu = fabs(mu) < REAL_EPSILON / 1024 ? REAL_EPSILON / 1024 : mu;
  // Each is 1 / gamma(1 +- mu), less 1.
  real inverses[2];
  _Pragma("nounroll") for (int i = 0; i < 2; i++) {
    inverses[i] = R(expm1)(-R(lgamma1p)(i == 0 ? mu : -mu));
  }
  const real log_half = REAL_LOG_2 - R(log)(x);
  const real rise = R(expm1)(mu * log_half);
  const real fall = R(expm1)(-mu * log_half);
  const real odd = (inverses[1] - inverses[0]) * (2 + rise + fall);
  const real even = (2 + inverses[0] + inverses[1]) * (rise - fall);
  real f = (odd + even) / (4 * mu * (1 + inverses[0]) * (1 + inverses[1]));
  real p = R(exp)(mu * log_half) / (1 + inverses[0]) / 2;
  real q = R(exp)(-mu * log_half) / (1 + inverses[1]) / 2;
  real power = 1;
  values[0] = f;
  values[1] = p;
  for (int k = 1; k < 20 && power > REAL_EPSILON / 16; k++) {
    const real inverse = 1 / (k * k - mu * mu);
    f = (k * f + p + q) * inverse;
    p *= (k + mu) * inverse;
    q *= (k - mu) * inverse;
    power *= x * x / (4 * k);
    values[0] += power * f;
    values[1] += power * (p - k * f);
  }
  values[1] = 2 * values[1] / x;
}

// Gives those two times exp(x), for x from 2 on, by Temme's backward recurrence.
static inline void R(temme_recurrence)(real x, real mu, real *values) {
  real ratio = 0;
  real total = 1;
  for (int n = 8 + (int)(BY_PRECISION(40, 180) / x); n > 0; n--) {
    ratio = 1 / fma(mu * mu - (n + K(0.5)) * (n + K(0.5)), ratio, 2 * (n + x));
    total = fma(((n - K(0.5)) * (n - K(0.5)) - mu * mu) / n * ratio, total, K(1.0));
  }
  values[0] = sqrt(REAL_PI / 2 / x) / total;
  values[1] = values[0] * (mu + K(0.5) + x + (mu * mu - K(0.25)) * ratio) / x;
}

// Gives K(x) * exp(x * scaling), for an order from 0 on.
static inline real R(scaled_bessel_k)(real x, real nu, real scaling) {
  const real radius = x > K(1e18) || nu > K(1e18) ? hypot(x, nu) : sqrt(x * x + nu * nu);
  if (x == 0 || x == INFINITY || nu == INFINITY) {
    return x == INFINITY ? 0 : INFINITY;
  }
  if (radius >= 40) {
    return R(exp)(R(log_debye)(x, nu, radius, -1) + (scaling - 1) * x);
  }
  const real steps = rint(nu);
  real values[2];
  if (x > 2) {
    R(temme_recurrence)(x, nu - steps, values);
  } else {
    R(temme_series)(x, nu - steps, values);
  }
  for (int n = 1; n <= steps; n++) {
    const real next = values[0] + 2 * (nu - steps + n) / x * values[1];
    values[0] = values[1];
    values[1] = next;
  }
  return values[0] * R(exp)((x > 2 ? scaling - 1 : scaling) * x);
}

static inline real R(besselK)(real x, real nu, int is_scaled) {
  return x < 0 ? NAN : R(scaled_bessel_k)(x, fabs(nu), is_scaled != 0);
}

static inline real R(besselI)(real x, real nu, int is_scaled) {
  const real order = fabs(nu);
  const real radius = x > K(1e18) || order > K(1e18) ? hypot(x, order) : sqrt(x * x + nu * nu);
  real value = x == INFINITY && !is_scaled ? INFINITY : x == 0 && nu == 0;
  if (x > 0 && radius < 40) {
    real term = 1;
    value = 1;
    for (int k = 1; k < 100 && term > value * REAL_EPSILON / 4; k++) {
      term *= x * x / (4 * k * (order + k));
      value += term;
    }
    // The factor (x / 2)^nu / nu! is a chance of Poisson's, but for exp(-x / 2).
    value *= R(exp)(R(log_peak)(order) - R(deviance)(order, x / 2) + (is_scaled ? -x : x) / 2);
  } else if (x > 0 && radius < INFINITY) {
    value = R(exp)(R(log_debye)(x, order, radius, 1) + (is_scaled ? 0 : x));
  }
  if (x >= 0 && nu < 0 && nu != floor(nu)) {
    value += 2 / REAL_PI * sinpi(order - 2 * rint(order / 2)) *
             R(scaled_bessel_k)(x, order, is_scaled ? -1 : 0);
  }
  return x < 0 ? NAN : value;
}
