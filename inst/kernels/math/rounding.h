// round() and signif() with digits.

// Exact as far as the type holds a power of ten, which pown() need not be.
static inline real R(ten_to)(int n) {
  if (abs(n) > BY_PRECISION(10, 22)) {
    return pow(K(10.0), (real)n);
  }
  real power = 1;
  real factor = 10;
  for (uint bits = abs(n); bits != 0; bits >>= 1) {
    power *= bits & 1 ? factor : 1;
    factor *= factor;
  }
  return n < 0 ? 1 / power : power;
}

// Of the two neighbours that have so many decimals, as the type holds them, the nearer; in a tie,
// the one whose last digit is even.
static inline real R(round)(real x, float digits) {
  if (isnan(x) || isnan(digits)) {
    return isnan(x) ? x : REAL_NA;
  }
  if (isinf(x) || x == 0 || digits > REAL_DECADES + REAL_DIGITS) {
    return x;
  }
  if (digits < -REAL_DECADES) {
    return 0;
  }
  const int decimals = (int)floor(digits + 0.5f);
  if (decimals == 0) {
    return rint(x);
  }
  const real size = fabs(x);
  if (decimals + (ilogb(size) + K(0.5)) * K(0.30102999566398120) > REAL_DIGITS) {
    return x;
  }
  const real scale = R(ten_to)(min(decimals, REAL_DECADES));
  const real more = R(ten_to)(max(decimals - REAL_DECADES, 0));
  const real scaled = size * scale * more;
  const real below = floor(scaled) / scale / more;
  const real above = ceil(scaled) / scale / more;
  const int is_even = floor(floor(scaled) / 2) * 2 == floor(scaled);
  const int goes_down = size - below < above - size || (size - below == above - size && is_even);
  return copysign(goes_down ? below : above, x);
}

static inline real R(signif)(real x, float digits) {
  if (isnan(x) || isnan(digits)) {
    return isnan(x) ? x : REAL_NA;
  }
  if (isinf(x) || x == 0 || digits >= 22.5f) {
    return x;
  }
  const real size = fabs(x);
  const int decimals = (int)round(fmax(digits, 1.0f)) - 1 - (int)floor(log10(size));
  if (decimals < 0) {
    const real unit = R(ten_to)(-decimals);
    // R cuts off where rounding up would overflow, and older versions in all of the last decade.
#if defined(SIGNIF_CUTS_EARLY) && REAL_BITS == 64
    const int may_round = REAL_DECADES - log10(size) >= R(ten_to)(-(int)round(fmax(digits, 1.0f)));
#else
    const int may_round = !isinf(rint(size / unit) * unit);
#endif
    return copysign((may_round ? rint(size / unit) : floor(size / unit)) * unit, x);
  }
  const real scale = R(ten_to)(min(decimals, REAL_DECADES));
  const real more = R(ten_to)(max(decimals - REAL_DECADES, 0));
  return copysign(rint(size * scale * more) / scale / more, x);
}
