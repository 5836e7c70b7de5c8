// The logistic distribution, and what all quantile functions share.

static inline real R(probability)(int is_one, int as_log) {
  return as_log ? (is_one ? 0 : -INFINITY) : is_one;
}

// log(1 - exp(x)), for x up to 0.
static inline real R(log_complement)(real x) {
  return x > -K(0.69314718055994531) ? log(-expm1(x)) : log1p(-exp(x));
}

static inline int R(is_inner_probability)(real p, int as_log) {
  return as_log ? p < 0 && isfinite(p) : p > 0 && p < 1;
}

static inline real R(outer_quantile)(real p, int lower, int as_log) {
  if (p != R(probability)(0, as_log) && p != R(probability)(1, as_log)) {
    return NAN;
  }
  return (p == R(probability)(1, as_log)) == (lower != 0) ? INFINITY : -INFINITY;
}

static inline real R(dlogis)(real x, real location, real scale, int as_log) {
  if (isnan(x) || isnan(location) || isnan(scale)) {
    return x + location + scale;
  }
  const real z = fabs((x - location) / scale);
  const real tail = exp(-z);
  const real divisor = scale * (1 + tail) * (1 + tail);
  return scale <= 0 ? NAN : as_log ? -(z + log(divisor)) : tail / divisor;
}

static inline real R(plogis)(real x, real location, real scale, int lower, int as_log) {
  if (isnan(x) || isnan(location) || isnan(scale)) {
    return x + location + scale;
  }
  const real z = (lower ? x - location : location - x) / scale;
  if (scale <= 0 || isnan(z)) {
    return NAN;
  }
  return as_log ? fmin(z, 0) - log1p(exp(-fabs(z))) : 1 / (1 + exp(-z));
}

static inline real R(qlogis)(real p, real location, real scale, int lower, int as_log) {
  if (isnan(p) || isnan(location) || isnan(scale)) {
    return p + location + scale;
  }
  if (!R(is_inner_probability)(p, as_log)) {
    return R(outer_quantile)(p, lower, as_log);
  }
  if (scale <= 0) {
    return scale < 0 ? NAN : location;
  }
  const real z = as_log ? p - R(log_complement)(p) : log(p / (1 - p));
  return location + scale * (lower ? z : -z);
}
