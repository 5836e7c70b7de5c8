// The elementary functions of complex numbers. On a branch cut, sqrt() and log() go by the sign of
// the zero, and the inverse functions by R's rule, which ignores it.
// Needs complex.h, rounding.h.

// Gives the root whose real part is not below 0.
static inline pair_t R(complex_sqrt)(pair_t z) {
  if (isinf(z.y)) {
    return (pair_t)(INFINITY, z.y);
  }
  if (isinf(z.x)) {
    const real other = isnan(z.y) ? z.y : 0;
    return z.x > 0 ? (pair_t)(z.x, copysign(other, z.y)) : (pair_t)(other, copysign(z.x, z.y));
  }
  const real size = fmax(fabs(z.x), fabs(z.y));
  const real scale = size > 1 ? K(0.5) : K(0x1p30);
  const pair_t near = z * scale * scale;
  const real larger = sqrt((fabs(near.x) + hypot(near.x, near.y)) / 2);
  const real smaller = larger == 0 ? 0 : fabs(near.y) / (2 * larger);
  return (z.x >= 0 ? (pair_t)(larger, copysign(smaller, z.y))
                   : (pair_t)(smaller, copysign(larger, z.y))) /
         scale;
}

// Multiplies `factor` by exp(x), which may overflow by itself. An exact 0 stays one.
static inline real R(grown)(real factor, real x) {
  const real root = exp(x / 2);
  return factor == 0 ? factor : x > 80 ? factor * root * root : factor * exp(x);
}

static inline pair_t R(complex_exp)(pair_t z) {
  if (isinf(z.x) && !isfinite(z.y)) {
    return z.x > 0 ? (pair_t)(z.x, NAN) : (pair_t)(0, 0);
  }
  return (pair_t)(R(grown)(cos(z.y), z.x), R(grown)(sin(z.y), z.x));
}

static inline pair_t R(complex_log)(pair_t z) {
  const real larger = fmax(fabs(z.x), fabs(z.y));
  const real smaller = fmin(fabs(z.x), fabs(z.y));
  const real scale = larger > 2 ? K(0.5) : larger < REAL_MIN ? K(0x1p60) : 1;
  const real size = larger > K(0.7) && larger < K(1.4) && !isunordered(z.x, z.y)
                        ? log1p(fma(smaller, smaller, (larger - 1) * (larger + 1))) / 2
                        : log(R(complex_modulus)(z * scale)) - log(scale);
  return (pair_t)(size, R(complex_argument)(z));
}

// Gives (`even` cosh(x), `odd` sinh(x)), where a factor of exactly 0 stays one.
static inline pair_t R(hyperbolic_parts)(real x, real even, real odd) {
  if (fabs(x) > 40) {
    return (pair_t)(R(grown)(even / 2, fabs(x)), R(grown)(odd / 2, fabs(x)) * sign(x));
  }
  return (pair_t)(even == 0 ? even : even * cosh(x), x == 0 && isnan(odd)   ? x
                                                     : odd == 0 && isnan(x) ? odd
                                                                            : odd * sinh(x));
}

static inline pair_t R(complex_cosh)(pair_t z) {
  return isinf(z.x) && !isfinite(z.y) ? (pair_t)(INFINITY, NAN)
                                      : R(hyperbolic_parts)(z.x, cos(z.y), sin(z.y));
}

static inline pair_t R(complex_sinh)(pair_t z) {
  return isinf(z.x) && !isfinite(z.y) ? (pair_t)(INFINITY, NAN)
                                      : R(hyperbolic_parts)(z.x, sin(z.y), cos(z.y)).yx;
}

static inline pair_t R(complex_tanh)(pair_t z) {
  if (fabs(z.x) > 25) {
    const real rest = isinf(z.x) ? 0 : 4 * sin(z.y) * cos(z.y) * exp(-2 * fabs(z.x));
    return (pair_t)(isnan(rest) ? rest : sign(z.x), rest);
  }
  const real across = cos(z.y);
  const real along = sinh(z.x);
  const real bottom = along * along + across * across;
  return (pair_t)(z.x == 0 ? z.x : along * cosh(z.x) / bottom,
                  z.y == 0 ? z.y : sin(z.y) * across / bottom);
}

#define TURNED(z) ((z).yx * (pair_t)(-1, 1))
#define UNTURNED(z) ((z).yx * (pair_t)(1, -1))

static inline pair_t R(complex_cos)(pair_t z) {
  return R(complex_cosh)(TURNED(z));
}

static inline pair_t R(complex_sin)(pair_t z) {
  return isinf(z.y) && !isfinite(z.x) ? (pair_t)(NAN, INFINITY)
                                      : UNTURNED(R(complex_sinh)(TURNED(z)));
}

static inline pair_t R(complex_tan)(pair_t z) {
  const pair_t tangent = UNTURNED(R(complex_tanh)(TURNED(z)));
  return (pair_t)(tangent.x, fabs(z.y) > 25 ? sign(z.y) : tangent.y);
}

