// Division by a power of two, as a multiplication that gives the same bits.

static inline real R(halving_factor)(real y) {
  return BY_PRECISION(as_float(0x7F000000 - as_int(y)),
                      as_double(0x7FE0000000000000L - as_long(y)));
}

static inline int R(is_power_of_two)(real y) {
  return y > K(1e-30) && y < K(1e30) && BY_PRECISION(as_uint(y) << 9, as_ulong(y) << 12) == 0;
}
