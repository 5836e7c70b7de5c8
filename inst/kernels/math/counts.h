// What the discrete distributions share: R's rules for counts, and the search for a quantile.
// Needs normal.h, saddle.h.

// Tells whether R takes a number for whole.
static inline bool R(is_whole)(real x) {
  return !(fabs(x - rint(x)) > WHOLE_TOLERANCE * fmax(fabs(x), K(1.0)));
}

static inline bool R(is_count)(real x) {
  return x >= 0 && x < INFINITY && R(is_whole)(x);
}

// Gives the greatest count that a distribution function includes.
static inline real R(count_within)(real x) {
  return floor(x + K(1e-7));
}

// Gives the logarithm of the chance of a successes and b failures. `peak` is log_peak(a + b).
static inline real R(log_binomial)(real a, real b, real p, real q, real peak) {
  const real peaks =
      a == 0 || b == 0 ? 0 : R(log_peak_of_count)(a) + (R(log_peak_of_count)(b) - peak);
  return peaks - R(joint_deviance)(a, b, p, q);
}

// A search for the least count whose tail reaches a probability.
typedef struct {
  // The greatest count that is known to fall short, the least that is known not to, and the next.
  real short_count;
  real count;
  real trial;
  real stride;
  // The probability, of the smaller tail.
  real log_target;
  bool is_lower;
  int n_trials;
} R(search_t);

// Starts a search among the counts from `least` to `greatest`, at Cornish and Fisher's estimate.
//
// As in R, a tail that misses the probability by a rounding error reaches it.
static inline R(search_t) R(start_search)(real p, int lower, int as_log, real least, real greatest,
                                          real mean, real sd, real skew) {
  const bool is_given = p < (as_log ? -REAL_LOG_2 : K(0.5));
  const bool is_lower = is_given == (lower != 0);
  const real log_tail = R(log_upper)(p, !is_given, as_log);
  const real z = is_lower ? -R(rough_quantile)(log_tail) : R(rough_quantile)(log_tail);
  const real guess = floor(mean + sd * (z + fmax(skew * z, K(-3.0)) * z / 6 - skew / 6) + K(0.5));
  const real rounding = is_given || as_log ? 0 : REAL_EPSILON / 2 / (1 - p);
  const real slack = fmin(rounding + BY_PRECISION(4, 32) * REAL_EPSILON * (1 - log_tail),
                          K(0.25) - log_tail * K(1e-3));
  return (R(search_t)){least - 1,
                       greatest,
                       fmax(fmin(guess, greatest - 1), least),
                       1,
                       log_tail + (is_lower ? -slack : slack),
                       is_lower,
                       0};
}

// Tells whether there is a further count to try.
static inline bool R(is_searching)(const R(search_t) * search) {
  return search->trial > search->short_count && search->trial < search->count &&
         search->n_trials < 2200;
}

// Takes in the logarithm of the search's tail at its trial. Strides double until they overshoot.
static inline void R(take_trial)(R(search_t) * search, real log_tail) {
  const bool reaches =
      search->is_lower ? log_tail >= search->log_target : log_tail <= search->log_target;
  search->count = reaches ? search->trial : search->count;
  search->short_count = reaches ? search->short_count : search->trial;
  const real stride = fmax(search->stride, floor(search->trial * REAL_EPSILON));
  const real next = search->trial + (reaches ? -stride : stride);
  const bool is_inside = next > search->short_count && next < search->count;
  search->trial = is_inside ? next : floor(search->short_count / 2 + search->count / 2);
  search->stride = 2 * stride;
  search->n_trials++;
}
