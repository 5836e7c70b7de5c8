// What the functions of all distributions share. `lower` and `as_log` are R's `lower.tail` and
// `log.p`.
// Needs elementary.h.

// Gives a probability of 0 or 1.
static inline real R(probability)(int is_one, int as_log) {
  return as_log ? (is_one ? 0 : -INFINITY) : is_one;
}

// Gives a distribution function's value where its lower tail is 0 or 1.
static inline real R(end_probability)(int is_one, int lower, int as_log) {
  return R(probability)((is_one != 0) == (lower != 0), as_log);
}

// Gives a value from its logarithm.
static inline real R(from_log)(real logarithm, int as_log) {
  return as_log ? logarithm : R(exp)(logarithm);
}

// Gives log(1 - exp(x)), for x up to 0.
static inline real R(log_complement)(real x) {
  return x > -REAL_LOG_2 ? R(log)(-R(expm1)(x)) : R(log1p)(-R(exp)(x));
}

// Gives a distribution function's value from the logarithm of its upper tail.
static inline real R(from_log_upper)(real x, int lower, int as_log) {
  return !lower ? R(from_log)(x, as_log) : as_log ? R(log_complement)(x) : 0 - R(expm1)(x);
}

// Gives the logarithm of the upper tail that a quantile function is asked for.
static inline real R(log_upper)(real p, int lower, int as_log) {
  return as_log ? (lower ? R(log_complement)(p) : p) : lower ? R(log1p)(-p) : R(log)(p);
}

static inline int R(is_probability)(real p, int as_log) {
  return as_log ? p <= 0 : p >= 0 && p <= 1;
}

static inline int R(is_inner_probability)(real p, int as_log) {
  return as_log ? p < 0 && p > -INFINITY : p > 0 && p < 1;
}

// Gives the quantile for what is no inner probability: an end of the support, or NaN.
static inline real R(end_quantile)(real p, int lower, int as_log, real least, real greatest) {
  return !R(is_probability)(p, as_log)               ? NAN
         : p == R(end_probability)(1, lower, as_log) ? greatest
                                                     : least;
}
