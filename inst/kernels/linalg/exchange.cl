// Makes the row exchanges of a panel in all other columns. `size` is the panel's first row and its
// width, the columns of `a`, and those for a work-group. The exchanges are first worked out as one
// permutation, so that no load waits for a store.
#include "matrix.h"

KERNEL exchange(SLICE, OUTPUT(a), global const int *pivots, long4 size) {
  local int targets[2 * WIDTH];
  local int sources[2 * WIDTH];
  const int first = size.x;
  const int width = size.y;
  for (int slot = get_local_id(0); slot < 2 * WIDTH; slot += GROUP_ITEMS) {
    const int target = slot < width       ? first + slot
                       : slot < 2 * width ? pivots[first + slot - width] - 1
                                          : -1;
    int source = target;
    for (int k = first + width - 1; k >= first; k--) {
      const int other = pivots[k] - 1;
      source = source == k ? other : source == other ? k : source;
    }
    targets[slot] = source == target ? -1 : target;
    sources[slot] = source;
  }
  SYNC();
  EACH_OWN(j, size.w, size.z) {
    if (j < first || j >= first + width) {
      real values[2 * WIDTH];
      EACH(slot, 2 * WIDTH) values[slot] = targets[slot] >= 0 ? AT(a, sources[slot], j) : 0;
      EACH(slot, 2 * WIDTH) {
        if (targets[slot] >= 0) {
          AT(a, targets[slot], j) = values[slot];
        }
      }
    }
  }
}
