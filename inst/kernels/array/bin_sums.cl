// Adds up the values that name each bin, exactly, so that their order cannot matter.
//
// A bin's sum is a long number in fixed point, after Kulisch: N_WORDS signed words of 32 bits, from
// the least bit that a value can have. Four more cells count the values that are not finite. An
// addition that overflows a word carries into the next, so 32-bit atomics are all that is needed.
//
// add_to_bins() adds to a table of zeros. round_bins() gives the sums, and leaves zeros again.

#define N_WORDS (N_CELLS - 5)
#define NA_CELL N_WORDS
#define NAN_CELL (N_WORDS + 1)
#define PLUS_CELL (N_WORDS + 2)
#define MINUS_CELL (N_WORDS + 3)

// Most data use about four words, which should share a line of the cache. A GPU wants the rest to
// take no room there, so its table is planes of four cells for each bin. With one cell left out
// first, doubles from 2^-30 to 2^45 lie in one plane.
#define CELL(bin, k) \
  (CPU ? (bin)*N_CELLS + (k) : (((k) + 1) / 4 * n_bins + (bin)) * 4 + ((k) + 1) % 4)

#if BUILDS_add_to_bins
// A work-group first adds in local slots, which go to the first cells that ask for them. So few
// bins, or one large bin among many, do not make all work-items meet at one address.
#define SLOT_BINS (CPU ? 2048 : 512)
#define N_SLOTS (5 * SLOT_BINS)
#define SLOT(bin, k) (((k) < N_WORDS ? (k) % 4 : 4) * SLOT_BINS + (bin) % SLOT_BINS)
#define NO_CELL UINT_MAX

// Where most additions miss the slots, a value HAS_TEAM of work-items, with one for each digit. A
// GPU then takes those to its cache together.
#define N_DIGITS (VALUE_BITS / 32 + 1)
#define TEAM (HAS_TEAM ? N_DIGITS : 1)
#define N_TEAMS (GROUP_ITEMS / TEAM)

// Gives what an addition to a word carries into the next.
static inline int carry_of(int before, int digit) {
  const int after = as_int(as_uint(before) + as_uint(digit));
  return ((before ^ after) & (digit ^ after)) >= 0 ? 0 : digit < 0 ? -1 : 1;
}

// Adds a digit to one cell of a bin, and gives the carry.
static inline int add_digit(global int *table, uint n_bins, local uint *cells, local int *words,
                            uint bin, uint k, int digit) {
  const uint cell = bin * N_CELLS + k;
  const uint slot = SLOT(bin, k);
#if CPU
  if (cells[slot] == cell || cells[slot] == NO_CELL) {
    const int before = words[slot];
    cells[slot] = cell;
    words[slot] = as_int(as_uint(before) + as_uint(digit));
    return carry_of(before, digit);
  }
#else
  const uint owner = atomic_cmpxchg(cells + slot, NO_CELL, cell);
  if (owner == cell || owner == NO_CELL) {
    return carry_of(atomic_add(words + slot, digit), digit);
  }
#endif
  return carry_of(atomic_add(table + CELL(bin, k), digit), digit);
}

// Gives a value as a whole number, and the `place` in a sum of that number's lowest bit.
static inline long significand_of(value_t x, uint *place) {
#if VALUE_BITS == 0
  *place = x == NA_int ? 32 * NA_CELL : 0;
  return x == NA_int ? 1 : x;
#else
#if VALUE_BITS == 64
  const long bits = as_long(x);
#define FRACTION_BITS 52
#else
  const long bits = as_int(x);
#define FRACTION_BITS 23
#endif
  if (!isfinite(x)) {
    const uint cell = JOIN(r_is_nan_, value_t)(x) ? NAN_CELL : NA_CELL;
    *place = 32 * (isnan(x) ? cell : x > 0 ? PLUS_CELL : MINUS_CELL);
    return 1;
  }
  const uint exponent = (bits >> FRACTION_BITS) & ((1 << (VALUE_BITS - FRACTION_BITS - 1)) - 1);
  const long size = (bits & ((1L << FRACTION_BITS) - 1)) | (exponent ? 1L << FRACTION_BITS : 0);
  *place = max(exponent, 1U) - 1;
  return bits < 0 ? -size : size;
#endif
}

// Adds a value to a bin's words, or in a team, this work-item's digit of it.
static inline void add_value(global int *table, uint n_bins, local uint *cells, local int *words,
                             uint bin, value_t x) {
  uint place;
  const long whole = significand_of(x, &place);
  int digit = as_int((uint)whole << place % 32);
  long rest = (whole >> (32 - place % 32)) + (digit < 0);
  uint k = place / 32;
#if TEAM > 1
  const uint rank = (uint)get_local_id(0) % TEAM;
  const int second = as_int((uint)rest);
  digit = rank == 0 ? digit : rank == 1 ? second : (rest - second) >> 32;
  rest = 0;
  k += rank;
#endif
  // Work-items that left a loop at different times would stay apart, so only rare carries have one.
  _Pragma("unroll") for (int i = 0; i < (TEAM > 1 ? 2 : N_DIGITS); i++, k++) {
    if (digit != 0) {
      rest += add_digit(table, n_bins, cells, words, bin, k, digit);
    }
    digit = as_int((uint)rest);
    rest = (rest - digit) >> 32;
  }
  for (; digit != 0 && k < N_WORDS; k++) {
    digit = add_digit(table, n_bins, cells, words, bin, k, digit);
  }
}

// A CPU's atomics wait for memory one at a time. So it reads the cells of this many values first.
#define BATCH 64

