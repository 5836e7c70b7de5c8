// A stable sort in few launches. sort_tiles() sorts the keys of each `run` elements, with their
// positions from 0. merge_runs() then merges WAYS neighbouring runs at a time.

#include "keys.h"

#if BUILDS_sort_tiles
KERNEL sort_tiles(SLICE, global const bits_t *restrict values, global bits_t *out_keys,
                  global int *out_positions, global bits_t *spare_keys, global int *spare_positions,
                  position_t length, position_t run, position_t decreasing, position_t na_first) {
  const order_t order = ORDER(decreasing, na_first, 0);
  const uint begin = GROUP_ID * run;
  const uint count = min(run, length - begin);
#if CPU
  // A radix sort. It starts in the buffers that make its last pass write the output.
  uint counts[sizeof(bits_t)][DIGITS] = {0};
  const bits_t first = key_of(values[begin], order);
  bits_t differences = 0;
  for (uint i = begin; i < begin + count; i++) {
    const bits_t key = key_of(values[i], order);
    differences |= key ^ first;
    _Pragma("unroll") for (int d = 0; d < sizeof(bits_t); d++) counts[d][(uchar)(key >> 8 * d)]++;
  }
  bool is_spare = false;
  for (int d = 0; d < sizeof(bits_t); d++) {
    is_spare ^= (uchar)(differences >> 8 * d) != 0;
  }
  for (uint i = begin; i < begin + count; i++) {
    (is_spare ? spare_keys : out_keys)[i] = key_of(values[i], order);
    (is_spare ? spare_positions : out_positions)[i] = i;
  }
  for (int d = 0; d < sizeof(bits_t); d++) {
    if ((uchar)(differences >> 8 * d) != 0) {
      for (uint digit = 0, before = begin; digit < DIGITS; digit++) {
        before += counts[d][digit];
        counts[d][digit] = before - counts[d][digit];
      }
      for (uint i = begin; i < begin + count; i++) {
        const bits_t key = (is_spare ? spare_keys : out_keys)[i];
        const uint place = counts[d][(uchar)(key >> 8 * d)]++;
        (is_spare ? out_keys : spare_keys)[place] = key;
        (is_spare ? out_positions : spare_positions)[place] =
            (is_spare ? spare_positions : out_positions)[i];
      }
      is_spare = !is_spare;
    }
  }
#else
  // Each element counts those that go before it: one by one in its own block, which sorts that, and
  // by bisection in the others.
  enum { BLOCK = 32 };
  local bits_t tile[GPU_RUN];
  local bits_t blocks[GPU_RUN];
  local uchar ranks[GPU_RUN];
  for (uint i = get_local_id(0); i < GPU_RUN; i += GROUP_ITEMS) {
    tile[i] = i < count ? key_of(values[begin + i], order) : ~(bits_t)0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = get_local_id(0); i < GPU_RUN; i += GROUP_ITEMS) {
    const uint own = i / BLOCK * BLOCK;
    uint rank = 0;
    _Pragma("unroll 8") for (uint j = own; j < own + BLOCK; j++) {
      rank += j < i ? tile[j] <= tile[i] : tile[j] < tile[i];
    }
    blocks[own + rank] = tile[i];
    ranks[i] = rank;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = get_local_id(0); i < count; i += GROUP_ITEMS) {
    const bits_t key = tile[i];
    uint place = begin + ranks[i];
    _Pragma("unroll 4") for (uint block = 0; block < GPU_RUN; block += BLOCK) {
      uint below = 0;
      _Pragma("unroll") for (uint span = BLOCK; span > 0; span /= 2) {
        const uint step = max(span / 2, 1U);
        const bits_t other = blocks[block + below + step - 1];
        below += (block < i ? other <= key : other < key) ? step : 0;
      }
      place += block == i / BLOCK * BLOCK ? 0 : below;
    }
    out_keys[place] = key;
    out_positions[place] = begin + i;
  }
#endif
}

#else
// Counts the keys of a sorted range that are below one, or also equal to it if that `comes_later`.
static inline uint count_before(global const bits_t *keys, uint count, bits_t key,
                                bool comes_later) {
  uint below = 0;
  while (count > 0) {
    const uint middle = count / 2;
    const bits_t other = keys[below + middle];
    const bool is_before = comes_later ? other <= key : other < key;
    below += is_before ? middle + 1 : 0;
    count = is_before ? count - middle - 1 : middle;
  }
  return below;
}

// The last round has `n_missing` and no `out_keys`. It writes the positions from 1, or the values.
#define PUT(place, i) \
  if (out_keys) { \
    out_keys[place] = in_keys[i]; \
    out_positions[place] = in_positions[i]; \
  } else if (out_values) { \
    out_values[place] = values[in_positions[i]]; \
  } else { \
    out_positions[place] = in_positions[i] + 1; \
  }

KERNEL merge_runs(SLICE, global const bits_t *restrict in_keys,
                  global const int *restrict in_positions, global bits_t *restrict out_keys,
                  global int *restrict out_positions, global const bits_t *restrict values,
                  global bits_t *restrict out_values, global int *restrict n_missing,
                  position_t length, position_t run, position_t na_first) {
  local uint count;
  if (n_missing && GROUP_ID == 0) {
    if (get_local_id(0) == 0) {
      count = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint begin = get_local_id(0) * run; begin < length; begin += GROUP_ITEMS * run) {
      atomic_add(&count, count_before(in_keys + begin, min(run, length - begin),
                                      na_first ? 0 : ~(bits_t)0, na_first));
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
      *n_missing = na_first ? count : length - count;
    }
  }
#if CPU
  // A work-item takes one run of two, and goes through the other beside it.
  const uint begin = GROUP_ID * run;
  const uint first = begin / (WAYS * run) * WAYS * run;
  const uint other = begin == first ? begin + run : first;
  const uint other_end = min(other + run, length);
  for (uint i = begin, j = other; i < min(begin + run, length);) {
    const bool is_behind =
        j < other_end && (other < begin ? in_keys[j] <= in_keys[i] : in_keys[j] < in_keys[i]);
    if (!is_behind) {
      PUT(first + (i - begin) + (j - other), i)
    }
    i += !is_behind;
    j += is_behind;
  }
#else
  const uint i = GLOBAL_ID;
  if (i < length) {
    const uint own = i / run * run;
    const uint first = i / (WAYS * run) * WAYS * run;
    const bits_t key = in_keys[i];
    // The searches go side by side, so that their loads do. A run's length is a power of two.
    uint counts[WAYS] = {0};
    for (uint step = run; step > 0; step /= 2) {
      _Pragma("unroll") for (uint w = 0; w < WAYS; w++) {
        const uint begin = first + w * run;
        const uint last = begin + counts[w] + step - 1;
        const bits_t other = in_keys[min(last, length - 1)];
        const bool is_before = begin < own ? other <= key : other < key;
        counts[w] += is_before && last < min(begin + run, length) ? step : 0;
      }
    }
    uint place = first + i - own;
    _Pragma("unroll") for (uint w = 0; w < WAYS; w++) place +=
        first + w * run == own ? 0 : counts[w];
    PUT(place, i)
  }
#endif
}
#endif
