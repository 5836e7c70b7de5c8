// Sums of products of a window that slides along a series: direct convolutions and correlations.
// Both keep a stretch of the series in local memory, and a work-item adds up OUTPUTS sums at once.

#pragma OPENCL FP_CONTRACT ON

#if CPU
#define OUTPUTS 32
#define SPAN 1024
#define REACH 1024
// A work-group is one item. Barriers and unrolling would only slow the compiler down.
#define SYNC
#define EACH_OWN(i, count) _Pragma("clang loop unroll(disable)") for (int i = 0; i < (count); i++)
#else
#define SYNC barrier(CLK_LOCAL_MEM_FENCE)
#define EACH_OWN(i, count) _Pragma("unroll") for (int i = 0; i < (count); i++)
// An odd number keeps neighbouring work-items in different banks.
#define OUTPUTS 7
#define SPAN (GROUP_ITEMS * OUTPUTS)
#define REACH (GROUP_ITEMS / OUTPUTS * OUTPUTS)
#endif
// What local memory holds of a series: SPAN and REACH, in whole tiles.
#define HELD ((SPAN + REACH + TILE - 1) / TILE * TILE)
#define EACH_OUTPUT _Pragma("unroll") for (int o = 0; o < OUTPUTS; o++)

#if VALUE_BITS == 64
#define VALUE_NA NA_double
#define IS_PLAIN_NAN r_is_nan_double
#else
#define VALUE_NA NA_float
#define IS_PLAIN_NAN r_is_nan_float
#endif

// Adds `weights[t] * series[o + t]` to each `sums[o]`, for t below `count`. A GPU takes t in blocks
// of OUTPUTS, from the block `first` in steps of `step`.
static inline void slide(local const value_t *series, local const value_t *weights, int count,
                         int first, int step, value_t *sums) {
#if CPU
  JOIN(value_t, 8) vectors[OUTPUTS / 8] = {0};
  for (int t = 0; t < count; t++) {
    _Pragma("unroll") for (int v = 0; v < OUTPUTS / 8; v++) vectors[v] +=
        weights[t] * vload8(v, series + t);
  }
  _Pragma("unroll") for (int v = 0; v < OUTPUTS / 8; v++)
      vstore8(vload8(v, sums) + vectors[v], v, sums);
#else
  for (int t = first * OUTPUTS; t < count; t += step * OUTPUTS) {
    value_t window[2 * OUTPUTS - 1];
    _Pragma("unroll") for (int i = 0; i < 2 * OUTPUTS - 1; i++) window[i] = series[t + i];
    _Pragma("unroll") for (int u = 0; u < OUTPUTS; u++) {
      if (t + u < count) {
        const value_t weight = weights[t + u];
        EACH_OUTPUT sums[o] += weight * window[o + u];
      }
    }
  }
#endif
}

// Oclgrind cannot run what inlining makes of `restrict`. The kernels' parameters need none, since
// all their reads come before their writes.
#undef RESTRICT
#define RESTRICT

// Copies at least `count` of the fused operand's values to local memory, from the position `start`.
// Those from `end` on are 0, as are those before the first, whose positions wrap around.
static inline void hold(FUSED_PARAMETERS local value_t *held, position_t start, int count,
                        position_t end) {
  EACH_TILE(first, 0, count) {
    position_t positions[LANES];
    value_t values[LANES];
    EACH_LANE positions[l] = min(start + first + l * LANE_STEP, end - 1);
    evaluate_at(FUSED_ARGUMENTS positions, values);
    EACH_LANE held[first + l * LANE_STEP] = start + first + l * LANE_STEP < end ? values[l] : 0;
  }
}

