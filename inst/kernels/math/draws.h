// Draws that take any number of random words. A parameter that R refuses gives NaN.
// Needs uniform.h.

// A method that rejects gives up after so many rounds. No round has a chance below a fifth.
#define R_MAX_ROUNDS 500

static inline real R(draw_uniform)(r_stream_t *stream) {
  return R(uniform_pair)(r_next_bits(stream)).x;
}

static inline real R(draw_normal)(r_stream_t *stream) {
  return R(normal_pair)(r_next_bits(stream)).x;
}

// Marsaglia and Tsang's method, for a finite shape above 0. A shape below 1 is drawn as one more,
// times a uniform to the power 1 / shape. The uniform's logarithm goes in `log_unit`.
static inline real R(gamma_parts)(r_stream_t *stream, real shape, real *log_unit) {
  *log_unit = shape < 1 ? log(R(draw_uniform)(stream)) : 0;
  const real d = (shape < 1 ? shape + 1 : shape) - K(1.0) / 3;
  const real c = 1 / (3 * sqrt(d));
  for (int round = 0; round < R_MAX_ROUNDS; round++) {
    const real z = R(draw_normal)(stream);
    const real u = R(draw_uniform)(stream);
    const real w = c * z;
    // The cube of 1 + w, less 1.
    const real excess = w * (3 + w * (3 + w));
    if (w > -1 &&
        (u < 1 - K(0.0331) * z * z * z * z || log(u) < z * z / 2 + d * (3 * log1p(w) - excess))) {
      return d * (1 + w) * (1 + w) * (1 + w);
    }
  }
  return NAN;
}

static inline real R(draw_gamma)(r_stream_t *stream, real shape) {
  if (!(shape > 0 && isfinite(shape))) {
    return shape < 0 ? NAN : shape;
  }
  real log_unit = 0;
  const real size = R(gamma_parts)(stream, shape, &log_unit);
  return size * exp(shape < 1 ? log_unit / shape : 0);
}

static inline real R(draw_beta)(r_stream_t *stream, real a, real b) {
  if (!(a >= 0 && b >= 0)) {
    return NAN;
  }
  if (a == 0 && b == 0) {
    return R(draw_uniform)(stream) < K(0.5) ? 0 : 1;
  }
  if (isinf(a) || isinf(b) || a == 0 || b == 0) {
    return a == b ? K(0.5) : a > b ? 1 : 0;
  }
  real log_units[2];
  real sizes[2];
#pragma nounroll
  for (int i = 0; i < 2; i++) {
    sizes[i] = R(gamma_parts)(stream, i == 0 ? a : b, &log_units[i]);
  }
  const real factor = exp(log_units[1] / b - log_units[0] / a);
  if (isnan(factor)) {
    // Both powers are too small even for their logarithms, and the larger takes all.
    return log_units[1] * (a / b) < log_units[0] ? K(1.0) : K(0.0);
  }
  const real total = sizes[0] + sizes[1] * factor;
  if (isinf(total) && isfinite(factor)) {
    const real ratio = sizes[0] / sizes[1];
    return ratio / (ratio + factor);
  }
  return sizes[0] / total;
}

// log(dpois(k, mean)), in a form whose terms stay small however large the two are.
static inline real R(log_poisson)(real k, real mean) {
  if (k < 10) {
    return k * log(mean) - mean - lgamma(k + 1);
  }
  const real w = 1 / (k * k);
  const real stirling = (K(1.0) / 12 - w * (K(1.0) / 360 - w * (K(1.0) / 1260 - w / 1680))) / k;
  return (k - mean) - k * log1p((k - mean) / mean) - stirling -
         log(K(6.28318530717958647692) * k) / 2;
}

// Counts upwards until the chances add up to a uniform. Each chance is the last one times
// ratio * (size - k + 1) / k, or with no size, ratio / k.
static inline real R(count_up)(r_stream_t *stream, real first, real ratio, real size) {
  for (int round = 0; round < R_MAX_ROUNDS; round++) {
    real left = R(draw_uniform)(stream);
    real chance = first;
    for (real k = 0; k < 100 && chance > 0; k += 1) {
      if (left <= chance) {
        return k;
      }
      left -= chance;
      chance *= ratio * (size < 0 ? 1 : size - k) / (k + 1);
    }
  }
  return NAN;
}

