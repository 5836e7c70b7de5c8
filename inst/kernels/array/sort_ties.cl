// Finishes a sort whose keys are in order from the bit `shift` up, or by their cells. An element
// that shares those with a few neighbours finds its place among them. A longer run is left as it
// is, and `unsorted` is set if it is out of order.

#include "keys.h"

#if CPU
#define LONGEST_RUN 32
#define KEY_AT(j) key_of(in_keys[j], order)
#define LEAD_AT(j) (lead_of(in_keys[j], order) >> shift)
#else
// A tile is staged with the keys on both sides of it.
#define LONGEST_RUN 128
#define KEY_AT(j) keys[(j) + LONGEST_RUN - base]
#define LEAD_AT(j) (CELLS ? cells[((j) + LONGEST_RUN - base) * CELLS] : KEY_AT(j) >> shift)
#endif

KERNEL sort_ties(SLICE, global const bits_t *restrict in_keys, global bits_t *restrict out_keys,
                 global const int *restrict in_positions, global int *restrict out_positions,
                 global int *unsorted, global const bits_t *restrict line, position_t length,
                 position_t chunk, position_t decreasing, position_t na_first, position_t shift) {
  const order_t order = ORDER(decreasing, na_first, line);
  const position_t end = min((position_t)(GROUP_ID + 1) * chunk, length);
#if !CPU
  local bits_t keys[TILE + 2 * LONGEST_RUN];
  local uint cells[CELLS ? TILE + 2 * LONGEST_RUN : 1];
#endif
  for (position_t base = GROUP_ID * chunk; base < end; base += TILE) {
#if !CPU
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint k = 0; k < (TILE + 2 * LONGEST_RUN + GROUP_ITEMS - 1) / GROUP_ITEMS; k++) {
      const uint i = min(k * GROUP_ITEMS + (uint)get_local_id(0), TILE + 2U * LONGEST_RUN - 1);
      const bits_t bits =
          in_keys[min(max(base + i, (position_t)LONGEST_RUN) - LONGEST_RUN, length - 1)];
      if (i == k * GROUP_ITEMS + get_local_id(0)) {
        keys[i] = key_of(bits, order);
#if CELLS
        cells[i] = lead_of(bits, order);
#endif
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    for (position_t i = base + get_local_id(0); i < min(base + TILE, end); i += GROUP_ITEMS) {
      const bits_t key = KEY_AT(i);
      const bits_t lead = LEAD_AT(i);
      const position_t reach = LONGEST_RUN / 2;
      position_t place = i;
      // Many ties are common, and two looks show most of them.
      uint size = i >= reach && i + reach < length && LEAD_AT(i - reach) == lead &&
                          LEAD_AT(i + reach) == lead
                      ? LONGEST_RUN + 1
                      : 1;
      for (position_t j = i; size <= LONGEST_RUN && j > 0 && LEAD_AT(j - 1) == lead; j--, size++) {
        place -= KEY_AT(j - 1) > key;
      }
      for (position_t j = i + 1; size <= LONGEST_RUN && j < length && LEAD_AT(j) == lead;
           j++, size++) {
        place += KEY_AT(j) < key;
      }
      if (size > LONGEST_RUN) {
        place = i;
        if (i > 0 && KEY_AT(i - 1) > key) {
          atomic_or(unsorted, 1);
        }
      }
#if ORDERING
      out_positions[place] = in_positions[i];
#else
      out_keys[place] = in_keys[i];
#endif
    }
  }
}
