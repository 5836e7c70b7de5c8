// R's arithmetic on reals, where OpenCL's differs.

static inline int R(signs_differ)(real x, real y) {
  return (x < 0 && y > 0) || (x > 0 && y < 0);
}

// `power` is OpenCL's pow(x, y).
static inline real R(power)(real x, real y, real power) {
  if (y == 2 || x == 1 || y == 0) {
    return y == 2 ? x * x : 1;
  }
  if (isnan(x) || isnan(y)) {
    return x + y;
  }
  if (x == 0) {
    return y > 0 ? 0 : INFINITY;
  }
  if (x < 0 && (isinf(y) || (isinf(x) && floor(y) != y))) {
    return NAN;
  }
  return isinf(x) && y < 0 ? 0 : power;
}

static inline int R(is_simple_power)(real y) {
  return y == 1 || y == 2 || y == 3 || y == 4 || y == -1 || y == K(0.5);
}

static inline real R(simple_power)(real x, real y) {
  // R takes no notice of the sign of a zero.
  const real base = x + 0;
  if (y < 1) {
    return y < 0 ? 1 / base + 0 : sqrt(base);
  }
  const real square = base * base;
  return y == 1 ? base : y == 2 ? square : square * (y == 3 ? base : square);
}

static inline real R(modulo)(real x, real y) {
  if (isnan(x) || isnan(y)) {
    return x + y;
  }
  if (y == 0 || isinf(x)) {
    return NAN;
  }
  const real quotient = trunc(x / y);
  // The product is exact in fma(), which is much faster than fmod().
  real rest = fabs(quotient) < 1 / REAL_EPSILON && isfinite(y) ? fma(-quotient, y, x) : fmod(x, y);
  rest = fabs(rest) >= fabs(y) ? fmod(rest, y) : rest;
  if (!R(signs_differ)(rest, y)) {
    return rest + 0;
  }
  // R works with 64 bits, and gives 0 for a rest that even those cannot hold beside `y`.
  const int vanishes = fabs(rest) < fabs(y) * K(0x1p-65) && fabs(y) <= K(0x1p52);
  return vanishes && BY_PRECISION(1, x / y != 0) ? 0 : rest + y;
}

static inline real R(quotient)(real x, real y) {
  const real quotient = x / y;
  if (y == 0 || !(fabs(quotient) * REAL_EPSILON <= 1)) {
    return quotient;
  }
  if (fabs(quotient) < 1) {
    // With whole numbers here, Oclgrind converts -1 to 1.
    return R(signs_differ)(x, y) ? K(-1.0) : K(0.0);
  }
  const real whole = floor(quotient);
  return whole + floor(fma(-whole, y, x) / y);
}

// `natural` is OpenCL's log(x).
static inline real R(log_base)(real x, real base, real natural) {
  if (isnan(x) || isnan(base)) {
    return x + base;
  }
  return base == 10 ? log10(x) : base == 2 ? log2(x) : natural / log(base);
}

static inline real R(choose)(real x, real y, int prefers_y, int skips_na) {
  if (isnan(y)) {
    return skips_na && !isnan(x) ? x : y;
  }
  return prefers_y || (skips_na && isnan(x)) ? y : x;
}