// Gives the real parts of asin(z) and acos(z), and the imaginary part of the first, by Kahan's
// formulas. R's cuts are continuous from below on the right, and from above on the left.
static inline BY_PRECISION(float3, double3) R(arc_parts)(pair_t z) {
  z.y = z.y == 0 && fabs(z.x) > 1 ? copysign((real)0, -z.x) : z.y;
  if (isinf(z.x) && z.y == 0) {
    return (BY_PRECISION(float3, double3))(NAN, NAN, -z.x);
  }
  if (z.x == 0 && isnan(z.y)) {
    return (BY_PRECISION(float3, double3))(z.x, K(1.57079632679489661923), z.y);
  }
  if (fmax(fabs(z.x), fabs(z.y)) > 1 / REAL_EPSILON) {
    return (BY_PRECISION(float3, double3))(
        atan2(z.x, fabs(z.y)), atan2(fabs(z.y), z.x),
        copysign(R(complex_log)(z).x + K(0.69314718055994530942), z.y));
  }
  const pair_t less = R(complex_sqrt)((pair_t)(1 - z.x, -z.y));
  const pair_t more = R(complex_sqrt)((pair_t)(1 + z.x, z.y));
  return (BY_PRECISION(float3, double3))(atan2(z.x, less.x * more.x - less.y * more.y),
                                         2 * atan2(less.x, more.x),
                                         asinh(less.x * more.y - less.y * more.x));
}

static inline pair_t R(complex_asin)(pair_t z) {
  return R(arc_parts)(z).xz;
}

static inline pair_t R(complex_acos)(pair_t z) {
  return R(arc_parts)(z).yz * (pair_t)(1, -1);
}

// R's cuts are continuous from the right above, and from the left below.
static inline pair_t R(complex_atan)(pair_t z) {
  const real x = z.x == 0 && fabs(z.y) > 1 ? copysign((real)0, z.y) : z.x;
  const real y = fabs(z.y);
  if ((x == 0 && isinf(y)) || (isnan(x) && y == 0)) {
    return (pair_t)(NAN, y == 0 ? z.y : NAN);
  }
  if (fmax(fabs(x), y) > 1 / REAL_EPSILON) {
    const real rest = R(complex_is_infinite)(z) ? 0 : -R(complex_divide)((pair_t)(1, 0), z).y;
    return (pair_t)(isnan(x) ? x : copysign(K(1.57079632679489661923), x), rest);
  }
  const real growth = y == 1 ? log(sqrt(4 + x * x)) / 2 - log(fabs(x)) / 2
                             : log1p(4 * y / ((1 - y) * (1 - y) + x * x)) / 4;
  return (pair_t)(atan2(2 * x, (1 - y) * (1 + y) - x * x) / 2, copysign(growth, z.y));
}

// R makes these three of the others, by products with i that lose a part beside an infinite one.
#define TIMES_I(z, sign) R(complex_multiply)((pair_t)(0, 1) * (sign), z)

static inline pair_t R(complex_asinh)(pair_t z) {
  return R(complex_divide)(R(complex_asin)(TIMES_I(z, 1)), (pair_t)(0, 1));
}

static inline pair_t R(complex_acosh)(pair_t z) {
  const pair_t turned = TIMES_I(R(complex_acos)(z), 1);
#ifdef ACOSH_IS_TURNED_ACOS
  return turned;
#else
  return turned.x < 0 ? -turned : turned;
#endif
}

static inline pair_t R(complex_atanh)(pair_t z) {
  return TIMES_I(R(complex_atan)(TIMES_I(z, -1)), 1);
}

static inline pair_t R(complex_log_base)(pair_t z, pair_t base) {
  return R(complex_divide)(R(complex_log)(z), R(complex_log)(base));
}

static inline pair_t R(complex_log2)(pair_t z) {
  return R(complex_log_base)(z, (pair_t)(2, 0));
}

static inline pair_t R(complex_log10)(pair_t z) {
  return R(complex_log_base)(z, (pair_t)(10, 0));
}

// A whole power up to 65536 is a product of squares, as in R.
static inline pair_t R(complex_power)(pair_t z, pair_t power) {
  if (power.x == 0 && power.y == 0) {
    return (pair_t)(1, 0);
  }
  if (z.x == 0 && z.y == 0) {
    return power.y == 0 ? (pair_t)(isnan(power.x) ? power.x
                                   : power.x > 0  ? 0
                                                  : INFINITY,
                                   0)
                        : (pair_t)NAN;
  }
  if (power.y != 0 || power.x != trunc(power.x) || fabs(power.x) > 65536) {
    return R(complex_exp)(R(complex_multiply)(power, R(complex_log)(z)));
  }
  pair_t product = fabs(power.x) == 1 ? z : (pair_t)(1, 0);
  for (int rest = fabs(power.x) == 1 ? 0 : (int)fabs(power.x); rest > 0; rest /= 2) {
    product = rest % 2 ? R(complex_multiply)(product, z) : product;
    z = R(complex_multiply)(z, z);
  }
  return power.x < 0 ? R(complex_divide)((pair_t)(1, 0), product) : product;
}

static inline pair_t R(complex_round)(pair_t z, float digits) {
  return (pair_t)(R(round)(z.x, digits), R(round)(z.y, digits));
}

// Both parts are rounded at the place that the larger one decides.
static inline pair_t R(complex_signif)(pair_t z, float digits) {
  const real size = fmax(isfinite(z.x) ? fabs(z.x) : 0, isfinite(z.y) ? fabs(z.y) : 0);
  if (size == 0 || digits > 306) {
    return z;
  }
  return R(complex_round)(
      z, isnan(digits) ? digits : fmax(floor(digits + 0.5f), 1) - (float)floor(log10(size)) - 1);
}