// The second array has each value's bin, from 1. The table is for `n_bins` of them, after `before`.
KERNEL add_to_bins(SLICE, FUSED_PARAMETERS global int *table, position_t length, position_t chunk,
                   position_t before, position_t n_bins) {
  local uint cells[N_SLOTS];
  local int words[N_SLOTS];
  for (uint slot = get_local_id(0); slot < N_SLOTS; slot += GROUP_ITEMS) {
    cells[slot] = NO_CELL;
    words[slot] = 0;
  }
#if !CPU
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
  const position_t begin = GROUP_ID * chunk;
  const position_t end = min(begin + chunk, length);
#if CPU
  value_t held[BATCH + LANES];
  uint held_bins[BATCH + LANES];
  uint n_held = 0;
#endif
  const uint team = (uint)get_local_id(0) / TEAM;
  const uint step = ADJACENT ? 1 : N_TEAMS;
  for (position_t base = begin; base < end; base += N_TEAMS * LANES) {
    const position_t first = base + team * (ADJACENT ? LANES : 1);
    value_t values[LANES];
    int bins[LANES];
    evaluate(FUSED_ARGUMENTS first, step, length, values, bins);
#if TEAM > 1
    // This keeps a team's work-items in step.
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    EACH_LANE {
      const uint bin = as_uint(bins[l]) - 1 - (uint)before;
      const int is_taken = (first + l * step < end) & (bin < n_bins) & (team < N_TEAMS);
#if CPU
      held[n_held] = values[l];
      held_bins[n_held] = bin;
      n_held += is_taken;
#else
      if (is_taken) {
        add_value(table, n_bins, cells, words, bin, values[l]);
      }
#endif
    }
#if CPU
    if (n_held >= BATCH || end - first <= LANES) {
      for (uint i = 0; i < n_held && n_bins > SLOT_BINS; i++) {
        uint place;
        significand_of(held[i], &place);
        (void)((volatile global int *)table)[CELL(held_bins[i], place / 32)];
      }
      for (uint i = 0; i < n_held; i++) {
        add_value(table, n_bins, cells, words, held_bins[i], held[i]);
      }
      n_held = 0;
    }
#endif
  }
#if !CPU
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
  for (uint slot = get_local_id(0); slot < N_SLOTS; slot += GROUP_ITEMS) {
    int digit = words[slot];
    const uint bin = cells[slot] / N_CELLS;
    for (uint k = cells[slot] % N_CELLS; digit != 0; k++) {
      digit = carry_of(atomic_add(table + CELL(bin, k), digit), digit);
    }
  }
}

#else
// Rounds a number of four words, divided by a count. It `has_more` if anything lies below them.
static inline value_t rounded(uint words[4], int has_more, uint divisor, int exponent) {
  ulong rest = 0;
  for (int k = 3; k >= 0 && divisor > 1; k--) {
    rest = rest << 32 | words[k];
    words[k] = (uint)(rest / divisor);
    rest %= divisor;
  }
  const ulong upper = upsample(words[3], words[2]);
  const ulong lower = upsample(words[1], words[0]);
  const ulong high = upper ? upper : lower;
  const ulong low = upper ? lower : 0;
  const int shift = clz(high);
  const ulong leading = high << shift | low >> 1 >> (63 - shift);
  // A last bit that stands for all the rest breaks a tie as they would.
  const ulong bits = leading | (has_more || rest != 0 || low << shift != 0);
  return ldexp((value_t)bits, exponent + (upper ? 64 : 0) - shift);
}

// The first array gives only the result's type, and the second what to divide each sum by. Word 0
// counts in units of 2^-UNIT_BITS.
KERNEL round_bins(SLICE, FUSED_PARAMETERS global int *table, global value_t *restrict out,
                  position_t length, position_t chunk, position_t before) {
  const uint n_bins = length;
  const position_t begin = GROUP_ID * chunk;
  EACH_TILE(first, begin, min(begin + chunk, length)) {
    value_t values[LANES];
    int divisors[LANES];
    evaluate(FUSED_ARGUMENTS first, LANE_STEP, length, values, divisors);
    for (int l = 0; l < LANES && first + l * LANE_STEP < length; l++) {
      const uint bin = first + l * LANE_STEP;
      int bottom = N_WORDS;
      int top = -1;
      for (int k = 0; k < N_WORDS; k++) {
        const int is_used = table[CELL(bin, k)] != 0;
        bottom = min(bottom, is_used ? k : N_WORDS);
        top = max(top, is_used ? k : -1);
      }
      // The words below the top one add up to about half of its unit at most.
      const long sign = top >= 0 && table[CELL(bin, top)] < 0 ? -1 : 1;
      uint words[4] = {0, 0, 0, 0};
      int has_more = 0;
      long carry = 0;
      for (int k = bottom; k <= top; k++) {
        carry = (carry >> 32) + sign * table[CELL(bin, k)];
        table[CELL(bin, k)] = 0;
        has_more |= words[0] != 0;
        words[0] = words[1];
        words[1] = words[2];
        words[2] = words[3];
        words[3] = (uint)carry;
      }
      const int exponent = 32 * (top - 3) - UNIT_BITS;
      const value_t size = top < 0 ? 0 : rounded(words, has_more, divisors[l], exponent);
      const int is_plus = table[CELL(bin, PLUS_CELL)] != 0;
      const int is_minus = table[CELL(bin, MINUS_CELL)] != 0;
      const int is_nan = table[CELL(bin, NAN_CELL)] || (is_plus && is_minus) || divisors[l] == 0;
      const value_t sum = is_plus ? INFINITY : is_minus ? -INFINITY : sign < 0 ? -size : size;
      out[before + bin] = table[CELL(bin, NA_CELL)] ? JOIN(NA_, value_t) : is_nan ? NAN : sum;
      for (int k = NA_CELL; k <= MINUS_CELL; k++) {
        table[CELL(bin, k)] = 0;
      }
    }
  }
}
#endif
