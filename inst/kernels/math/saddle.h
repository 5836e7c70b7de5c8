// The parts of a density in Loader's saddle-point form, none of which cancel. For any count
// a from 0 on, whole or not, the logarithm of Poisson's chance is log_peak(a) - deviance(a, mean).
// Needs elementary.h.

typedef struct {
  // log(a / x)
  real log_ratio;
  // a * log(a / x) + x - a
  real deviance;
} R(saddle_t);

// Compares a normal number a with a finite x, both above 0.
//
// It takes x to within half an octave of a, where both results are series in one quotient.
static inline R(saddle_t) R(saddle)(real a, real x) {
  const bool is_tiny = x < REAL_MIN;
  const real_word_t bits = REAL_TO_WORD(is_tiny ? x * K(0x1p60) : x);
  const real_word_t shift =
      (REAL_TO_WORD(a) - bits + ((real_word_t)1 << (REAL_FRACTION_BITS - 1))) >> REAL_FRACTION_BITS;
  const real near = REAL_OF_WORD(bits + (shift << REAL_FRACTION_BITS));
  const real octaves = (int)shift + (is_tiny ? 60 : 0);
  const real v = (a - near) / (a + near);
  const real rest = fma(octaves, REAL_LOG_2_LOW, R(atanh_rest)(v));
  return (R(saddle_t)){fma(octaves, REAL_LOG_2_HIGH, fma(K(2.0), v, rest)),
                       fma(a, octaves * REAL_LOG_2_HIGH, x - near) + fma(a - near, v, a * rest)};
}

// Gives a * log(a / x) + x - a, for a finite a and any x, both from 0 on.
static inline real R(deviance)(real a, real x) {
  const real usual = R(saddle)(a, x).deviance;
  return a < 2 * REAL_MIN ? x : x > 0 && x < INFINITY ? usual : INFINITY;
}

// Does that for an x that has been rounded, where a - x is better known as `gap`.
static inline real R(deviance_of_gap)(real a, real x, real gap) {
  return R(deviance)(a, x) + (fabs(gap) < a / 4 ? gap / x * (gap - (a - x)) : 0);
}

// Those of Stirling's series, which are Bernoulli's numbers B(2k) / (2k * (2k - 1)), from the last.
constant real R(stirling_coefficients)[] = {K(1.0) / 156,   K(-691.0) / 360360, K(1.0) / 1188,
                                            K(-1.0) / 1680, K(1.0) / 1260,      K(-1.0) / 360,
                                            K(1.0) / 12};

// Gives log(z!) less Stirling's formula for it, for z from 10 on.
static inline real R(stirling_error)(real z) {
  const real inverse = 1 / z;
  real series = 0;
  _Pragma("unroll") for (int i = BY_PRECISION(4, 0); i < 7; i++) {
    series = fma(series, inverse * inverse, R(stirling_coefficients)[i]);
  }
  return series * inverse;
}

// From tools/coefficients.R.
constant real R(small_peaks)[] = {K(0.00000000000000000e+00),  K(-1.00000000000000000e+00),
                                  K(-1.30685281944005460e+00), K(-1.49592260322372583e+00),
                                  K(-1.63287638586838324e+00), K(-1.74030218061154418e+00),
                                  K(-1.82869439664177103e+00), K(-1.90379031767822116e+00),
                                  K(-1.96907056930656288e+00), K(-2.02680628405549523e+00)};

// Gives log_peak(a) for an a that is whole, or from 10 on.
static inline real R(log_peak_of_count)(real a) {
  return a < 10 ? R(small_peaks)[a > 0 ? (int)a : 0]
                : -K(0.91893853320467274178) - K(0.5) * R(log)(a) - R(stirling_error)(a);
}

// Gives log(a^a * exp(-a) / a!), for a from 0 on.
static inline real R(log_peak)(real a) {
  if (!(a > 0 && a < 10) || a == (int)a) {
    return R(log_peak_of_count)(a);
  }
  const real z = a + 10;
  real rising = 1;
  real power = 1;
  _Pragma("unroll") for (int i = 1; i <= 10; i++) {
    rising *= a + i;
    power *= z;
  }
  // The constant is exp(10) / sqrt(2 * pi).
  const real rest = K(8787.2884933643468) * rising / (power * sqrt(z));
  return R(log)(rest) - R(stirling_error)(z) +
         (a < 2 * REAL_MIN ? 0 : a * R(saddle)(a, z).log_ratio);
}

// Gives the greatest logarithm of a binomial chance of a successes and b failures. An infinite b
// gives that of Poisson's.
static inline real R(log_joint_peak)(real a, real b) {
  real peaks[4];
  R_AS_VECTOR for (int i = 0; i < r_builtin_or(3, 4); i++) {
    peaks[i] = R(log_peak)(i == 0 ? a : i == 1 ? b : a + b);
  }
  return b < INFINITY ? peaks[0] + (peaks[1] - peaks[2]) : peaks[0];
}

// Gives how far that logarithm is below its peak, where the two have the chances x and y.
static inline real R(joint_deviance)(real a, real b, real x, real y) {
  return R(deviance)(a, (a + b) * x) + R(deviance)(b, (a + b) * y);
}

// Gives lgamma(b + a) - lgamma(b) - a * log(b + a), with an error that shrinks with a.
static inline real R(rising_excess)(real b, real a) {
  real z = b;
  // The product of the (z + a) / z that are stepped over, less 1.
  real excess = 0;
  for (int i = 0; i < 10 && z < 10; i++, z += 1) {
    excess = fma(a / z, 1 + excess, excess);
  }
  const real from = 1 / z;
  const real to = 1 / (z + a);
  real series = 0;
  real slope = 0;
  _Pragma("unroll") for (int i = BY_PRECISION(4, 0); i < 7; i++) {
    slope = fma(slope, from * from, series);
    series = fma(series, to * to, R(stirling_coefficients)[i]);
  }
  const real errors = -a * from * to * fma(from * (from + to), slope, series);
  const real value = fma(z - K(0.5), R(log1p)(a * from), -a) + errors;
  return b == INFINITY ? 0
         : b >= 10     ? value
                       : value + a * R(log)((z + a) / (b + a)) - R(log1p)(excess);
}

// Gives lgamma(1 + a), for a from -0.5 to 1, with an error that shrinks with a.
static inline real R(lgamma1p)(real a) {
  return R(rising_excess)(1, a) + a * R(log1p)(a);
}
