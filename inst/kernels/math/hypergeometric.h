// The hypergeometric distribution: the white balls among k that are drawn from m white and n black.
// No argument is NaN.
// Needs counts.h.

typedef struct {
  real white;
  real black;
  real drawn;
  // The share that is drawn, and the rest.
  real p;
  real q;
  // The ends of the support, the mean and the standard deviation.
  real least;
  real greatest;
  real mean;
  real sd;
  bool is_valid;
} R(urn_t);

static inline R(urn_t) R(urn)(real m, real n, real k) {
  m = rint(m);
  n = rint(n);
  k = rint(k);
  const real all = m + n;
  const real p = all > 0 ? k / all : 0;
  const real q = all > 0 ? (all - k) / all : 1;
  return (R(urn_t)){m,
                    n,
                    k,
                    p,
                    q,
                    fmax(k - n, K(0.0)),
                    fmin(m, k),
                    m * p,
                    all > 1 ? sqrt(m * p * q * (n / (all - 1))) : 0,
                    m >= 0 && n >= 0 && k >= 0 && k <= all && all < INFINITY};
}

// The term: the peaks of the margins of the two by two table.
static inline real R(urn_peak)(real m, real n, real k) {
  const R(urn_t) urn = R(urn)(m, n, k);
  const real all = urn.white + urn.black;
  const real margins[] = {urn.white, urn.black, urn.drawn, all - urn.drawn, all};
  real total = 0;
  _Pragma("nounroll") for (int i = 0; i < 5; i++) {
    total += (i < 4 ? -1 : 1) * R(log_peak_of_count)(margins[i]);
  }
  return total;
}

// Gives the logarithm of the chance of a count in the support, without the term.
static inline real R(log_urn_chance)(real count, R(urn_t) urn) {
  real parts[4];
  R_AS_VECTOR for (int i = 0; i < 4; i++) {
    const real colour = i < 2 ? urn.white : urn.black;
    const real taken = i < 2 ? count : urn.drawn - count;
    const real cell = i % 2 ? colour - taken : taken;
    parts[i] = R(log_peak_of_count)(cell) - R(deviance)(cell, colour * (i % 2 ? urn.q : urn.p));
  }
  return (parts[0] + parts[1]) + (parts[2] + parts[3]);
}

static inline real R(dhyper)(real x, real m, real n, real k, int as_log, real term) {
  const R(urn_t) urn = R(urn)(m, n, k);
  const real count = rint(x);
  if (m < 0 || n < 0 || k < 0 || k > m + n || !R(is_whole)(m) || !R(is_whole)(n) ||
      !R(is_whole)(k)) {
    return NAN;
  }
  const bool is_possible = R(is_count)(x) && count >= urn.least && count <= urn.greatest;
  if (!is_possible || !urn.is_valid || urn.least == urn.greatest) {
    return is_possible && !urn.is_valid && k > 0 ? NAN : R(probability)(is_possible, as_log);
  }
  return R(from_log)(term + R(log_urn_chance)(count, urn), as_log);
}

// Gives the chance of one less than a count, over the count's own.
static inline real R(urn_ratio)(real count, R(urn_t) urn) {
  return count * (urn.black - urn.drawn + count) /
         ((urn.white - count + 1) * (urn.drawn - count + 1));
}

// Sums the chances up to a count below the mean, over the count's own, which has that logarithm.
//
// Where they fall slowly, it sums every h-th by the trapezoid rule for four strides h. Such a sum
// is a series in h^2, which gives that for a stride of 1.
static inline real R(urn_sum)(real count, R(urn_t) urn, real log_first) {
  const real reach = 1 / (1 - R(urn_ratio)(count, urn) + 2 / urn.sd);
  const bool strides = reach > BY_PRECISION(32, 128);
  const real stride = strides ? floor(reach / BY_PRECISION(6, 24)) : 1;
  real sums[4] = {K(0.5), K(0.5), K(0.5), K(0.5)};
  real term = 1;
  for (int i = 1; i < 8000 && count - stride >= urn.least && term > sums[0] * REAL_EPSILON / 16;
       i++) {
    term = strides ? R(exp)(R(log_urn_chance)(count - stride, urn) - log_first)
                   : term * R(urn_ratio)(count, urn);
    count -= stride;
    sums[0] += term;
    if (strides) {
      _Pragma("unroll") for (int j = 1; j < 4; j++) sums[j] += i % (1 << j) == 0 ? term : 0;
    }
  }
  _Pragma("unroll") for (int j = 1; j < 4; j++) sums[j] *= 1 << j;
  // Neville's scheme.
  _Pragma("unroll") for (int level = 1; level < 4; level++) {
    _Pragma("unroll") for (int j = 0; j + level < 4; j++) {
      const real near = 1 << 2 * j;
      sums[j] += strides ? (sums[j] - sums[j + 1]) * (near - 1 / (stride * stride)) /
                               (near * ((1 << 2 * level) - 1))
                         : 0;
    }
  }
  return sums[0] * stride + K(0.5);
}

// Gives the tail at a count in the support, below the greatest.
static inline real R(urn_tail)(real count, R(urn_t) urn, int lower, int as_log, real term) {
  // Past the centre, the other tail is the lower one of the black balls.
  if (count + K(0.5) > urn.mean) {
    count = urn.drawn - count - 1;
    urn = R(urn)(urn.black, urn.white, urn.drawn);
    lower = !lower;
  }
  const real log_first = R(log_urn_chance)(count, urn);
  const real log_tail = term + log_first + R(log)(R(urn_sum)(count, urn, log_first));
  return R(from_log_upper)(fmin(log_tail, K(0.0)), !lower, as_log);
}

static inline real R(phyper)(real x, real m, real n, real k, int lower, int as_log, real term) {
  const R(urn_t) urn = R(urn)(m, n, k);
  const real count = R(count_within)(x);
  if (!urn.is_valid || count < urn.least || count >= urn.greatest) {
    return urn.is_valid ? R(end_probability)(count >= urn.greatest, lower, as_log) : NAN;
  }
  return R(urn_tail)(count, urn, lower, as_log, term);
}

static inline real R(qhyper)(real p, real m, real n, real k, int lower, int as_log, real term) {
  const R(urn_t) urn = R(urn)(m, n, k);
  if (!urn.is_valid || !R(is_inner_probability)(p, as_log)) {
    return urn.is_valid && p > -INFINITY
               ? R(end_quantile)(p, lower, as_log, urn.least, urn.greatest)
               : NAN;
  }
  const real skew = (urn.black - urn.white) * (urn.q - urn.p) / (urn.black + urn.white) / urn.sd;
  R(search_t)
  search = R(start_search)(p, lower, as_log, urn.least, urn.greatest, urn.mean, urn.sd, skew);
  while (R(is_searching)(&search)) {
    R(take_trial)(&search, R(urn_tail)(search.trial, urn, search.is_lower, true, term));
  }
  return search.count;
}
