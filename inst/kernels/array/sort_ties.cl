// Finishes a sort whose keys are in order from the bit `shift` up, or by their cells. An element
// that shares those with a few neighbours finds its place among them. A longer run is left as it
// is, and `unsorted` is set if it is out of order.

#include "keys.h"

// These give what lies `d` places from the element at hand.
#if CPU
#define LONGEST_RUN 32
#define KEY_AT(d) key_of(in_keys[i + (d)], order)
#else
// A tile is staged with the keys on both sides of it.
#define LONGEST_RUN 128
#define KEY_AT(d) keys[own + LONGEST_RUN + (d)]
#endif
#if CELLS
typedef uint lead_t;
#define LEAD_AT(d) cells[own + LONGEST_RUN + (d)]
#else
typedef bits_t lead_t;
#define LEAD_AT(d) (KEY_AT(d) >> shift)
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
    for (uint own = get_local_id(0); own < min((position_t)TILE, end - base); own += GROUP_ITEMS) {
      const position_t i = base + own;
      const bits_t key = KEY_AT(0);
      const lead_t lead = LEAD_AT(0);
      const int n_before = min(i, (position_t)LONGEST_RUN);
      const int n_after = min(length - 1 - i, (position_t)LONGEST_RUN);
      const int reach = LONGEST_RUN / 2;
      // Many ties are common, and two looks show most of them.
      bool is_long = n_before >= reach && n_after >= reach && LEAD_AT(-reach) == lead &&
                     LEAD_AT(reach) == lead;
      int size = 1;
      int move = 0;
      for (int d = 1; !is_long; d++) {
        const bool has_before = d <= n_before && LEAD_AT(-d) == lead;
        const bool has_after = d <= n_after && LEAD_AT(d) == lead;
        if (!has_before && !has_after) {
          break;
        }
        move += (has_after && KEY_AT(d) < key) - (has_before && KEY_AT(-d) > key);
        size += has_before + has_after;
        is_long = size > LONGEST_RUN;
      }
      if (is_long && i > 0 && KEY_AT(-1) > key) {
        atomic_or(unsorted, 1);
      }
      const position_t place = is_long ? i : i + move;
#if ORDERING
      out_positions[place] = in_positions[i];
#else
      out_keys[place] = in_keys[i];
#endif
    }
  }
}
