// The normal distribution.
// Needs logistic.h.

#undef LOG_SQRT_2PI
#define LOG_SQRT_2PI K(0.91893853320467274178)

// What has no finite z, or no sd above 0.
static inline real R(dnorm_at_limit)(real x, real mean, real sd, int as_log) {
  if (isnan(x) || isnan(mean) || isnan(sd)) {
    return x + mean + sd;
  }
  if (sd < 0 || (isinf(x) && x == mean && isfinite(sd))) {
    return NAN;
  }
  return sd == 0 && x == mean ? INFINITY : R(probability)(0, as_log);
}

static inline real R(dnorm)(real x, real mean, real sd, int as_log) {
  const real z = (x - mean) / sd;
  const real square = z * z;
  if (!(square < (as_log ? INFINITY : 4096) && sd > 0 && isfinite(sd))) {
    return R(dnorm_at_limit)(x, mean, sd, as_log);
  }
  if (as_log) {
    return -(LOG_SQRT_2PI + K(0.5) * square + log(sd));
  }
  // The square's rounding error would be magnified by its own size.
  const real scale = fma(fma(z, z, -square), K(-0.19947114020071633897), K(0.39894228040143267794));
  return exp(-K(0.5) * square) * scale / sd;
}

// The chance of more than z, which is from -40 to 40.
static inline real R(normal_tail)(real z) {
  const real root_half = K(0.70710678118654752440);
  const real rest_of_root = BY_PRECISION(1.21016175e-8f, -4.8336466567264565e-17);
  const real t = z * root_half;
  const real rest = fma(z, rest_of_root, fma(z, root_half, -t));
  // In a small tail, the rounding error of t would be magnified by its square.
  return erfc(t) * fma(signbit(t) ? 0 : -t, rest, K(0.5));
}

// The tail is dnorm(z) / z times one plus this, for large z.
static inline real R(tail_series)(real square) {
  real series = 0;
  for (int odd = 13; odd > 0; odd -= 2) {
    series = -odd * (1 + series) / square;
  }
  return series;
}

static inline real R(pnorm)(real x, real mean, real sd, int lower, int as_log) {
  const real z = (x - mean) / sd;
  if (fabs(z) <= 40 && sd > 0 && !as_log) {
    return R(normal_tail)(lower ? -z : z);
  }
  if (isnan(x) || isnan(mean) || isnan(sd)) {
    return x + mean + sd;
  }
  if (sd < 0 || (isinf(x) && x == mean)) {
    return NAN;
  }
  if (!isfinite(z) || !as_log) {
    return R(probability)((x >= mean) == (lower != 0), as_log);
  }
  const real size = fabs(z);
  const real tail = size > 40 ? 0 : R(normal_tail)(size);
  if ((z > 0) == (lower != 0)) {
    return log1p(-tail);
  }
  if (size > BY_PRECISION(10, 30)) {
    return -K(0.5) * size * size - log(size) - LOG_SQRT_2PI + log1p(R(tail_series)(size * size));
  }
  return log(tail);
}

// Wichura's rational approximations (Applied Statistics algorithm AS 241): for the centre, the
// tails and the far tails, a numerator and a denominator, from the highest power down.
constant real R(normal_coefficients)[6][8] = {
    {K(2.5090809287301226727e3), K(3.3430575583588128105e4), K(6.7265770927008700853e4),
     K(4.5921953931549871457e4), K(1.3731693765509461125e4), K(1.9715909503065514427e3),
     K(1.3314166789178437745e2), K(3.3871328727963666080)},
    {K(5.2264952788528545610e3), K(2.8729085735721942674e4), K(3.9307895800092710610e4),
     K(2.1213794301586595867e4), K(5.3941960214247511077e3), K(6.8718700749205790830e2),
     K(4.2313330701600911252e1), K(1.0)},
    {K(7.74545014278341407640e-4), K(2.27238449892691845833e-2), K(2.41780725177450611770e-1),
     K(1.27045825245236838258), K(3.64784832476320460504), K(5.76949722146069140550),
     K(4.63033784615654529590), K(1.42343711074968357734)},
    {K(1.05075007164441684324e-9), K(5.47593808499534494600e-4), K(1.51986665636164571966e-2),
     K(1.48103976427480074590e-1), K(6.89767334985100004550e-1), K(1.67638483018380384940),
     K(2.05319162663775882187), K(1.0)},
    {K(2.01033439929228813265e-7), K(2.71155556874348757815e-5), K(1.24266094738807843860e-3),
     K(2.65321895265761230930e-2), K(2.96560571828504891230e-1), K(1.78482653991729133580),
     K(5.46378491116411436990), K(6.65790464350110377720)},
    {K(2.04426310338993978564e-15), K(1.42151175831644588870e-7), K(1.84631831751005468180e-5),
     K(7.86869131145613259100e-4), K(1.48753612908506148525e-2), K(1.36929880922735805310e-1),
     K(5.99832206555887937690e-1), K(1.0)}};

static inline real R(normal_ratio)(int region, real x) {
  real above = 0;
  real below = 0;
  for (int i = 0; i < 8; i++) {
    above = above * x + R(normal_coefficients)[2 * region][i];
    below = below * x + R(normal_coefficients)[2 * region + 1][i];
  }
  return above / below;
}

// The z whose tail has that logarithm.
static inline real R(tail_quantile)(real log_tail) {
  const real r = sqrt(-log_tail);
  if (r <= 27) {
    return r <= 5 ? R(normal_ratio)(1, r - K(1.6)) : R(normal_ratio)(2, r - 5);
  }
  // Past the approximations' range, each round of the series gains three digits or more.
  real half_square = -log_tail;
  for (int pass = 0; pass < 5; pass++) {
    half_square = -log_tail - K(0.5) * log(half_square) - K(1.26551212348464539649) +
                  log1p(R(tail_series)(2 * half_square));
  }
  return K(1.41421356237309504880) * sqrt(half_square);
}

static inline real R(qnorm)(real p, real mean, real sd, int lower, int as_log) {
  if (isnan(p) || isnan(mean) || isnan(sd)) {
    return p + mean + sd;
  }
  if (!R(is_inner_probability)(p, as_log)) {
    return R(outer_quantile)(p, lower, as_log);
  }
  if (sd <= 0) {
    return sd < 0 ? NAN : mean;
  }
  const real q = (as_log ? exp(p) : p) - K(0.5);
  real z = 0;
  if (fabs(q) <= K(0.425)) {
    z = q * R(normal_ratio)(0, K(0.180625) - q * q);
  } else {
    const real log_tail = as_log ? (q < 0 ? p : R(log_complement)(p)) : log(q < 0 ? p : 1 - p);
    z = copysign(R(tail_quantile)(log_tail), q);
  }
  return mean + sd * (lower ? z : -z);
}
