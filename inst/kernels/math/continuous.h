// The gamma, beta, t and F distributions. No argument is NaN. A `term` is what depends only on the
// parameters, from the function that is named beside it.
// Needs inverse.h, closed_form.h.

// Gives a shape that saddle() can take.
static inline real R(normal_shape)(real shape) {
  return shape < 4 * REAL_MIN ? 4 * REAL_MIN : shape;
}

// The term of dgamma().
static inline real R(gamma_scale)(real shape, real scale) {
  return R(log_peak)(shape) + R(log)(shape / R(normal_shape)(shape)) - R(log)(scale);
}

static inline real R(dgamma)(real x, real shape, real scale, int as_log, real term) {
  const real y = scale == 1 ? x : x / scale;
  const R(saddle_t) saddle = R(saddle)(R(normal_shape)(shape), y);
  const real value = R(from_log)(term + saddle.log_ratio - saddle.deviance, as_log);
  if (y > 0 && y < INFINITY && x > 0 && term > -INFINITY) {
    return value;
  }
  return shape < 0 || scale <= 0 ? NAN
         : x != 0 || shape > 1   ? R(probability)(0, as_log)
         : shape < 1             ? INFINITY
         : as_log                ? -R(log)(scale)
                                 : 1 / scale;
}

// The term is log_peak(shape).
static inline real R(pgamma)(real x, real shape, real scale, int lower, int as_log, real term) {
  x /= scale;
  if (shape < 0 || scale <= 0 || isnan(x) || (shape == INFINITY && x > 0 && x < 1)) {
    return NAN;
  }
  if (x <= 0 || x == INFINITY || shape == 0 || shape == INFINITY) {
    return R(end_probability)(x > 0 && x >= shape, lower, as_log);
  }
  return R(tail_value)(R(incomplete)(shape, INFINITY, x, 1, term, 0), lower, as_log);
}

// The term is log_peak(shape).
static inline real R(qgamma)(real p, real shape, real scale, int lower, int as_log, real term) {
  if (!R(is_inner_probability)(p, as_log)) {
    return R(end_quantile)(p, lower, as_log, 0, INFINITY);
  }
  if (shape <= 0 || scale <= 0 || shape == INFINITY) {
    return shape < 0 || scale <= 0 ? NAN : shape;
  }
  return scale * R(root_odds)(R(incomplete_root)(p, shape, INFINITY, term, NAN, lower, as_log));
}

// Gives where a beta distribution with a shape of 0 or infinity has all its mass. With two shapes
// of 0 it is at both ends, and this gives -1.
static inline real R(beta_point)(real a, real b) {
  return a == b ? (a == 0 ? -1 : K(0.5)) : a > b;
}

static inline bool R(is_usual_beta)(real a, real b) {
  return a > 0 && b > 0 && a < INFINITY && b < INFINITY;
}

// The term of dbeta(). Above shapes of 2 the density is a binomial chance, with no logarithm.
static inline real R(beta_scale)(real a, real b) {
  const int shift = a > 2 && b > 2;
  return R(log_joint_peak)(a - shift, b - shift) + R(log)(shift ? a + b - 1 : R(tail_slope)(a, b));
}

static inline real R(dbeta)(real x, real a, real b, int as_log, real term) {
  if (x > 0 && x < 1 && R(is_usual_beta)(a, b)) {
    const int shift = a > 2 && b > 2;
    const real value = term - R(joint_deviance)(a - shift, b - shift, x, 1 - x);
    return R(from_log)(a == 1 && b == 1 ? 0 : shift ? value : value - R(log)(x * (1 - x)), as_log);
  }
  if (a < 0 || b < 0 || x < 0 || x > 1) {
    return a < 0 || b < 0 ? NAN : R(probability)(0, as_log);
  }
  if (!R(is_usual_beta)(a, b)) {
    const real point = R(beta_point)(a, b);
    return (point < 0 ? x == 0 || x == 1 : x == point) ? INFINITY : R(probability)(0, as_log);
  }
  const real near = x == 0 ? a : b;
  const real value = near > 1 ? 0 : near < 1 ? INFINITY : x == 0 ? b : a;
  return as_log ? R(log)(value) : value;
}

// The term is log_joint_peak(a, b).
static inline real R(pbeta)(real x, real a, real b, int lower, int as_log, real term) {
  if (a < 0 || b < 0 || x < 0 || x >= 1 || (x == 0 && R(is_usual_beta)(a, b))) {
    return a < 0 || b < 0 ? NAN : R(end_probability)(x >= 1, lower, as_log);
  }
  if (!R(is_usual_beta)(a, b)) {
    const real point = R(beta_point)(a, b);
    return point < 0 ? (as_log ? -REAL_LOG_2 : K(0.5))
                     : R(end_probability)(x >= point, lower, as_log);
  }
  return R(tail_value)(R(incomplete)(a, b, x, 1 - x, term, 0), lower, as_log);
}

