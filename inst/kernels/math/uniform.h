// Pairs of uniform and normal numbers from four random words.
// Needs philox.h.

// Midpoints of equal cells, so never 0 or 1. All of it is exact, and so the same on any device.
static inline real R(unit)(uint high, uint low) {
#if REAL_BITS == 64
  return as_double(0x3FF0000000000000UL | upsample(high, low) >> 12) - (1 - DBL_EPSILON / 2);
#else
  return as_float(0x3F800000U | high >> 9) - (1 - FLT_EPSILON / 2);
#endif
}

static inline BY_PRECISION(float2, double2) R(uniform_pair)(uint4 bits) {
  return (BY_PRECISION(float2, double2))(R(unit)(bits.x, bits.y), R(unit)(bits.z, bits.w));
}

#if REAL_BITS == 64
// The root of -2 log(unit), to about an ulp. A unit is never tiny, 1 or NaN, so this leaves out the
// special cases that are half of the work of log(), division and sqrt().
static inline double r_radius_double(double unit) {
  const int exponent = (int)((as_long(unit) - 0x3FE6A09E00000000L) >> 52);
  const double near_one = as_double(as_long(unit) - exponent * (1L << 52));
  const double sum = near_one + 1;
  double inverse = native_recip((float)sum);
  double error = fma(-sum, inverse, 1.0);
  inverse = fma(inverse, fma(error, error, error), inverse);
  double ratio = (near_one - 1) * inverse;
  ratio = fma(fma(-sum, ratio, near_one - 1), inverse, ratio);
  // log(near_one) is twice the inverse hyperbolic tangent of the ratio, which is under 0.172.
  double series = 0;
#pragma unroll
  for (int n = 19; n >= 1; n -= 2) {
    series = n == 19 ? -4.0 / n : fma(series, ratio * ratio, -4.0 / n);
  }
  const double square = fma(series, ratio, exponent * -1.38629436111989061883);
  double scale = native_rsqrt((float)square);
  error = fma(-square * scale, scale, 1.0);
  scale = fma(scale * error, fma(error, 0.375, 0.5), scale);
  const double root = square * scale;
  return fma(fma(-root, root, square), scale / 2, root);
}
#endif

// Box and Muller's transform. A float's 23 bits would cut the tails off at 5.8.
static inline BY_PRECISION(float2, double2) R(normal_pair)(uint4 bits) {
  const real unit =
      BY_PRECISION((float)(upsample(bits.x, bits.y) | 1) * 0x1p-64f, R(unit)(bits.x, bits.y));
  const real radius = BY_PRECISION(sqrt(-2 * log(unit)), r_radius_double(unit));
  // The angle is within an eighth of a turn of an axis, where these series need no reduction.
  const real x = (R(unit)(bits.z, bits.w) - K(0.5)) * K(1.57079632679489661923);
  const real square = x * x;
  real sine = 0;
  real cosine = 0;
  // Without contraction, NVIDIA's compiler folds no product of reals.
  long factorial = BY_PRECISION(3628800L, 20922789888000L);
#pragma unroll
  for (int n = BY_PRECISION(10, 16); n >= 0; n -= 2) {
    sine = fma(sine, -square, 1 / (real)(factorial * (n + 1)));
    cosine = fma(cosine, -square, 1 / (real)factorial);
    factorial /= max(n * (n - 1), 1);
  }
  sine *= x;
  const real signed_radius = bits.w & 1 ? -radius : radius;
  return signed_radius * (bits.w & 2 ? (BY_PRECISION(float2, double2))(sine, cosine)
                                     : (BY_PRECISION(float2, double2))(cosine, sine));
}
