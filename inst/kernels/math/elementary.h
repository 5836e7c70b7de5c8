// Exponentials and logarithms of one number. A GPU has its own. Those of a CPU's driver are fast
// only on vectors, so with SLOW_BUILTINS they are worked out here, with no branch.

#undef REAL_LOG_2
#undef REAL_LOG_2_HIGH
#undef REAL_LOG_2_LOW
#undef REAL_PI
#define REAL_LOG_2 K(0.69314718055994530942)
// The first of these is so short that its product with any exponent is exact.
#define REAL_LOG_2_HIGH BY_PRECISION(0x1.62e4p-1f, 0x1.62e42feep-1)
#define REAL_LOG_2_LOW BY_PRECISION(1.42860682e-6f, 1.9082149292705878e-10)
#define REAL_PI K(3.14159265358979323846)

// Gives 2 * atanh(v) - 2 * v, for v from -0.2 to 0.2.
static inline real R(atanh_rest)(real v) {
  const real square = v * v;
  real series = 0;
  _Pragma("unroll") for (int odd = BY_PRECISION(9, 21); odd > 1; odd -= 2) {
    series = fma(series, square, K(2.0) / odd);
  }
  return series * square * v;
}

#ifdef SLOW_BUILTINS
// Gives 2^k, which must be a normal number.
static inline real R(two_to)(real_word_t k) {
  return REAL_OF_WORD((k + BY_PRECISION(127, 1023)) << REAL_FRACTION_BITS);
}

// Gives exp(x), or if it `takes_one`, expm1(x).
static inline real R(exponential)(real x, bool takes_one) {
  const real limit = BY_PRECISION(110, 760);
  x = x < -limit ? -limit : x > limit ? limit : x;
  // Adding this leaves the nearest whole number in the lowest bits.
  const real shifter = BY_PRECISION(0x1.8p23f, 0x1.8p52);
  const real shifted = fma(x, 1 / REAL_LOG_2, shifter);
  const real_word_t k = REAL_TO_WORD(shifted) - REAL_TO_WORD(shifter);
  const real r = fma(shifter - shifted, REAL_LOG_2_LOW, fma(shifter - shifted, REAL_LOG_2_HIGH, x));
  real factorial = BY_PRECISION(K(5040.0), K(6227020800.0));
  real series = 0;
  _Pragma("unroll") for (int n = BY_PRECISION(7, 13); n > 1; n--) {
    series = fma(series, r, 1 / factorial);
    factorial /= n;
  }
  const real rest = fma(series * r, r, r);
  const real first = R(two_to)(k >> 1);
  const real second = R(two_to)(k - (k >> 1));
  const real whole = fma(rest, first, first) * second;
  return !takes_one ? whole : x > 40 ? whole : fma(rest, first * second, first * second - 1);
}

// Gives log(one + x), where `one` is 0 or 1. Most of what its rounding loses goes in `lost`.
static inline real R(logarithm)(real one, real x, real *lost) {
  const real sum = one + x;
  const bool is_tiny = sum < K(0x1p-60);
  const bool is_huge = sum > K(0x1p60);
  const real scale = is_tiny ? K(0x1p60) : is_huge ? K(0x1p-60) : 1;
  const real_word_t k =
      (REAL_TO_WORD(sum * scale) - REAL_TO_WORD(K(0.70710678))) >> REAL_FRACTION_BITS;
  const real factor = R(two_to)(-k);
  const real f = fma(x * scale, factor, one * scale * factor - 1);
  const real octaves = (int)k + (is_tiny ? -60 : is_huge ? 60 : 0);
  const real v = f / (2 + f);
  const real rest = fma(octaves, REAL_LOG_2_LOW, fma(-v, f, R(atanh_rest)(v)));
  const real value = fma(octaves, REAL_LOG_2_HIGH, f + rest);
  *lost = fma(octaves, REAL_LOG_2_HIGH, -value) + f + rest;
  return sum > 0 ? (sum < INFINITY ? value : sum) : sum == 0 ? -INFINITY : NAN;
}

// Gives x^y, for x from 0 on and y above 0.
static inline real R(exp_of_log)(real x, real y) {
  real lost;
  const real logarithm = R(logarithm)(0, x, &lost);
  const real exponent = y * logarithm;
  const real rest = fma(y, lost, fma(y, logarithm, -exponent));
  const real value = R(exponential)(exponent, false);
  return x == 1 || y == 1 ? x : value > 0 && value < INFINITY ? fma(value, rest, value) : value;
}
#define r_builtin_or(builtin, own) own
// Before a short loop with a large body.
#define R_AS_VECTOR _Pragma("clang loop unroll(disable) vectorize_width(4)")
#else
#define r_builtin_or(builtin, own) builtin
#define R_AS_VECTOR _Pragma("nounroll")
#endif

static inline real R(exp)(real x) {
  return r_builtin_or(exp(x), R(exponential)(x, false));
}

static inline real R(expm1)(real x) {
  return r_builtin_or(expm1(x), R(exponential)(x, true));
}

static inline real R(log)(real x) {
  real lost;
  return r_builtin_or(log(x), R(logarithm)(0, x, &lost));
}

static inline real R(log1p)(real x) {
  real lost;
  return r_builtin_or(log1p(x), R(logarithm)(1, x, &lost));
}

// Gives x^y, for x from 0 on and y above 0.
static inline real R(powr)(real x, real y) {
  return r_builtin_or(pow(x, y), R(exp_of_log)(x, y));
}
