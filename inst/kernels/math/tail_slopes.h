// Derivatives of the logarithm of a tail of the gamma, beta and t distributions, in their shapes.
//
// Each tail is a power times a continued fraction, 1 / (1 + d1 / (1 + d2 / ...)), as in sections
// 8.9 and 8.17 of NIST's DLMF. Lentz's method runs on *jets*: a value with two derivatives.
// Needs gamma.h.

#undef jet_t
#define jet_t R(jet)
typedef struct {
  real value;
  real first;
  real second;
} jet_t;

// Gives scale * a + shift.
static inline jet_t R(jet_line)(jet_t a, real scale, real shift) {
  return (jet_t){scale * a.value + shift, scale * a.first, scale * a.second};
}

// Adds, multiplies and inverts jets.
static inline jet_t R(jet_sum)(jet_t a, jet_t b) {
  return (jet_t){a.value + b.value, a.first + b.first, a.second + b.second};
}

static inline jet_t R(jet_product)(jet_t a, jet_t b) {
  return (jet_t){a.value * b.value, a.first * b.value + a.value * b.first,
                 a.second * b.value + 2 * a.first * b.first + a.value * b.second};
}

static inline jet_t R(jet_inverse)(jet_t a) {
  const real inverse = 1 / a.value;
  const real slope = a.first * inverse;
  return (jet_t){inverse, -slope * inverse, (2 * slope * slope - a.second * inverse) * inverse};
}

// Gives the derivatives of a logarithm, and no value.
static inline jet_t R(jet_log)(jet_t a) {
  const real slope = a.first / a.value;
  return (jet_t){0, slope, a.second / a.value - slope * slope};
}

// Does the same for lgamma(), of a jet with no second derivative.
static inline jet_t R(jet_lgamma)(jet_t a) {
  return (jet_t){0, R(digamma)(a.value) * a.first, R(trigamma)(a.value) * a.first * a.first};
}

// Does the same for the logarithm of a continued fraction. Its `kind` is 0 for the lower tail of
// the beta, 1 for that of the gamma, and 2 for the gamma's upper tail.
static inline jet_t R(jet_fraction)(int kind, jet_t x, jet_t a, jet_t b) {
  jet_t above = {1, 0, 0};
  jet_t below = {0, 0, 0};
  jet_t total = {0, 0, 0};
  // Rounding may hide the end, so it goes on for three times as long as half the digits took.
  int last = 30000;
  for (int n = 1; n <= last; n++) {
    const real m = n / 2;
    jet_t d = n % 2 == 1 ? R(jet_line)(a, -1, kind == 2 ? m + 1 : -m) : (jet_t){m, 0, 0};
    if (kind == 0) {
      const jet_t factor = n % 2 == 1 ? R(jet_sum)(a, b) : b;
      d = R(jet_product)(d, R(jet_line)(factor, 1, n % 2 == 1 ? m : -m));
    }
    const jet_t divisor = R(jet_product)(R(jet_line)(a, 1, n - 1), R(jet_line)(a, 1, n));
    d = R(jet_product)(kind == 2 ? d : R(jet_product)(d, x),
                       R(jet_inverse)(kind == 2 ? x : divisor));
    below = R(jet_inverse)(R(jet_line)(R(jet_product)(d, below), 1, 1));
    above = R(jet_line)(R(jet_product)(d, R(jet_inverse)(above)), 1, 1);
    const jet_t change = R(jet_product)(above, below);
    total = R(jet_sum)(total, R(jet_line)(R(jet_log)(change), -1, 0));
    if (n % 2 == 1 && !(fabs(change.value - 1) + fabs(change.first) > sqrt(REAL_EPSILON))) {
      last = min(last, 3 * n + 8);
    }
  }
  return total;
}

// Gives a derivative of the logarithm of a tail, from that of another which makes up a `share` of
// it. The rest is constant.
static inline real R(shared_slope)(jet_t known, real share, int order) {
  const real first = share * known.first;
  const real second = share * (known.second + known.first * known.first) - first * first;
  return share == 0 ? 0 : order == 1 ? first : share == 1 ? known.second : second;
}

