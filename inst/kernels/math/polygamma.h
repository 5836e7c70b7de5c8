// The derivatives of the digamma function.
// Needs gamma.h, saddle.h.

// Gives x^n, for a whole n from 0 to 255.
static inline real R(whole_power)(real x, int n) {
  real value = 1;
  for (; n > 0; n /= 2, x *= x) {
    value *= n % 2 ? x : 1;
  }
  return value;
}

// Gives the sum of (unit / (x + i))^s over all i from 0, by Euler and Maclaurin's formula.
static inline real R(scaled_zeta)(int s, real x, real unit) {
  real total = 0;
  for (int i = 0; i < 250 && x < 12 + 2 * s; i++, x += 1) {
    total += R(whole_power)(unit / x, s);
  }
  // Stirling's coefficient k is Bernoulli's number over (2k)!, times (2k - 2)!.
  real factor = s / x;
  real rest = x / (s - 1) + K(0.5);
  _Pragma("unroll") for (int k = 1; k <= 7; k++) {
    rest = fma(R(stirling_coefficients)[7 - k], factor, rest);
    factor *= (s + 2 * k - 1) / x * ((s + 2 * k) / x) / ((2 * k - 1) * 2 * k);
  }
  return fma(R(whole_power)(unit / x, s), rest, total);
}

static inline real R(psigamma)(real x, real order) {
  order = rint(order);
  if (order <= 0 || order > 100) {
    return order == 0 ? R(digamma)(x) : NAN;
  }
  const int s = (int)order + 1;
  const real sign = s % 2 ? -1 : 1;
  if (R(is_pole)(x) || x == INFINITY) {
    return x > 0 ? 0 : s % 2 ? NAN : INFINITY;
  }
  // For a negative x, the sum over all whole numbers takes in those below x too.
  const real starts[] = {x > 0 ? x : x - floor(x), ceil(x) - x, 1 - x};
  const real unit = x > 0 ? x : fmin(starts[0], starts[1]);
  real value = 0;
  _Pragma("nounroll") for (int i = 0; i < (x > 0 ? 1 : 3); i++) {
    value += (i == 0 ? sign : i == 1 ? 1 : -1) * R(scaled_zeta)(s, starts[i], unit);
  }
  value /= unit;
  for (int n = 1; n < s; n++) {
    value *= n / unit;
  }
  return value;
}
