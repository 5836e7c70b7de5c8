// For users' kernels: what the table of operations writes out in place.

static inline int R(is_na)(real x) {
  return isnan(x);
}

static inline real R(pow)(real x, real y) {
  return R(power)(x, y, pow(x, y));
}

#if REAL_BITS == 32
static inline int r_is_na_int(int x) {
  return x == NA_int;
}

static inline int r_add_int(int x, int y) {
  return r_narrow(x, y, (long)x + y);
}

static inline int r_subtract_int(int x, int y) {
  return r_narrow(x, y, (long)x - y);
}

static inline int r_multiply_int(int x, int y) {
  return r_narrow(x, y, (long)x * y);
}
#endif