// Gives the derivatives of the logarithm of the beta's lower tail. `y` is 1 - x.
static inline jet_t R(jet_beta_tail)(jet_t x, jet_t y, jet_t a, jet_t b) {
  jet_t log_x = R(jet_log)(x);
  jet_t log_y = R(jet_log)(y);
  log_x.value = x.value < K(0.5) ? log(x.value) : log1p(-y.value);
  log_y.value = y.value < K(0.5) ? log(y.value) : log1p(-x.value);
  const jet_t powers = R(jet_sum)(R(jet_product)(a, log_x), R(jet_product)(b, log_y));
  const jet_t divisor = R(jet_sum)(R(jet_lgamma)(R(jet_line)(a, 1, 1)), R(jet_lgamma)(b));
  const jet_t scale = R(jet_sum)(R(jet_lgamma)(R(jet_sum)(a, b)), R(jet_line)(divisor, -1, 0));
  return R(jet_sum)(R(jet_sum)(powers, scale), R(jet_fraction)(0, x, a, b));
}

// Tells whether that converges, or else the upper tail does.
static inline bool R(is_lower_near)(real x, real a, real b) {
  return x * (a + b + 2) < a + 1;
}

// Gives a derivative for the gamma. In these three, `log_p` is the logarithm of the tail, and
// `order` is 1 or 2.
static inline real R(gamma_slope)(real x, real shape, real log_p, int lower, int order) {
  if (!(x > 0 && x < INFINITY)) {
    return isnan(x) ? x : 0;
  }
  const bool is_lower = x < shape + 1;
  const jet_t a = {shape, 1, 0};
  jet_t known = R(jet_sum)(R(jet_fraction)(is_lower ? 1 : 2, (jet_t){x, 0, 0}, a, a),
                           R(jet_line)(R(jet_lgamma)(R(jet_line)(a, 1, is_lower)), -1, 0));
  known.first += log(x);
  return R(shared_slope)(known, is_lower == (lower != 0) ? 1 : -expm1(-log_p), order);
}

// Does the same for the beta. The `direction` has a bit for each shape that moves.
static inline real R(beta_slope)(real x, real shape1, real shape2, real log_p, int lower,
                                 int direction, int order) {
  if (!(x > 0 && x < 1)) {
    return isnan(x) ? x : 0;
  }
  const bool is_lower = R(is_lower_near)(x, shape1, shape2);
  const jet_t a = {shape1, direction & 1, 0};
  const jet_t b = {shape2, direction >> 1, 0};
  const jet_t known =
      R(jet_beta_tail)((jet_t){is_lower ? x : 1 - x, 0, 0}, (jet_t){is_lower ? 1 - x : x, 0, 0},
                       is_lower ? a : b, is_lower ? b : a);
  return R(shared_slope)(known, is_lower == (lower != 0) ? 1 : -expm1(-log_p), order);
}

// Does the same for the t.
static inline real R(t_slope)(real t, real df, real log_p, int lower, int order) {
  if (!(t * t > 0 && t * t < INFINITY && df < INFINITY)) {
    return isnan(t) ? t : 0;
  }
  const jet_t y = R(jet_line)(R(jet_inverse)((jet_t){df + t * t, 1, 0}), t * t, 0);
  const jet_t x = {df / (df + t * t), -y.first, -y.second};
  const jet_t a = {df / 2, K(0.5), 0};
  const jet_t b = {K(0.5), 0, 0};
  // Twice the far tail is the beta's lower tail at x.
  const bool is_far = R(is_lower_near)(x.value, a.value, b.value);
  const jet_t known =
      R(jet_beta_tail)(is_far ? x : y, is_far ? y : x, is_far ? a : b, is_far ? b : a);
  const real share = !is_far                   ? -expm1(-log_p - log(K(2.0)))
                     : (t < 0) == (lower != 0) ? 1
                                               : -expm1(-log_p);
  return R(shared_slope)(known, share, order);
}
