// exp() of a double on a GPU. A driver's own has branches, so that its lanes cannot overlap.

#if REAL_BITS == 64 && !defined(SLOW_BUILTINS)
// Gives exp(x), within one unit in the last place. tools/coefficients.R has the polynomial.
static inline real R(exp_or)(real x, real builtin) {
  const real exp_coefficients[] = {K(2.51003758325612340e-08), K(2.76200758799833672e-07),
                                   K(2.75572684803100238e-06), K(2.48015213223686919e-05),
                                   K(1.98412698630405450e-04), K(1.38888889171967186e-03),
                                   K(8.33333333333006500e-03), K(4.16666666666241636e-02),
                                   K(1.66666666666666685e-01), K(5.00000000000000111e-01)};
  // Adding this leaves the nearest whole number in the lowest bits.
  const real shifter = 0x1.8p52;
  const real shifted = fma(x, M_LOG2E, shifter);
  const int k = as_long(shifted);
  const real octaves = shifter - shifted;
  const real r = fma(octaves, 1.9082149292705878e-10, fma(octaves, 0x1.62e42feep-1, x));
  real series = exp_coefficients[0];
  _Pragma("unroll") for (int i = 1; i < 10; i++) series = fma(series, r, exp_coefficients[i]);
  const ulong bits = as_ulong(fma(fma(series, r, 1), r, 1));
  // Half of the power goes into the bits, and half into a product, which rounds a tiny result once.
  const real scaled = as_double(upsample((uint)(bits >> 32) + ((uint)(k >> 1) << 20), (uint)bits));
  const real value = scaled * as_double(upsample((uint)(k - (k >> 1) + 1023) << 20, 0U));
  const bool is_under_768 = ((uint)(as_ulong(x) >> 32) & INT_MAX) < 0x40880000;
  return is_under_768 ? value : x < 0 ? 0 : x + INFINITY;
}
#else
// Gives exp(x) from the driver's value of it, and keeps NA.
static inline real R(exp_or)(real x, real builtin) {
  return isnan(x) ? x : builtin;
}
#endif
