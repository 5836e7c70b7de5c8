// The Poisson, binomial, negative binomial and geometric distributions. No argument is NaN.
// Needs counts.h, incomplete.h.

static inline real R(dpois)(real x, real mean, int as_log) {
  const real count = rint(x);
  const real value = R(log_peak_of_count)(count) - R(deviance)(count, mean);
  return mean < 0 ? NAN : R(from_log)(R(is_count)(x) ? value : -INFINITY, as_log);
}

// Gives the tail at a count, for a finite mean above 0.
static inline real R(poisson_tail)(real count, real mean, int lower, int as_log) {
  const real peak = R(log_peak_of_count)(count + 1);
  return R(tail_value)(R(incomplete)(count + 1, INFINITY, mean, 1, peak, 0), !lower, as_log);
}

static inline real R(ppois)(real x, real mean, int lower, int as_log) {
  if (mean <= 0 || x < 0 || x == INFINITY || mean == INFINITY) {
    return mean < 0 ? NAN : R(end_probability)(x >= 0 && x >= mean, lower, as_log);
  }
  return R(poisson_tail)(R(count_within)(x), mean, lower, as_log);
}

static inline real R(qpois)(real p, real mean, int lower, int as_log) {
  if (mean <= 0 || mean == INFINITY || !R(is_inner_probability)(p, as_log)) {
    return mean < 0 || mean == INFINITY
               ? NAN
               : R(end_quantile)(p, lower, as_log, 0, mean > 0 ? INFINITY : 0);
  }
  R(search_t)
  search = R(start_search)(p, lower, as_log, 0, INFINITY, mean, sqrt(mean), 1 / sqrt(mean));
  while (R(is_searching)(&search)) {
    R(take_trial)(&search, R(poisson_tail)(search.trial, mean, search.is_lower, true));
  }
  return search.count;
}

// The term of the three binomial functions, of which the last two have one more trial.
static inline real R(peak_of_size)(real size, real more) {
  return R(log_peak_of_count)(rint(size) + more);
}

static inline real R(dbinom)(real x, real size, real p, int as_log, real term) {
  const real count = rint(x);
  const real rest = rint(size) - count;
  const real value = R(log_binomial)(count, rest, p, 1 - p, term);
  if (p < 0 || p > 1 || size < 0 || !R(is_whole)(size)) {
    return NAN;
  }
  const bool is_possible = R(is_count)(x) && rest >= 0;
  return R(from_log)(!is_possible           ? -INFINITY
                     : size < INFINITY      ? value
                     : count == 0 && p == 0 ? 0
                                            : -INFINITY,
                     as_log);
}

// Gives the tail at a count below the size, for a chance between 0 and 1.
static inline real R(binomial_tail)(real count, real size, real p, int lower, int as_log,
                                    real term) {
  const real peak = R(log_peak_of_count)(count + 1) + (R(log_peak_of_count)(size - count) - term);
  return R(tail_value)(R(incomplete)(count + 1, size - count, p, 1 - p, peak, 0), !lower, as_log);
}

static inline real R(pbinom)(real x, real size, real p, int lower, int as_log, real term) {
  if (!R(is_count)(size) || p < 0 || p > 1) {
    return NAN;
  }
  const real count = R(count_within)(x);
  size = rint(size);
  if (x < 0 || count >= size || p == 0 || p == 1) {
    return R(end_probability)(x >= 0 && (count >= size || p == 0), lower, as_log);
  }
  return R(binomial_tail)(count, size, p, lower, as_log, term);
}

static inline real R(qbinom)(real p, real size, real chance, int lower, int as_log, real term) {
  size = rint(size);
  if (size < 0 || size == INFINITY || chance < 0 || chance > 1) {
    return NAN;
  }
  if (!R(is_inner_probability)(p, as_log) || chance == 0 || chance == 1) {
    return R(is_inner_probability)(p, as_log) ? size * chance
                                              : R(end_quantile)(p, lower, as_log, 0, size);
  }
  const real sd = sqrt(size * chance * (1 - chance));
  R(search_t)
  search = R(start_search)(p, lower, as_log, 0, size, size * chance, sd, (1 - 2 * chance) / sd);
  while (R(is_searching)(&search)) {
    R(take_trial)
    (&search, R(binomial_tail)(search.trial, size, chance, search.is_lower, true, term));
  }
  return search.count;
}

// A negative binomial distribution. With an infinite size it is Poisson's, and `q` is the mean.
typedef struct {
  real size;
  real p;
  real q;
  bool is_valid;
} R(nbinom_t);

