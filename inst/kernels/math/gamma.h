// The gamma function and its kin.

static inline int R(is_pole)(real x) {
  return x <= 0 && floor(x) == x;
}

// R's factorials are exact for as long as they can be.
static inline real R(gamma)(real x) {
  if (R(is_pole)(x) || isnan(x)) {
    return isnan(x) ? x : NAN;
  }
  if (floor(x) != x || x > BY_PRECISION(14, 23)) {
    return x > BY_PRECISION(36, 172) ? INFINITY : tgamma(x);
  }
  real product = 1;
  for (int factor = 2; factor < x; factor++) {
    product *= factor;
  }
  return product;
}

static inline real R(lgamma)(real x) {
  return isnan(x) ? x : R(is_pole)(x) || isinf(x) ? INFINITY : lgamma(x);
}

// The next two reflect a negative x, step it up to 12, and sum the asymptotic series, whose
// coefficients come from the Bernoulli numbers. Where they overflow, R's give NaN above 0 and
// Inf below.
static inline real R(digamma)(real x) {
  if (R(is_pole)(x) || !isfinite(x)) {
    return x <= 0 ? NAN : x;
  }
  const real turn = x - rint(x);
  real total = x < 0 ? -K(3.14159265358979323846) * cospi(turn) / sinpi(turn) : 0;
  real z = x < 0 ? 1 - x : x;
  for (; z < 12; z += 1) {
    total -= 1 / z;
  }
  const real w = 1 / (z * z);
  real series = K(691.0) / 32760 - w / 12;
  series = K(1.0) / 132 - w * series;
  series = K(1.0) / 240 - w * series;
  series = K(1.0) / 252 - w * series;
  series = K(1.0) / 120 - w * series;
  series = K(1.0) / 12 - w * series;
  total += log(z) - K(0.5) / z - w * series;
  return isinf(total) && x > 0 ? NAN : total;
}

static inline real R(trigamma)(real x) {
  if (R(is_pole)(x) || isnan(x)) {
    return isnan(x) ? x : INFINITY;
  }
  real total = 0;
  real z = x < 0 ? 1 - x : x;
  for (; z < 12; z += 1) {
    total += 1 / (z * z);
  }
  const real w = 1 / (z * z);
  real series = K(691.0) / 2730 - w * 7 / 6;
  series = K(5.0) / 66 - w * series;
  series = K(1.0) / 30 - w * series;
  series = K(1.0) / 42 - w * series;
  series = K(1.0) / 30 - w * series;
  series = K(1.0) / 6 - w * series;
  total += (1 + K(0.5) / z + w * series) / z;
  if (x < 0) {
    const real ratio = K(3.14159265358979323846) / sinpi(x - rint(x));
    total = ratio * ratio - total;
  }
  return isinf(total) && x > 0 ? NAN : total;
}
