// Finishes a sort whose keys are in order from the bit `shift` up. An element that shares those
// bits with a few neighbours finds its place among them. A longer run is left as it is, and
// `unsorted` is set if it is out of order.

#include "keys.h"

#define LONGEST_RUN 32

KERNEL sort_ties(SLICE, global const bits_t *restrict in_keys, global bits_t *restrict out_keys,
                 global const int *restrict in_positions, global int *restrict out_positions,
                 global int *unsorted, position_t length, position_t chunk, position_t decreasing,
                 position_t na_first, position_t shift) {
  const uint order = ORDER(decreasing, na_first);
  const position_t begin = GROUP_ID * chunk;
  for (position_t i = begin + get_local_id(0); i < min(begin + chunk, length); i += GROUP_ITEMS) {
#define KEY_AT(j) key_of(in_keys[j], order)
#define IS_ALIKE(other) (((other) ^ key) >> shift == 0)
    const bits_t key = KEY_AT(i);
    const bits_t before = KEY_AT(i - (i > 0));
    const bits_t after = KEY_AT(i + (i + 1 < length));
    position_t place = i;
    if (IS_ALIKE(before) || IS_ALIKE(after)) {
      const position_t reach = LONGEST_RUN / 2;
      // Many ties are common, and two looks show most of them.
      uint size = i >= reach && i + reach < length && IS_ALIKE(KEY_AT(i - reach)) &&
                          IS_ALIKE(KEY_AT(i + reach))
                      ? LONGEST_RUN + 1
                      : 1;
      for (position_t j = i; size <= LONGEST_RUN && j > 0 && IS_ALIKE(KEY_AT(j - 1)); j--, size++) {
        place -= KEY_AT(j - 1) > key;
      }
      for (position_t j = i + 1; size <= LONGEST_RUN && j < length && IS_ALIKE(KEY_AT(j));
           j++, size++) {
        place += KEY_AT(j) < key;
      }
      if (size > LONGEST_RUN) {
        place = i;
        if (before > key) {
          atomic_or(unsorted, 1);
        }
      }
    }
#if ORDERING
    out_positions[place] = in_positions[i];
#else
    out_keys[place] = in_keys[i];
#endif
  }
}
