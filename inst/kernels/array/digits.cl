// The first steps of a pass of the radix sort: count_digits() gives each work-group's count of each
// digit in its chunk, and sum_counts() turns each digit's counts into running totals.

#include "keys.h"

#if BUILDS_count_digits
// With SURVEY, three numbers that start as zeros: the missing values, and the two halves of the
// bits in which some key differs from the first.
KERNEL count_digits(SLICE, global const bits_t *restrict in_keys, global uint *restrict counts,
                    global uint *restrict survey, global const bits_t *restrict line,
                    position_t length, position_t chunk, position_t decreasing, position_t na_first,
                    position_t shift) {
  const order_t order = ORDER(decreasing, na_first, line);
  local uint tallies[DIGITS + 3];
  const uint item = get_local_id(0);
  for (uint i = item; i < DIGITS + 3; i += GROUP_ITEMS) {
    tallies[i] = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  const position_t begin = GROUP_ID * chunk;
  const position_t end = min(begin + chunk, length);
  const bits_t reference = key_of(in_keys[0], order);
  ulong differences = 0;
  uint n_missing = 0;
  for (position_t first = begin + item; first < end; first += TILE) {
    bits_t bits[LANES];
    EACH_LANE bits[l] = in_keys[min(first + l * GROUP_ITEMS, end - 1)];
    EACH_LANE {
      if (first + l * GROUP_ITEMS < end) {
#if CPU
        tallies[digit_of(bits[l], order, shift)]++;
#else
        atomic_inc(tallies + digit_of(bits[l], order, shift));
#endif
#if SURVEY
        differences |= key_of(bits[l], order) ^ reference;
        n_missing += is_missing(bits[l]);
#endif
      }
    }
  }
#if SURVEY
  atomic_add(tallies + DIGITS, n_missing);
  atomic_or(tallies + DIGITS + 1, (uint)differences);
  atomic_or(tallies + DIGITS + 2, (uint)(differences >> 32));
#endif
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = item; i < DIGITS; i += GROUP_ITEMS) {
    counts[i * N_GROUPS + GROUP_ID] = tallies[i];
  }
#if SURVEY
  for (uint i = item; i < 3; i += GROUP_ITEMS) {
    if (i == 0) {
      atomic_add(survey, tallies[DIGITS]);
    } else {
      atomic_or(survey + i, tallies[DIGITS + i]);
    }
  }
#endif
}

#elif FEW_CHUNKS
// A work-item takes one digit.
KERNEL sum_counts(SLICE, global uint *counts, position_t n_chunks) {
  global uint *own = counts + GLOBAL_ID * n_chunks;
  uint before = 0;
  for (uint i = 0; i < n_chunks; i++) {
    const uint count = own[i];
    own[i] = before;
    before += count;
  }
  counts[DIGITS * n_chunks + GLOBAL_ID] = before;
}

#else
typedef uint run_t;
#define NOTHING 0
#define join(a, b) ((a) + (b))
#include "group.h"

// A work-group takes one digit. Its total goes after all the counts.
KERNEL sum_counts(SLICE, global uint *counts, position_t n_chunks) {
  global uint *own = counts + GROUP_ID * n_chunks;
  const uint share = (n_chunks + GROUP_ITEMS - 1) / GROUP_ITEMS;
  const uint begin = get_local_id(0) * share;
  const uint end = min(begin + share, (uint)n_chunks);
  uint total = 0;
  uint before = 0;
  for (uint i = begin; i < end; i++) {
    total += own[i];
  }
  local group_scan_t shared;
  before = scan_group(&shared, total, &total);
  for (uint i = begin; i < end; i++) {
    const uint count = own[i];
    own[i] = before;
    before += count;
  }
  if (get_local_id(0) == 0) {
    counts[DIGITS * n_chunks + GROUP_ID] = total;
  }
}
#endif
