// Linear recursions: y[i] = x[i] + the sum over j of coefficients[j] * y[i - 1 - j].
//
// Each column is cut into `n_chunks` lines. A *state* is the last `order` values of one, newest
// first. recur() finds each line's state as if it started from zeros, leap() makes those the true
// states, and recur() then writes the values. `states` has element j of every line together.

#if BITS == 64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double scalar_t;
typedef double2 wide_t;
#define SCALAR_NA NA_double
#else
typedef float scalar_t;
typedef float2 wide_t;
#define SCALAR_NA NA_float
#endif

#if BUILDS_recur
// A work-group passes its lines through local memory, so many values of each at a time.
#define STEPS (CPU ? 64 : 16)
#define OWN_LINES (CPU ? 4 : 1)
#define LINES (GROUP_ITEMS * OWN_LINES)
#define EACH_OWN_LINE _Pragma("unroll") for (int k = 0; k < OWN_LINES; k++)
#define OWN_LINE (item * OWN_LINES + k)

// With an ORDER, a state is in registers. Else it is in `rings`, where its newest value goes round.
#if ORDER
#define EACH_LAG _Pragma("unroll") for (int j = 0; j < ORDER; j++)
#define PAST(j) past[k][j]
#else
#define EACH_LAG for (int j = 0; j < order; j++)
#define PAST(j) ring[(newest + (j) - (newest + (j) < order ? 0 : order)) * LINES + OWN_LINE]
#endif

// Runs each line. With `out` it starts from the true state of the line before, and else from zeros.
KERNEL recur(SLICE, FUSED_PARAMETERS global const scalar_t *restrict coefficients,
             global wide_t *restrict states, global scalar_t *restrict rings,
             global scalar_t *restrict out, position_t order, position_t rows, position_t chunk,
             position_t n_chunks, position_t n_lines, position_t first_state) {
  local scalar_t tile[LINES][STEPS + 1];
  local position_t starts[LINES];
  local position_t ends[LINES];
  const uint item = get_local_id(0);
  const position_t first_line = (position_t)GROUP_ID * LINES;
#if ORDER
  scalar_t past[OWN_LINES][ORDER];
  scalar_t factors[ORDER];
  EACH_LAG factors[j] = coefficients[j];
#else
  global scalar_t *const ring = rings + first_line * order;
  global const scalar_t *const factors = coefficients;
  position_t newest = 0;
#endif
  EACH_OWN_LINE {
    const position_t line = min(first_line + OWN_LINE, n_lines - 1);
    starts[OWN_LINE] = line / n_chunks * rows + line % n_chunks * chunk;
    ends[OWN_LINE] = first_line + OWN_LINE < n_lines
                         ? min(starts[OWN_LINE] + chunk, (line / n_chunks + 1) * rows)
                         : 0;
    EACH_LAG PAST(j) =
        out && line % n_chunks > 0 ? states[first_state + j * n_lines + line - 1].x : 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (position_t done = 0; done < min(chunk, rows); done += STEPS) {
    EACH_TILE(first, 0, LINES * STEPS) {
      position_t positions[LANES];
      value_t values[LANES];
      EACH_LANE {
        const uint i = first + l * LANE_STEP;
        const position_t position = starts[i / STEPS] + done + i % STEPS;
        positions[l] = position < ends[i / STEPS] ? position : 0;
      }
      evaluate_at(FUSED_ARGUMENTS positions, values);
      EACH_LANE tile[(first + l * LANE_STEP) / STEPS][(first + l * LANE_STEP) % STEPS] = values[l];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int step = 0; step < STEPS; step++) {
      EACH_OWN_LINE {
        const scalar_t x = tile[OWN_LINE][step];
        scalar_t sum = x;
        EACH_LAG sum += PAST(j) * factors[j];
        tile[OWN_LINE][step] = sum = isnan(PAST(0)) ? SCALAR_NA : isnan(x) ? x : sum;
#if ORDER
        EACH_LAG PAST(ORDER - 1 - j) = j == ORDER - 1 ? sum : PAST(max(ORDER - 2 - j, 0));
#else
        PAST(order - 1) = sum;
#endif
      }
#if !ORDER
      newest = (newest > 0 ? newest : order) - 1;
#endif
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = item; out && i < LINES * STEPS; i += GROUP_ITEMS) {
      const position_t position = starts[i / STEPS] + done + i % STEPS;
      if (position < ends[i / STEPS]) {
        out[position] = tile[i / STEPS][i % STEPS];
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  EACH_OWN_LINE {
    if (!out && first_line + OWN_LINE < n_lines) {
      EACH_LAG states[j * n_lines + first_line + OWN_LINE] = (wide_t)(PAST(j), 0);
    }
  }
}
#else
// Gives `sum` + `factor` * `x`. Each is a sum of two numbers, for twice the digits: with a repeated
// root near 1, the terms of a leap are far larger than their total. A factor may have overflowed
// or underflowed, so it leaves an `x` of 0 or infinity as it is.
static inline wide_t add_product(wide_t sum, wide_t factor, wide_t x) {
  const scalar_t product =
      x.x == 0 ? 0 : (isinf(x.x) ? copysign((scalar_t)1, factor.x) : factor.x) * x.x;
  const scalar_t high = sum.x + product;
  const scalar_t taken = high - sum.x;
  const scalar_t low =
      ((sum.x - (high - taken)) + (product - taken)) + sum.y +
      (x.x == 0 ? 0 : fma(factor.x, x.x, -product) + (factor.x * x.y + factor.y * x.x));
  return isfinite(low) ? (wide_t)(high + low, low - ((high + low) - high)) : (wide_t)(high, 0);
}

// Runs the rounds from `first_round` to before `end_round`: several only if it is one work-group.
// Round r has the matrix that moves a state on by 2^r steps, and squares it. From the round
// `chunk_bits`, which moves it by a line, it also adds to each state the one so far before it.
// `powers` and `states` have two halves, which take turns.
KERNEL leap(SLICE, global const scalar_t *coefficients, global wide_t *powers,
            global wide_t *states, position_t order, position_t n_chunks, position_t n_lines,
            position_t chunk_bits, position_t first_round, position_t end_round) {
  const position_t n_entries = order * order;
  for (position_t round = first_round; round < end_round; round++) {
    global const wide_t *const power = powers + round % 2 * n_entries;
    const position_t n_states = round >= chunk_bits ? order * n_lines : 0;
    global const wide_t *const old = states + (round - chunk_bits) % 2 * n_states;
#define ENTRY(row, column) \
  (round > 0 ? power[(row) + (column)*order] \
             : (wide_t)((row) == 0 ? coefficients[column] : (row) == (column) + 1, 0))
    for (position_t i = GLOBAL_ID; i < n_entries + n_states; i += N_GROUPS * GROUP_ITEMS) {
      if (i < n_entries) {
        wide_t sum = 0;
        for (position_t j = 0; j < order; j++) {
          sum = add_product(sum, ENTRY(i % order, j), ENTRY(j, i / order));
        }
        powers[(round + 1) % 2 * n_entries + i] = sum;
      } else {
        const position_t at = i - n_entries;
        const position_t distance = (position_t)1 << (round - chunk_bits);
        wide_t sum = old[at];
        for (position_t j = 0; j < (at % n_lines % n_chunks >= distance ? order : 0); j++) {
          sum = add_product(sum, power[at / n_lines + j * order],
                            old[j * n_lines + at % n_lines - distance]);
        }
        states[(round - chunk_bits + 1) % 2 * n_states + at] = sum;
      }
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
  }
}
#endif
