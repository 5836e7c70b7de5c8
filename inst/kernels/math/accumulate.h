// Running sums and products for compiled functions. They stand in for R's long double, which has
// more digits and a wider range than a real.

// Its value is (high + low) * 2^exponent. `low` means nothing once `high` is not finite.
typedef struct {
  real high;
  real low;
  long exponent;
} R(running_t);

static inline R(running_t) R(running)(real first) {
  return (R(running_t)){first, 0, 0};
}

// Neumaier's compensated sum, which is scaled down once if it would overflow.
static inline void R(running_sum)(R(running_t) * total, real x) {
  if (total->exponent == 0 && isinf(total->high + x) && isfinite(x) && isfinite(total->high)) {
    total->high *= K(0x1p-40);
    total->low *= K(0x1p-40);
    total->exponent = 40;
  }
  const real term = total->exponent == 0 ? x : x * K(0x1p-40);
  const real sum = total->high + term;
  total->low +=
      fabs(total->high) >= fabs(term) ? (total->high - sum) + term : (term - sum) + total->high;
  total->high = sum;
#if REAL_BITS == 32
  // In so few bits, `low` would soon grow and lose digits of its own.
  if (isfinite(sum + total->low)) {
    total->high = sum + total->low;
    total->low -= total->high - sum;
  }
#endif
}

// Where a product leaves the normal numbers, its power of two moves to `exponent`.
static inline void R(running_prod)(R(running_t) * total, real x) {
  const real product = total->high * x;
  if (isnormal(product) || !isfinite(x) || !isfinite(total->high)) {
    total->high = product;
    return;
  }
  int old_exponent = 0;
  int new_exponent = 0;
  total->high = frexp(total->high, &old_exponent) * frexp(x, &new_exponent);
  total->exponent += old_exponent + new_exponent;
}

// The value divided by `count`, with the remainder of the first division taken into account.
static inline real R(running_value)(R(running_t) total, real count) {
  real value = total.high / count;
  if (isfinite(value) && (value != 0 || total.low != 0)) {
    value += (fma(-value, count, total.high) + total.low) / count;
  }
  return total.exponent == 0 ? value : ldexp(value, (int)clamp(total.exponent, -5000L, 5000L));
}
