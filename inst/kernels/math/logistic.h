// The logistic distribution.
// Needs probability.h.

static inline real R(dlogis)(real x, real location, real scale, int as_log) {
  if (isnan(x) || isnan(location) || isnan(scale)) {
    return x + location + scale;
  }
  const real z = fabs((x - location) / scale);
  const real tail = R(exp)(-z);
  const real divisor = scale * (1 + tail) * (1 + tail);
  return scale <= 0 ? NAN : as_log ? -(z + R(log)(divisor)) : tail / divisor;
}

static inline real R(plogis)(real x, real location, real scale, int lower, int as_log) {
  if (isnan(x) || isnan(location) || isnan(scale)) {
    return x + location + scale;
  }
  const real z = (lower ? x - location : location - x) / scale;
  if (scale <= 0 || isnan(z)) {
    return NAN;
  }
  return as_log ? (z < 0 ? z : 0) - R(log1p)(R(exp)(-fabs(z))) : 1 / (1 + R(exp)(-z));
}

static inline real R(qlogis)(real p, real location, real scale, int lower, int as_log) {
  if (isnan(p) || isnan(location) || isnan(scale)) {
    return p + location + scale;
  }
  if (!R(is_inner_probability)(p, as_log)) {
    return R(end_quantile)(p, lower, as_log, -INFINITY, INFINITY);
  }
  if (scale <= 0) {
    return scale < 0 ? NAN : location;
  }
  const real z = as_log ? p - R(log_complement)(p) : R(log)(p / (1 - p));
  return location + scale * (lower ? z : -z);
}