// Rounds the sum down. A float adds the mean's whole part last, so that the fractions survive.
static inline real R(count_near)(real mean, real deviation, real shift) {
  const real whole = BY_PRECISION(floor(mean), 0);
  return whole + floor(deviation + (mean - whole) + shift);
}

// Past a mean of 10, this and the next use Hoermann's transformed rejection (1993).
static inline real R(draw_poisson)(r_stream_t *stream, real mean) {
  if (!(mean >= 0 && isfinite(mean))) {
    return NAN;
  }
  if (mean < 10) {
    return R(count_up)(stream, exp(-mean), mean, -1);
  }
  const real b = K(0.931) + K(2.53) * sqrt(mean);
  const real a = K(-0.059) + K(0.02483) * b;
  for (int round = 0; round < R_MAX_ROUNDS; round++) {
    const BY_PRECISION(float2, double2) units = R(uniform_pair)(r_next_bits(stream));
    const real u = units.x - K(0.5);
    const real edge = K(0.5) - fabs(u);
    const real k = R(count_near)(mean, (2 * a / edge + b) * u, K(0.43));
    if (edge >= K(0.07) && units.y <= K(0.9277) - K(3.6224) / (b - 2)) {
      return k;
    }
    const real hat = (K(1.1239) + K(1.1328) / (b - K(3.4))) / (a / (edge * edge) + b);
    if (k >= 0 && log(units.y * hat) <= R(log_poisson)(k, mean)) {
      return k;
    }
  }
  return NAN;
}

// For a chance of at most a half.
static inline real R(rare_successes)(r_stream_t *stream, real size, real p) {
  const real mean = size * p;
  if (mean < 10) {
    return R(count_up)(stream, exp(size * log1p(-p)), p / (1 - p), size);
  }
  const real spread = sqrt(mean * (1 - p));
  const real b = K(1.15) + K(2.53) * spread;
  const real a = K(-0.0873) + K(0.0248) * b + K(0.01) * p;
  const real mode = floor((size + 1) * p);
  for (int round = 0; round < R_MAX_ROUNDS; round++) {
    const BY_PRECISION(float2, double2) units = R(uniform_pair)(r_next_bits(stream));
    const real u = units.x - K(0.5);
    const real edge = K(0.5) - fabs(u);
    const real k = R(count_near)(mean, (2 * a / edge + b) * u, K(0.5));
    if (k < 0 || k > size) {
      continue;
    }
    if (edge >= K(0.07) && units.y <= K(0.92) - K(4.2) / b) {
      return k;
    }
    // A binomial's chance is a product of two of Poisson's, but for a constant.
    real ratio = 0;
#pragma nounroll
    for (int i = 0; i < 4; i++) {
      const real count = i < 2 ? k : mode;
      ratio += (i < 2 ? 1 : -1) *
               R(log_poisson)(i % 2 ? size - count : count, i % 2 ? size - mean : mean);
    }
    if (log(units.y * (K(2.83) + K(5.1) / b) * spread / (a / (edge * edge) + b)) <= ratio) {
      return k;
    }
  }
  return NAN;
}

static inline real R(draw_binomial)(r_stream_t *stream, real size, real p) {
  if (!(size >= 0 && isfinite(size) && floor(size) == size && p >= 0 && p <= 1)) {
    return NAN;
  }
  const real rare = R(rare_successes)(stream, size, fmin(p, 1 - p));
  return p > K(0.5) ? size - rare : rare;
}

// Defines one draw from a stream that nothing else uses, for each number of parameters.
#define R_ONE_DRAW(name, parameters, arguments) \
  static inline real R(name##_of) parameters { \
    return R(draw_##name) arguments; \
  }
#define R_DRAW_OF_1(name) R_ONE_DRAW(name, (r_stream_t s, real a), (&s, a))
#define R_DRAW_OF_2(name) R_ONE_DRAW(name, (r_stream_t s, real a, real b), (&s, a, b))
#define R_DRAW_OF_3(name) R_ONE_DRAW(name, (r_stream_t s, real a, real b, real c), (&s, a, b, c))

R_DRAW_OF_1(gamma)
R_DRAW_OF_2(beta)
R_DRAW_OF_1(poisson)
R_DRAW_OF_2(binomial)