#if BUILDS_correlate
// Writes part of the sum over i of `x[i + lag, u] * other[i, v]`, for each of `n_lags` lags and
// each pair of columns. A work-group takes `chunk` rows, for one pair and up to REACH lags.
KERNEL correlate(SLICE, FUSED_PARAMETERS global const value_t *restrict other,
                 global value_t *restrict parts, position_t rows, position_t columns,
                 position_t n_pairs, position_t n_lags, position_t chunk) {
  local value_t held[HELD];
  local value_t weights[SPAN];
  const int item = get_local_id(0);
  const position_t n_reaches = (n_lags + REACH - 1) / REACH;
  const position_t group = GROUP_ID;
  const position_t first_lag = group % n_reaches * REACH;
  const position_t pair = group / n_reaches % n_pairs;
  const position_t part = group / n_reaches / n_pairs;
  const position_t column_start = pair % columns * rows;
  const int own_lags = min((position_t)REACH, n_lags - first_lag);
  const int n_runs = (own_lags + OUTPUTS - 1) / OUTPUTS;
  const int n_teams = max(GROUP_ITEMS / n_runs, 1);
  other += pair / columns * rows;
  parts += (part * n_pairs + pair) * n_lags + first_lag;
  value_t totals[CPU ? REACH : OUTPUTS] = {0};
  for (position_t row = part * chunk; row < min((part + 1) * chunk, rows); row += SPAN) {
    const int count = min((position_t)SPAN, rows - row);
    hold(FUSED_ARGUMENTS held, column_start + row + first_lag, SPAN + n_runs * OUTPUTS,
         column_start + rows);
    EACH_OWN(i, SPAN / GROUP_ITEMS) {
      weights[item + i * GROUP_ITEMS] = other[row + min(item + i * GROUP_ITEMS, count - 1)];
    }
    SYNC;
    for (int k = 0; k < (CPU ? n_runs : item < n_runs * n_teams); k++) {
      value_t sums[OUTPUTS] = {0};
      slide(held + (CPU ? k : item % n_runs) * OUTPUTS, weights, count, item / n_runs, n_teams,
            sums);
      EACH_OUTPUT totals[(CPU ? k * OUTPUTS : 0) + o] += sums[o];
    }
    SYNC;
  }
  for (int o = 0; o < (CPU ? own_lags : OUTPUTS); o++) {
    held[item * OUTPUTS + o] = totals[o];
  }
  SYNC;
  for (int lag = item; lag < own_lags; lag += GROUP_ITEMS) {
    value_t total = 0;
    for (int team = 0; team < n_teams; team++) {
      total += held[team * n_runs * OUTPUTS + lag];
    }
    parts[lag] = total;
  }
}
#else
// Element i of a convolution is the sum over j of `taps[j] * x[i + shift - j]`. It is NA if one of
// those is missing, or outside its column of `rows`.
#define CONVOLUTION_PARAMETERS \
  global const value_t *restrict taps, global value_t *restrict out, position_t length, \
      position_t rows, position_t n_taps, position_t shift

// Works out one element by itself. Its window ends at `last`.
static inline value_t lone_sum(FUSED_PARAMETERS global const value_t *taps, position_t n_taps,
                               position_t last) {
  value_t sum = 0;
  for (position_t j = 0; j < n_taps; j++) {
    position_t positions[LANES];
    value_t values[LANES];
    EACH_LANE positions[l] = last - j;
    evaluate_at(FUSED_ARGUMENTS positions, values);
    if (isnan(values[0])) {
      return VALUE_NA;
    }
    sum += taps[j] * values[0];
  }
  return sum;
}

// Writes a convolution. A work-group takes SPAN elements, and the taps REACH at a time. With
// MENDS, it writes only the elements that are so far neither finite nor NA.
KERNEL convolve(SLICE, FUSED_PARAMETERS CONVOLUTION_PARAMETERS) {
  local value_t held[HELD];
  local value_t weights[REACH];
  const int item = get_local_id(0);
  const position_t begin = (position_t)GROUP_ID * SPAN;
#if MENDS
  local int is_spoilt;
  is_spoilt = 0;
  SYNC;
  bool has_own = false;
  EACH_OWN(o, SPAN / GROUP_ITEMS) {
    const position_t i = begin + item + o * GROUP_ITEMS;
    const value_t guess = i < length ? out[i] : 0;
    has_own |= isinf(guess) || IS_PLAIN_NAN(guess);
  }
  if (has_own) {
    atomic_or(&is_spoilt, 1);
  }
  SYNC;
  if (!is_spoilt) {
    return;
  }
#endif
  value_t sums[SPAN / GROUP_ITEMS] = {0};
  for (position_t done = 0; done < n_taps; done += REACH) {
    const int count = min((position_t)REACH, n_taps - done);
    hold(FUSED_ARGUMENTS held, begin + shift - (n_taps - 1) + done, SPAN + count - 1, length);
    for (int t = item; t < count; t += GROUP_ITEMS) {
      weights[t] = taps[n_taps - 1 - done - t];
    }
    SYNC;
    EACH_OWN(k, SPAN / GROUP_ITEMS / OUTPUTS) {
      slide(held + (item + k) * OUTPUTS, weights, count, 0, 1, sums + k * OUTPUTS);
    }
    SYNC;
  }
  EACH_OWN(o, SPAN / GROUP_ITEMS) {
    held[item * OUTPUTS + o] = sums[o];
  }
  SYNC;
  position_t row = begin + item;
  for (position_t i = begin + item; i < min(begin + SPAN, length);
       i += GROUP_ITEMS, row += GROUP_ITEMS) {
    if (row >= rows) {
      row %= rows;
    }
    if (MENDS && !isinf(out[i]) && !IS_PLAIN_NAN(out[i])) {
      continue;
    }
    const value_t sum = held[i - begin];
    out[i] = row + shift < n_taps - 1 || row + shift >= rows ? VALUE_NA
             : isnan(sum) ? lone_sum(FUSED_ARGUMENTS taps, n_taps, i + shift)
                          : sum;
  }
}
#endif