// The term is log_joint_peak(a, b).
static inline real R(qbeta)(real p, real a, real b, int lower, int as_log, real term) {
  if (a < 0 || b < 0 || !R(is_inner_probability)(p, as_log)) {
    return a < 0 || b < 0 ? NAN : R(end_quantile)(p, lower, as_log, 0, 1);
  }
  const real even = as_log ? -REAL_LOG_2 : K(0.5);
  if (!R(is_usual_beta)(a, b) || (a == b && p == even)) {
    const real point = R(is_usual_beta)(a, b) ? -1 : R(beta_point)(a, b);
    return point >= 0 ? point : p == even ? K(0.5) : p > even;
  }
  const real odds = R(root_odds)(R(incomplete_root)(p, a, b, term, NAN, lower, as_log));
  return odds < 1 ? odds / (1 + odds) : 1 - 1 / (1 + odds);
}

// The term of dt().
static inline real R(t_scale)(real df) {
  return R(rising_excess)(df / 2, K(0.5)) + R(log1p)(1 / df) / 2 - LOG_SQRT_2PI;
}

static inline real R(dt)(real x, real df, int as_log, real term) {
  const real ratio = x / df * x;
  const bool is_far = ratio > 1 / REAL_EPSILON;
  const real fall = df == INFINITY ? K(0.5) * x * x
                    : is_far       ? (df + 1) * (R(log)(fabs(x)) - R(log)(df) / 2)
                                   : (df + 1) / 2 * R(log1p)(ratio);
  return df <= 0 ? NAN : R(from_log)(term - fall, as_log);
}

// Past so many degrees of freedom, the next four take them for infinite.
#undef MAX_DF
#define MAX_DF BY_PRECISION(1e15f, 1e100)

// Gives the second shape of the beta distribution behind t or F.
static inline real R(shape_of_df)(real df) {
  return df > MAX_DF ? INFINITY : df / 2;
}

// The term of pt() and qt().
static inline real R(t_peak)(real df) {
  return R(log_joint_peak)(K(0.5), R(shape_of_df)(df));
}

static inline real R(pt)(real x, real df, int lower, int as_log, real term) {
  // The root of the odds is kept where its square is a normal number.
  const real bound = BY_PRECISION(1e15f, 1e140);
  const real root = fabs(x) / sqrt(df > MAX_DF ? 2 : df);
  if (df <= 0 || isinf(x) || root < 1 / bound) {
    return df <= 0    ? NAN
           : isinf(x) ? R(end_probability)(x > 0, lower, as_log)
           : as_log   ? -REAL_LOG_2
                      : K(0.5);
  }
  const real odds = root > bound && df <= MAX_DF ? bound * bound : root * root;
  const real y = df > MAX_DF ? 1 : 1 / (1 + odds);
  const real beyond =
      root > bound && df <= MAX_DF ? 2 * (R(log)(bound) - R(log)(fabs(x)) + R(log)(df) / 2) : 0;
  const R(tail_t) tail = R(incomplete)(K(0.5), R(shape_of_df)(df), odds * y, y, term, beyond);
  const bool is_small = (x < 0) == (lower != 0);
  const real both = R(tail_value)(tail, false, as_log && is_small);
  return is_small ? (as_log ? both - REAL_LOG_2 : both / 2)
         : as_log ? R(log1p)(-both / 2)
                  : 1 - both / 2;
}

static inline real R(qt)(real p, real df, int lower, int as_log, real term) {
  if (!R(is_inner_probability)(p, as_log)) {
    return R(end_quantile)(p, lower, as_log, -INFINITY, INFINITY);
  }
  const real even = as_log ? -REAL_LOG_2 : K(0.5);
  if (df <= 0 || p == even) {
    return df <= 0 ? NAN : 0;
  }
  const real both =
      p < even ? (as_log ? p + REAL_LOG_2 : 2 * p) : 2 * (as_log ? -R(expm1)(p) : 1 - p);
  const bool is_log = as_log && p < even;
  const real tail = (is_log ? R(exp)(both) : both) / 2;
  real size = df == 1 ? R(cotangent)(tail) : (1 - 2 * tail) / sqrt(2 * tail * (1 - tail));
  if ((df != 1 && df != 2) || tail < REAL_MIN) {
    // Gaver and Kafadar's approximation.
    const real z = R(qnorm)(tail, 0, 1, true, false);
    const real odds = R(expm1)(z * z * ((df - K(1.5)) / (df - 1)) / (df - 1));
    const real guess = df > 2 && df <= MAX_DF ? R(log)(odds) : NAN;
    const R(root_t) root =
        R(incomplete_root)(both, K(0.5), R(shape_of_df)(df), term, guess, false, is_log);
    size = sqrt(root.odds) * sqrt(df > MAX_DF ? 2 : df) * R(exp)(root.step / 2);
  }
  return (p < even) == (lower != 0) ? -size : size;
}

