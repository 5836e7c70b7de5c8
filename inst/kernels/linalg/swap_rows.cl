// Makes the row exchanges of a panel, which has `done` rows before it, in all other `columns`. A
// work-group takes `chunk` of those. The exchanges are first worked out as one permutation, so that
// no load waits for a store.
#include "matrix.h"

KERNEL swap_rows(SLICE, OUTPUT(a), global const int *pivots, long done, long panel_columns,
                 long columns, long chunk) {
  local int targets[2 * WIDTH];
  local int sources[2 * WIDTH];
  const int first = done;
  const int width = panel_columns;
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
  EACH_OWN(j, chunk, columns) {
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
