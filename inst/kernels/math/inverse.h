// The inverse of incomplete().
// Needs incomplete.h.

// The odds x / y of a beta distribution, or the x of a gamma one, as `odds * exp(step)`. That
// product may be too large or too small for its type.
typedef struct {
  real odds;
  real step;
} R(root_t);

// Gives the logarithm of the odds to start from, for tails of exp(target) and, larger, exp(other).
static inline real R(first_log_odds)(real a, real b, real target, real other, bool is_lower,
                                     real peak) {
  const bool is_gamma = b == INFINITY;
  // Wilson and Hilferty's cube root, with a power to suit b.
  const real z = R(rough_quantile)(target);
  const real variance = 1 / a + 1 / b;
  const real power = is_gamma ? K(1.0) / 3 : (b - a) / (a + b) / 3;
  const real shift = (is_lower ? -z : z) * sqrt(variance) - power * variance;
  const real guess = fabs(power) < K(1e-4) ? shift : R(log1p)(fmax(power * shift, K(-1.0))) / power;
  // Each tail is below the power of the odds that it tends to, and a gamma's upper one below
  // Chernoff's bound.
  const real log_b = R(log1p)(a / b);
  const real log_a = R(log1p)(b / a);
  const real least =
      ((is_lower ? target : other) - peak - (is_gamma ? a : (b - 1) * log_b)) / a - log_b;
  const real excess = -(is_lower ? other : target) / a;
  const real greatest = is_gamma
                            ? R(log1p)(excess + sqrt(2 * excess))
                            : (peak + (a - 1) * log_a - (is_lower ? other : target)) / b + log_a;
  return R(log)(is_gamma ? a : a / b) + fmin(fmax(guess, least), greatest);
}

// Finds the quantile of an inner probability. `guess` is the logarithm of odds near it, or NaN.
//
// The logarithm of either tail is concave in the log odds, so Newton's method cannot go astray.
// Each step allows for the curvature as if that grew exponentially, as it does in a gamma's tail.
static inline R(root_t)
    R(incomplete_root)(real p, real a, real b, real peak, real guess, int lower, int as_log) {
  const bool is_given = p < (as_log ? -REAL_LOG_2 : K(0.5));
  const bool is_lower = is_given == (lower != 0);
  const real target = R(log_upper)(p, !is_given, as_log);
  const real other = R(log_complement)(target);
  const real slope = R(tail_slope)(a, b);
  const real spread = 1 + sqrt(slope);
  const real bound = BY_PRECISION(1e30f, 1e280);
  const real start =
      fabs(guess) < INFINITY ? guess : R(first_log_odds)(a, b, target, other, is_lower, peak);
  R(root_t) root = {1, start};
  for (int i = 0; i < 60; i++) {
    const real odds = fmin(fmax(root.odds * R(exp)(root.step), 1 / bound), bound);
    const real y = b == INFINITY ? 1 : 1 / (1 + odds);
    const R(tail_t) tail = R(incomplete)(a, b, odds * y, y, peak, 0);
    // Past a bound, the logarithm of the tail on that side is a straight line.
    const bool side = odds == 1 / bound || (odds < bound && is_lower);
    const real log_tail = R(tail_value)(tail, side, true);
    const real rate = (side ? slope : -slope) *
                      (tail.is_lower == side ? 1 / tail.ratio : R(exp)(tail.log_term - log_tail));
    const real newton = ((side == is_lower ? target : other) - log_tail) / rate;
    const real curvature =
        fmin(fmax(a * y - (b == INFINITY ? 1 : b * y) * odds - rate, -spread), spread);
    const real bend = fmax(newton * curvature, K(-0.999));
    const bool is_beyond = odds == (newton < 0 ? 1 / bound : bound);
    root = (R(root_t)){odds, (is_beyond && curvature < K(0.5)) || bend == 0
                                 ? newton
                                 : newton * (R(log1p)(bend) / bend)};
    if (is_beyond || !(fabs(newton) > BY_PRECISION(3e-3f, 1e-5) / spread + REAL_EPSILON)) {
      break;
    }
  }
  return root;
}

// Gives the odds of a root.
static inline real R(root_odds)(R(root_t) root) {
  return root.odds * R(exp)(root.step);
}
