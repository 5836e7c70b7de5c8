// The distributions whose three functions are all formulas. No argument is NaN.
// Needs probability.h.

static inline real R(dunif)(real x, real low, real high, int as_log) {
  const real inside = as_log ? -R(log)(high - low) : 1 / (high - low);
  return high <= low ? NAN : x >= low && x <= high ? inside : R(probability)(0, as_log);
}

static inline real R(punif)(real x, real low, real high, int lower, int as_log) {
  const real share = (lower ? x - low : high - x) / (high - low);
  const real rest = (lower ? high - x : x - low) / (high - low);
  const real inside = !as_log ? share : share < K(0.5) ? R(log)(share) : R(log1p)(-rest);
  return high < low || isinf(low) || isinf(high) ? NAN
         : x > low && x < high                   ? inside
                                                 : R(end_probability)(x >= high, lower, as_log);
}

static inline real R(qunif)(real p, real low, real high, int lower, int as_log) {
  const real share = as_log ? (lower ? R(exp)(p) : -R(expm1)(p)) : lower ? p : 1 - p;
  return !R(is_probability)(p, as_log) || high < low || isinf(low) || isinf(high) ? NAN
         : high == low                                                            ? low
                       : low + share * (high - low);
}

static inline real R(dexp)(real x, real rate, int as_log) {
  const real inside = as_log ? R(log)(rate) - x * rate : R(exp)(-x * rate) * rate;
  return 1 / rate <= 0 ? NAN : x < 0 ? R(probability)(0, as_log) : inside;
}

static inline real R(pexp)(real x, real rate, int lower, int as_log) {
  return 1 / rate < 0 ? NAN : R(from_log_upper)(x > 0 ? -x * rate : 0, lower, as_log);
}

static inline real R(qexp)(real p, real rate, int lower, int as_log) {
  const real inside = -R(log_upper)(p, lower, as_log) / rate;
  return 1 / rate < 0 || !R(is_probability)(p, as_log) ? NAN
         : p == R(end_probability)(0, lower, as_log)   ? 0
                                                       : inside;
}

static inline real R(dweibull)(real x, real shape, real scale, int as_log) {
  const real log_z = R(log)(x / scale);
  const real rise = shape == 1 || x == scale ? 0 : (shape - 1) * log_z;
  const real exponent = rise - R(powr)(x / scale, shape);
  const real inside =
      as_log ? exponent + R(log)(shape / scale) : R(exp)(exponent) * (shape / scale);
  return shape <= 0 || scale <= 0 ? NAN
         : x < 0 || x == INFINITY ? R(probability)(0, as_log)
         : x == 0 && shape < 1    ? INFINITY
                                  : inside;
}

static inline real R(pweibull)(real x, real shape, real scale, int lower, int as_log) {
  const real hazard = x > 0 ? R(powr)(x / scale, shape) : 0;
  return shape <= 0 || scale <= 0 ? NAN
         : lower && as_log && x > 0 && hazard < REAL_MIN
             ? shape * R(log)(x / scale)
             : R(from_log_upper)(-hazard, lower, as_log);
}

static inline real R(qweibull)(real p, real shape, real scale, int lower, int as_log) {
  const real hazard = -R(log_upper)(p, lower, as_log);
  const real z = lower && as_log && p < -40 ? R(exp)(p / shape) : R(powr)(hazard, 1 / shape);
  return shape <= 0 || scale <= 0             ? NAN
         : R(is_inner_probability)(p, as_log) ? scale * z
                                              : R(end_quantile)(p, lower, as_log, 0, INFINITY);
}

static inline real R(dcauchy)(real x, real location, real scale, int as_log) {
  const real z = (x - location) / scale;
  const real divisor = REAL_PI * scale * (1 + z * z);
  return scale <= 0                                ? NAN
         : !as_log                                 ? 1 / divisor
         : divisor < INFINITY || scale == INFINITY ? -R(log)(divisor)
                                                   : -R(log)(REAL_PI * scale) - 2 * R(log)(fabs(z));
}

// Gives the angle of the point (x, y), where both are from 0 on, in half turns.
static inline real R(half_turns)(real x, real y) {
#ifdef SLOW_BUILTINS
  // The angle is taken from the nearest of five, which are a sixteenth of a turn apart.
  const real small = x < y ? x : y;
  const real large = x < y ? y : x;
  const real sixteenths = small > K(0.6682) * large ? 2 : small > K(0.1989) * large ? 1 : 0;
  const real slope = sixteenths == 1 ? K(0.41421356237309504880) : sixteenths / 2;
  const real v = large == INFINITY ? 0 : fma(-slope, large, small) / fma(slope, small, large);
  real series = 0;
  _Pragma("unroll") for (int odd = BY_PRECISION(9, 21); odd > 0; odd -= 2) {
    series = fma(series, -v * v, 1 / REAL_PI / odd);
  }
  const real angle = fma(series, v, sixteenths / 8);
  return x < y ? K(0.5) - angle : angle;
#else
  return atan2(y, x) / REAL_PI;
#endif
}

static inline real R(pcauchy)(real x, real location, real scale, int lower, int as_log) {
  const real z = (lower ? x - location : location - x) / scale;
  const real tail = R(half_turns)(fabs(z), 1);
  const real value = as_log ? (z > 0 ? R(log1p)(-tail) : R(log)(tail)) : z > 0 ? 1 - tail : tail;
  return scale <= 0 || isnan(z) ? NAN : value;
}

// Gives the cotangent of so many half turns, from 0 to a half.
static inline real R(cotangent)(real turns) {
  const real angle = REAL_PI * (turns < K(0.25) ? turns : K(0.5) - turns);
  // Lambert's continued fraction makes the tangent `angle * above / below`.
  real above = 0;
  real below = 1;
  _Pragma("unroll") for (int odd = BY_PRECISION(9, 17); odd > 0; odd -= 2) {
    const real next = fma((real)odd, below, -angle * angle * above);
    above = below;
    below = next;
  }
  above *= angle;
  return turns == K(0.25) ? 1
                          : (turns < K(0.25) ? below : above) / (turns < K(0.25) ? above : below);
}

static inline real R(qcauchy)(real p, real location, real scale, int lower, int as_log) {
  const real given = as_log ? R(exp)(p) : p;
  const real z = R(cotangent)(given < K(0.5) ? given : as_log ? 0 - R(expm1)(p) : 1 - p);
  return scale < 0 || scale == INFINITY || !R(is_probability)(p, as_log) ? NAN
         : scale == 0                                                    ? location
                      : location + scale * ((given < K(0.5)) == (lower != 0) ? -z : z);
}
