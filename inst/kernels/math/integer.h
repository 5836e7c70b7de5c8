// R's arithmetic on integers and logicals.

static inline int r_either_na(int x, int y) {
  return x == NA_int || y == NA_int;
}

static inline int r_narrow(int x, int y, long result) {
  return r_either_na(x, y) || result > INT_MAX || result < -INT_MAX ? NA_int : (int)result;
}

// A CPU traps on a division by 0, or of NA by -1, even if the result is not used.
static inline int r_safe_divisor(int x, int y) {
  return r_either_na(x, y) || y == 0 ? 1 : y;
}

static inline int r_modulo_int(int x, int y) {
  const int divisor = r_safe_divisor(x, y);
  const int rest = x % divisor;
  return divisor != y || x == NA_int          ? NA_int
         : rest != 0 && (rest < 0) != (y < 0) ? rest + y
                                              : rest;
}

static inline int r_quotient_int(int x, int y) {
  const int divisor = r_safe_divisor(x, y);
  const int rest = x % divisor;
  return divisor != y || x == NA_int ? NA_int : x / divisor - (rest != 0 && (rest < 0) != (y < 0));
}

static inline int r_and(int x, int y) {
  return x == 0 || y == 0 ? 0 : r_either_na(x, y) ? NA_int : 1;
}

static inline int r_or(int x, int y) {
  return x == 1 || y == 1 ? 1 : r_either_na(x, y) ? NA_int : 0;
}

static inline int r_choose_int(int x, int y, int prefers_y, int skips_na) {
  return !r_either_na(x, y) ? (prefers_y ? y : x) : skips_na ? max(x, y) : NA_int;
}
