// Makes the row exchanges of a panel, which has `done` rows before it, in all other `columns`, and
// `with_panel` in its own. A work-group takes CHUNK of those. The exchanges are first worked out as one permutation, so that
// no load waits for a store.
#include "matrix.h"

#define SLOTS (2 * WIDTH)
#define OWN (SLOTS * CHUNK / GROUP_ITEMS)
// The slot and the column of a work-item's element p, and whether that moves.
#define SLOT(p) ((id + (p)*GROUP_ITEMS) % SLOTS)
#define COLUMN(p) ((long)GROUP_ID * CHUNK + (id + (p)*GROUP_ITEMS) / SLOTS)
#define MOVES(p) \
  (targets[SLOT(p)] >= 0 && COLUMN(p) < columns && \
   (with_panel || COLUMN(p) < first || COLUMN(p) >= first + width))

KERNEL swap_rows(SLICE, OUTPUT(a), global const int *pivots, long done, long panel_columns,
                 long columns, long with_panel) {
  local int others[WIDTH];
  local int targets[SLOTS];
  local int sources[SLOTS];
  const uint id = get_local_id(0);
  const int first = done;
  const int width = panel_columns;
  for (int k = id; k < width; k += GROUP_ITEMS) {
    others[k] = pivots[first + k] - 1;
  }
  SYNC();
  for (int slot = id; slot < SLOTS; slot += GROUP_ITEMS) {
    const int target = slot < width ? first + slot : slot < 2 * width ? others[slot - width] : -1;
    int source = target;
    // A row that several exchanges name is moved by only one slot.
    bool is_repeat = slot >= width && target < first + width;
#pragma unroll 8
    for (int k = width - 1; k >= 0; k--) {
      source = source == first + k ? others[k] : source == others[k] ? first + k : source;
      is_repeat |= k < slot - width && others[k] == target;
    }
    targets[slot] = source == target || is_repeat ? -1 : target;
    sources[slot] = source;
  }
  SYNC();
  real values[OWN];
  EACH(p, OWN) values[p] = MOVES(p) ? AT(a, sources[SLOT(p)], COLUMN(p)) : 0;
  SYNC_ALL();
  EACH(p, OWN) {
    if (MOVES(p)) {
      AT(a, targets[SLOT(p)], COLUMN(p)) = values[p];
    }
  }
}
