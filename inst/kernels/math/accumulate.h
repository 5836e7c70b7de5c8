// Running sums and products for compiled functions. They stand in for R's long double, which has
// more digits and a wider range than a real.

// A sum is `high` + `low` while that is finite, and else `rough` * 2^40. A product is
// `high` * 2^`exponent`.
typedef struct {
  real high;
  real low;
  real rough;
  long exponent;
} R(running_t);

static inline R(running_t) R(running)(real first) {
  return (R(running_t)){first, 0, 0, 0};
}

// Adds by Knuth's sum of two. It has no branch, so that a CPU's driver can make vectors of it.
static inline R(running_t) R(running_sum)(R(running_t) total, real x) {
  const real sum = total.high + x;
  const real taken = sum - total.high;
  total.low += (total.high - (sum - taken)) + (x - taken);
  total.high = sum;
  total.rough += x * K(0x1p-40);
#if REAL_BITS == 32
  // In so few bits, `low` would soon grow and lose digits of its own.
  total.high = sum + total.low;
  total.low -= total.high - sum;
#endif
  return total;
}

// Gives a sum divided by `count`, with the remainder of that division taken into account.
static inline real R(running_sum_value)(R(running_t) total, real count) {
  const int fits = isfinite(total.high + total.low);
  const real high = fits ? total.high : total.rough;
  const real value = high / count;
  const real rest = (fma(-value, count, high) + (fits ? total.low : 0)) * (1 / count);
  return (isfinite(rest) && rest != 0 ? value + rest : value) * (fits ? 1 : K(0x1p40));
}

// Where a product leaves the normal numbers, its power of two moves to `exponent`.
static inline R(running_t) R(running_prod)(R(running_t) total, real x) {
  const real product = total.high * x;
  if (isnormal(product) || !isfinite(x) || !isfinite(total.high)) {
    total.high = product;
    return total;
  }
  int old_exponent = 0;
  int new_exponent = 0;
  total.high = frexp(total.high, &old_exponent) * frexp(x, &new_exponent);
  total.exponent += old_exponent + new_exponent;
  return total;
}

// Gives a product divided by `count`.
static inline real R(running_prod_value)(R(running_t) total, real count) {
  const real value = total.high / count;
  return total.exponent == 0 ? value : ldexp(value, (int)clamp(total.exponent, -5000L, 5000L));
}