// The beta or gamma distribution behind F. With infinite first degrees of freedom it is that of 1 /
// F.
typedef struct {
  real a;
  real b;
  // The odds are F times this.
  real factor;
  bool flips;
} R(ratio_t);

static inline R(ratio_t) R(f_ratio)(real df1, real df2) {
  const bool flips = df1 > MAX_DF;
  const real a = (flips ? df2 : df1) / 2;
  const real b = R(shape_of_df)(flips ? df1 : df2);
  return (R(ratio_t)){a, b, b == INFINITY ? a : a / b, flips};
}

// The term of df(), pf() and qf().
static inline real R(f_peak)(real df1, real df2) {
  const R(ratio_t) f = R(f_ratio)(df1, df2);
  return R(log_joint_peak)(f.a, f.b);
}

static inline real R(df)(real x, real df1, real df2, int as_log, real term) {
  if (df1 <= 0 || df2 <= 0 || x <= 0 || x == INFINITY || (df1 > MAX_DF && df2 > MAX_DF)) {
    const bool is_pole = x == 0 ? df1 < 2 : x == 1;
    const bool has_no_limit =
        x == INFINITY && (df1 == INFINITY ? df2 < 2 : df1 < 2 && df2 < INFINITY);
    return df1 <= 0 || df2 <= 0 || has_no_limit ? NAN
           : is_pole                            ? INFINITY
                                                : R(probability)(x == 0 && df1 == 2, as_log);
  }
  const R(ratio_t) f = R(f_ratio)(df1, df2);
  const real odds = f.flips ? f.factor / x : f.factor * x;
  const real y = 1 / (1 + odds);
  const real gap = (f.flips ? (x - 1) / x : 1 - x) * (f.b == INFINITY ? 1 : y) * f.a;
  const real means[] = {f.b == INFINITY ? odds : (f.a + f.b) * (odds < INFINITY ? odds * y : 1),
                        (f.a + f.b) * y};
  const real fall = R(deviance_of_gap)(f.a, means[0], gap) +
                    (f.b == INFINITY ? 0 : R(deviance_of_gap)(f.b, means[1], -gap));
  return R(from_log)(term - fall + R(saddle)(R(normal_shape)(R(tail_slope)(f.a, f.b)), x).log_ratio,
                     as_log);
}

static inline real R(pf)(real x, real df1, real df2, int lower, int as_log, real term) {
  const R(ratio_t) f = R(f_ratio)(df1, df2);
  const real odds = f.flips ? f.factor / x : f.factor * x;
  if (df1 <= 0 || df2 <= 0 || x <= 0 || odds == 0 || odds == INFINITY || f.a > MAX_DF) {
    return df1 <= 0 || df2 <= 0 ? NAN
           : x == 1             ? (as_log ? -REAL_LOG_2 : K(0.5))
                                : R(end_probability)(x > 1, lower, as_log);
  }
  const real y = f.b == INFINITY ? 1 : 1 / (1 + odds);
  return R(tail_value)(R(incomplete)(f.a, f.b, odds * y, y, term, 0), f.flips ? !lower : lower,
                       as_log);
}

static inline real R(qf)(real p, real df1, real df2, int lower, int as_log, real term) {
  const R(ratio_t) f = R(f_ratio)(df1, df2);
  if (df1 <= 0 || df2 <= 0 || !R(is_inner_probability)(p, as_log) || f.a > MAX_DF) {
    return df1 <= 0 || df2 <= 0                 ? NAN
           : R(is_inner_probability)(p, as_log) ? 1
                                                : R(end_quantile)(p, lower, as_log, 0, INFINITY);
  }
  const R(root_t) root =
      R(incomplete_root)(p, f.a, f.b, term, NAN, f.flips ? !lower : lower, as_log);
  const real ratio = root.odds / f.factor * R(exp)(root.step);
  return f.flips ? 1 / ratio : ratio;
}
