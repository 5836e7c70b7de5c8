// The normal and log-normal distributions.
// Needs probability.h.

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
    return -(LOG_SQRT_2PI + K(0.5) * square + R(log)(sd));
  }
  // The square's rounding error would be magnified by its own size.
  const real scale = fma(fma(z, z, -square), K(-0.19947114020071633897), K(0.39894228040143267794));
  return R(exp)(-K(0.5) * square) * scale / sd;
}

// From tools/coefficients.R, from the highest power down.
constant real R(tail_coefficients)[] = {
#if REAL_BITS == 64
    K(-1.49364795099550305e-10),
    K(-1.68584819372788767e-09),
    K(-4.17748385243342755e-10),
    K(1.60519425142825242e-08),
    K(1.74191251794589139e-08),
    K(-7.87469443047083823e-08),
    K(-1.59164393917949038e-07),
    K(2.64684561264703553e-07),
    K(1.02423689885654035e-06),
    K(-6.24914168090065947e-07),
    K(-5.92128942211502826e-06),
    K(7.14580259219310141e-07),
    K(3.51449881316034382e-05),
    K(-1.90766851332021444e-06),
    K(-2.31094986748548478e-04),
    K(1.33344207551537130e-04),
    K(1.63081846277896882e-03),
    K(-3.47969235645077769e-03),
    K(-7.54018896699662315e-03),
    K(6.03965748903480815e-02),
    K(-1.86521857959651760e-01),
    K(3.87137400742226911e-01),
    K(-6.07896641971892082e-01),
    K(7.55285130415751405e-01)
#else
    K(-1.67331537087684087e-06), K(-1.57121554794737280e-04), K(1.33510242270240505e-04),
    K(1.56333708388031452e-03),  K(-3.47983087624668822e-03), K(-7.51189196786699459e-03),
    K(6.03966048280505860e-02),  K(-1.86526805964071729e-01), K(3.87137399148435535e-01),
    K(-6.07896396589095112e-01), K(7.55285130415751516e-01)
#endif
};

// Gives the chance of more than z, times exp(z^2 / 2), for z from 0 on.
static inline real R(scaled_normal_tail)(real z) {
  const real inverse = 1 / (z + 4);
  const real t = fma(K(-8.0), inverse, K(1.0));
  real series = 0;
  _Pragma("unroll") for (int i = 0; i < BY_PRECISION(11, 24); i++) {
    series = fma(series, t, R(tail_coefficients)[i]);
  }
  return series * inverse;
}

// Gives the chance of more than z, which is from -40 to 40.
static inline real R(normal_tail)(real z) {
#ifdef SLOW_BUILTINS
  const real square = z * z;
  const real scaled = R(scaled_normal_tail)(fabs(z));
  const real tail = R(exp)(-K(0.5) * square) * fma(fma(z, z, -square), -K(0.5) * scaled, scaled);
  return z > 0 ? tail : z < 0 ? 1 - tail : K(0.5);
#else
  const real root_half = K(0.70710678118654752440);
  const real rest_of_root = BY_PRECISION(1.21016175e-8f, -4.8336466567264565e-17);
  const real t = z * root_half;
  const real rest = fma(z, rest_of_root, fma(z, root_half, -t));
  // In a small tail, the rounding error of t would be magnified by its square.
  return erfc(t) * fma(signbit(t) ? 0 : -t, rest, K(0.5));
#endif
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
  if ((z > 0) == (lower != 0)) {
    return size > 40 ? 0 : R(log1p)(-R(normal_tail)(size));
  }
  return R(log)(R(scaled_normal_tail)(size)) - K(0.5) * size * size;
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
  _Pragma("unroll") for (int i = 0; i < 8; i++) {
    above = fma(above, x, R(normal_coefficients)[2 * region][i]);
    below = fma(below, x, R(normal_coefficients)[2 * region + 1][i]);
  }
  return above / below;
}

// The z whose tail has that logarithm.
static inline real R(tail_quantile)(real log_tail) {
  const real r = sqrt(-log_tail);
  if (r <= 27) {
    return r <= 5 ? R(normal_ratio)(1, r - K(1.6)) : R(normal_ratio)(2, r - 5);
  }
  // Past the approximations' range, each round gains three digits or more.
  real half_square = -log_tail;
  _Pragma("nounroll") for (int pass = 0; pass < 5; pass++) {
    half_square =
        R(log)(R(scaled_normal_tail)(K(1.41421356237309504880) * sqrt(half_square))) - log_tail;
  }
  return K(1.41421356237309504880) * sqrt(half_square);
}

// Gives about the z whose tail has that logarithm, to within 0.003, by Hastings' formula.
static inline real R(rough_quantile)(real log_tail) {
  const real t = sqrt(-log_tail) * K(1.41421356);
  return t - (K(2.30753) + K(0.27061) * t) / (1 + t * (K(0.99229) + K(0.04481) * t));
}

static inline real R(qnorm)(real p, real mean, real sd, int lower, int as_log) {
  if (isnan(p) || isnan(mean) || isnan(sd)) {
    return p + mean + sd;
  }
  if (!R(is_inner_probability)(p, as_log)) {
    return R(end_quantile)(p, lower, as_log, -INFINITY, INFINITY);
  }
  if (sd <= 0) {
    return sd < 0 ? NAN : mean;
  }
  const real q = (as_log ? R(exp)(p) : p) - K(0.5);
  real z = 0;
  if (fabs(q) <= K(0.425)) {
    z = q * R(normal_ratio)(0, K(0.180625) - q * q);
  } else {
    const real log_tail = as_log ? (q < 0 ? p : R(log_complement)(p)) : R(log)(q < 0 ? p : 1 - p);
    z = copysign(R(tail_quantile)(log_tail), q);
  }
  return mean + sd * (lower ? z : -z);
}

static inline real R(dlnorm)(real x, real mean, real sd, int as_log) {
  const real y = R(log)(x);
  if (sd < 0 || (isinf(x) && y == mean)) {
    return NAN;
  }
  if (sd == 0 || x <= 0) {
    return sd == 0 && y == mean ? INFINITY : R(probability)(0, as_log);
  }
  const real z = (y - mean) / sd;
  const real exponent = -(LOG_SQRT_2PI + K(0.5) * z * z + y);
  return as_log ? exponent - R(log)(sd) : R(exp)(exponent) / sd;
}

static inline real R(plnorm)(real x, real mean, real sd, int lower, int as_log) {
  return sd < 0  ? NAN
         : x > 0 ? R(pnorm)(R(log)(x), mean, sd, lower, as_log)
                 : R(end_probability)(0, lower, as_log);
}

static inline real R(qlnorm)(real p, real mean, real sd, int lower, int as_log) {
  return R(exp)(R(qnorm)(p, mean, sd, lower, as_log));
}
