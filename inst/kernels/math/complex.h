// Complex numbers, as vectors of two reals. Infinities are as in annex G of the C standard, which R
// follows: a number with one infinite part is infinite, even if the other is NaN.
#undef pair_t
#define pair_t BY_PRECISION(float2, double2)

static inline int R(complex_is_na)(pair_t z) {
  return (isnan(z.x) && !R(is_nan)(z.x)) || (isnan(z.y) && !R(is_nan)(z.y));
}

static inline int R(complex_is_infinite)(pair_t z) {
  return isinf(z.x) || isinf(z.y);
}

static inline int R(complex_is_finite)(pair_t z) {
  return isfinite(z.x) && isfinite(z.y);
}

// Multiplies two numbers, with no care for infinities.
static inline pair_t R(complex_plain_product)(pair_t a, pair_t b) {
  return (pair_t)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

// Gives an infinite number's direction, and any other with 0 for NaN.
static inline pair_t R(complex_direction)(pair_t z) {
  const pair_t unit = (pair_t)(isinf(z.x) != 0, isinf(z.y) != 0);
  const pair_t rest = (pair_t)(isnan(z.x) ? 0 : z.x, isnan(z.y) ? 0 : z.y);
  return copysign(R(complex_is_infinite)(z) ? unit : rest, z);
}

static inline pair_t R(complex_multiply)(pair_t a, pair_t b) {
  pair_t product = R(complex_plain_product)(a, b);
  if (R(complex_is_finite)(product)) {
    return product;
  }
  // Intel's compiler takes a constant 0 times an infinity for 0, so it must not see one.
  volatile pair_t hidden[] = {a, b};
  a = hidden[0];
  b = hidden[1];
  product = R(complex_plain_product)(a, b);
  if (isnan(product.x) && isnan(product.y) &&
      (R(complex_is_infinite)(a) || R(complex_is_infinite)(b))) {
    return R(complex_plain_product)(R(complex_direction)(a), R(complex_direction)(b)) * INFINITY;
  }
  return product;
}

// Divides by Smith's method, in which no square overflows.
static inline pair_t R(complex_divide)(pair_t a, pair_t b) {
  const bool is_steep = fabs(b.x) < fabs(b.y);
  const real ratio = is_steep ? b.x / b.y : b.y / b.x;
  const real shrink = fmax(fabs(b.x), fabs(b.y)) > 1 ? K(0.5) : 1;
  const pair_t top = a * shrink;
  const real bottom =
      is_steep ? b.x * shrink * ratio + b.y * shrink : b.y * shrink * ratio + b.x * shrink;
  const pair_t quotient = (is_steep ? (pair_t)(top.x * ratio + top.y, top.y * ratio - top.x)
                                    : (pair_t)(top.y * ratio + top.x, top.y - top.x * ratio)) /
                          bottom;
  if (!isnan(quotient.x) || !isnan(quotient.y)) {
    return quotient;
  }
  const pair_t turned =
      R(complex_plain_product)(R(complex_direction)(a), R(complex_direction)(b) * (pair_t)(1, -1));
  return b.x == 0 && b.y == 0                                   ? a * copysign((real)INFINITY, b.x)
         : R(complex_is_infinite)(a) && R(complex_is_finite)(b) ? turned * INFINITY
         : R(complex_is_infinite)(b) && R(complex_is_finite)(a) ? turned * 0
                                                                : quotient;
}

// Scales by a power of two, so that no square overflows. A driver's hypot() can be ten times
// slower.
static inline real R(complex_modulus)(pair_t z) {
  const real size = fabs(z.x) > fabs(z.y) ? fabs(z.x) : fabs(z.y);
  const real large = BY_PRECISION(0x1p90f, 0x1p600);
  const real limit = BY_PRECISION(0x1p40f, 0x1p400);
  const pair_t near = z * (size > limit ? 1 / large : size < 1 / limit ? large : 1);
  const real root = sqrt(near.x * near.x + near.y * near.y);
  return R(complex_is_infinite)(z) ? INFINITY
         : isunordered(z.x, z.y)   ? z.x + z.y
                                   : root * (size > limit       ? large
                                             : size < 1 / limit ? 1 / large
                                                                : 1);
}

static inline real R(complex_argument)(pair_t z) {
  return isunordered(z.x, z.y) ? z.x + z.y : atan2(z.y, z.x);
}
