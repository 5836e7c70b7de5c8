// Draws that are made of the basic ones. A parameter that R refuses gives NaN.
// Needs draws.h, closed_form.h, hypergeometric.h.

// Gives what a distribution of a location and a scale makes of a standard draw.
static inline real R(placed)(real standard, real location, real scale) {
  return !isfinite(scale)                    ? NAN
         : scale == 0 || !isfinite(location) ? location
                                             : location + scale * standard;
}

static inline real R(draw_cauchy)(r_stream_t *stream, real location, real scale) {
  const real standard = R(qcauchy)(R(draw_uniform)(stream), 0, 1, true, false);
  return scale < 0 ? NAN : R(placed)(standard, location, scale);
}

static inline real R(draw_logistic)(r_stream_t *stream, real location, real scale) {
  const real unit = R(draw_uniform)(stream);
  return R(placed)(R(log)(unit / (1 - unit)), location, scale);
}

static inline real R(draw_weibull)(r_stream_t *stream, real shape, real scale) {
  const real value = R(qweibull)(R(draw_uniform)(stream), shape, scale, false, false);
  return scale == 0 ? 0 : isfinite(shape) && isfinite(scale) ? value : NAN;
}

static inline real R(draw_geometric)(r_stream_t *stream, real p) {
  return p > 0 && p <= 1 ? floor(R(log)(R(draw_uniform)(stream)) / R(log1p)(-p)) + 0 : NAN;
}

// Draws a chi-squared over its degrees of freedom, as the value times exp(*exponent), which keeps
// what would underflow.
static inline real R(draw_mean_square)(r_stream_t *stream, real df, real *exponent) {
  *exponent = 0;
  if (!(df > 0 && df < INFINITY)) {
    return df > 0 ? 1 : NAN;
  }
  const real size = R(gamma_parts)(stream, df / 2, exponent);
  *exponent /= df / 2;
  return size / (df / 2);
}

// Draws the degrees of freedom that a noncentral chi-squared has more than a central one.
static inline real R(draw_further_df)(r_stream_t *stream, real ncp) {
  return ncp == 0 ? 0 : 2 * R(draw_poisson)(stream, ncp / 2);
}

static inline real R(draw_chi_squared)(r_stream_t *stream, real df, real ncp) {
  const real shape = (df + R(draw_further_df)(stream, ncp)) / 2;
  return df >= 0 && df < INFINITY ? 2 * R(draw_gamma)(stream, shape) : NAN;
}

static inline real R(draw_t)(r_stream_t *stream, real df, real ncp) {
  real exponent = 0;
  const real square = R(draw_mean_square)(stream, df, &exponent);
  return (R(draw_normal)(stream) + ncp) / sqrt(square) * R(exp)(-exponent / 2);
}

static inline real R(draw_f)(r_stream_t *stream, real df1, real df2, real ncp) {
  const real further = R(draw_further_df)(stream, ncp);
  real squares[2];
  real exponents[2];
  _Pragma("nounroll") for (int i = 0; i < 2; i++) {
    squares[i] = R(draw_mean_square)(stream, i == 0 ? df1 + further : df2, &exponents[i]);
  }
  const real ratio = squares[0] / squares[1] * (1 + further / df1);
  return df1 > 0 ? ratio * R(exp)(exponents[0] - exponents[1]) : NAN;
}

// Draws from Poisson's distribution, with a mean from a gamma one. `given` is the chance of
// success, or if it `has_mean`, the mean.
static inline real R(draw_negative_binomial)(r_stream_t *stream, real size, real given,
                                             int has_mean) {
  const real mean = has_mean ? given : given == 1 ? 0 : size * (1 - given) / given;
  if (!(size > 0 && mean >= 0 && mean < INFINITY && (has_mean || given <= 1))) {
    return NAN;
  }
  real exponent = 0;
  const real square = R(draw_mean_square)(stream, 2 * size, &exponent);
  return R(draw_poisson)(stream, mean * square * R(exp)(exponent));
}

// Stadlober's ratio of uniforms, which takes the same few rounds for any urn.
static inline real R(draw_hypergeometric)(r_stream_t *stream, real m, real n, real k) {
  const R(urn_t) urn = R(urn)(m, n, k);
  if (!urn.is_valid || urn.least == urn.greatest) {
    return urn.is_valid ? urn.least : NAN;
  }
  const real width = K(1.7155277699214135) * sqrt(urn.sd * urn.sd + K(0.5)) + K(0.8989161620588988);
  real count = floor((urn.white + 1) * ((urn.drawn + 1) / (urn.white + urn.black + 2)));
  real log_mode = 0;
  real unit = 1;
  // The first round only finds the mode's chance.
  for (int round = 0; round < R_MAX_ROUNDS; round++) {
    if (count >= urn.least && count <= urn.greatest) {
      const real log_chance = R(log_urn_chance)(count, urn);
      log_mode = round == 0 ? log_chance : log_mode;
      if (round > 0 && 2 * R(log)(unit) <= log_chance - log_mode) {
        return count;
      }
    }
    const BY_PRECISION(float2, double2) units = R(uniform_pair)(r_next_bits(stream));
    unit = units.x;
    count = R(count_near)(urn.mean, width * (units.y - K(0.5)) / unit, K(0.5));
  }
  return NAN;
}

R_DRAW_OF_2(cauchy)
R_DRAW_OF_2(logistic)
R_DRAW_OF_2(weibull)
R_DRAW_OF_1(geometric)
R_DRAW_OF_2(chi_squared)
R_DRAW_OF_2(t)
R_DRAW_OF_3(f)
R_DRAW_OF_3(negative_binomial)
R_DRAW_OF_3(hypergeometric)