// Gives that of a chance of success, or if it `has_mean`, that of a mean.
static inline R(nbinom_t) R(nbinom)(real size, real given, int has_mean) {
  if (!has_mean) {
    return (R(nbinom_t)){size, given, size == INFINITY && given < 1 ? INFINITY : 1 - given,
                         size >= 0 && given > 0 && given <= 1};
  }
  const bool is_poisson = size > BY_PRECISION(1e18f, 1e150);
  return (R(nbinom_t)){is_poisson ? INFINITY : size, is_poisson ? 1 : size / (size + given),
                       is_poisson || given == INFINITY ? given : given / (size + given),
                       size >= 0 && given >= 0};
}

// Gives the logarithm of the greatest chance that a count can have, over that of a binomial.
static inline real R(nbinom_peak)(real count, real size, real term) {
  return R(log_peak_of_count)(count) +
         (size == INFINITY || count == 0 ? 0 : term - R(log_peak)(size + count));
}

// The term of these three is log_peak(size).
static inline real R(dnbinom)(real x, real size, real given, int has_mean, int as_log, real term) {
  const R(nbinom_t) d = R(nbinom)(size, given, has_mean);
  const real count = rint(x);
  const bool is_undefined = R(is_count)(x) && has_mean && size == 0 && given == 0 && count > 0;
  if (!d.is_valid || is_undefined || !R(is_count)(x) || size == 0 || d.q == INFINITY) {
    return d.is_valid && !is_undefined
               ? R(probability)(count == 0 && R(is_count)(x) && size == 0, as_log)
               : NAN;
  }
  const bool is_poisson = d.size == INFINITY;
  const real fall =
      R(deviance)(count, is_poisson ? d.q : (size + count) * d.q) +
      (is_poisson ? 0 : R(deviance)(size, (size + count) * d.p) + R(log1p)(count / size));
  return R(from_log)(R(nbinom_peak)(count, d.size, term) - fall, as_log);
}

// Gives the tail at a count, where the distribution has a finite mean above 0.
static inline real R(nbinom_tail)(real count, R(nbinom_t) d, int lower, int as_log, real term) {
  const real peak = R(nbinom_peak)(count + 1, d.size, term);
  return R(tail_value)(R(incomplete)(count + 1, d.size, d.q, d.p, peak, 0), !lower, as_log);
}

static inline real R(pnbinom)(real x, real size, real given, int has_mean, int lower, int as_log,
                              real term) {
  const R(nbinom_t) d = R(nbinom)(size, given, has_mean);
  if (!d.is_valid || d.q == INFINITY || (size == INFINITY && !has_mean)) {
    return NAN;
  }
  if (x < 0 || x == INFINITY || size == 0 || d.q == 0) {
    return R(end_probability)(x >= 0, lower, as_log);
  }
  return R(nbinom_tail)(R(count_within)(x), d, lower, as_log, term);
}

static inline real R(qnbinom)(real p, real size, real given, int has_mean, int lower, int as_log,
                              real term) {
  const R(nbinom_t) d = R(nbinom)(size, given, has_mean);
  if (!d.is_valid || size == 0 || d.q == 0 || (has_mean && size == INFINITY && given == INFINITY)) {
    const bool is_zero =
        has_mean ? size == 0 || given == 0 : (size == 0 && given == 0) || d.is_valid;
    return is_zero && (size < INFINITY || !has_mean || R(is_probability)(p, as_log)) ? 0 : NAN;
  }
  if (!R(is_inner_probability)(p, as_log) || d.q == INFINITY) {
    return R(end_quantile)(p, lower, as_log, 0, INFINITY) +
           (R(is_inner_probability)(p, as_log) ? INFINITY : 0);
  }
  const real mean = has_mean ? given : size * d.q / d.p;
  const real sd = sqrt(mean / d.p);
  R(search_t) search = R(start_search)(p, lower, as_log, 0, INFINITY, mean, sd, (2 / d.p - 1) / sd);
  while (R(is_searching)(&search)) {
    R(take_trial)(&search, R(nbinom_tail)(search.trial, d, search.is_lower, true, term));
  }
  return search.count;
}

// The term of these three is log1p(-p).
static inline real R(dgeom)(real x, real p, int as_log, real term) {
  const real fall = rint(x) == 0 ? 0 : rint(x) * term;
  const real value = as_log ? R(log)(p) + fall : p * R(exp)(fall);
  return p <= 0 || p > 1 ? NAN : R(is_count)(x) ? value : R(probability)(0, as_log);
}

static inline real R(pgeom)(real x, real p, int lower, int as_log, real term) {
  return p <= 0 || p > 1
             ? NAN
             : R(from_log_upper)(x < 0 ? 0 : (R(count_within)(x) + 1) * term, lower, as_log);
}

static inline real R(qgeom)(real p, real chance, int lower, int as_log, real term) {
  const real trials = R(log_upper)(p, lower, as_log) / term;
  const real count = fmax(ceil(trials - 1 - BY_PRECISION(1e-5f, 1e-12)), K(0.0));
  return chance <= 0 || chance > 1 || !R(is_probability)(p, as_log) ? NAN : chance == 1 ? 0 : count;
}
