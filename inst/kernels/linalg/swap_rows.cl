// Makes the row exchanges of a panel, which has `done` rows before it, in all other `columns`, and
// `with_panel` in its own. A work-group takes CHUNK of those. The exchanges are first worked out as
// one permutation, so that no load waits for a store.
//
// If it UPDATES, the factors are still in `panel`. It first copies them to their own columns, and
// takes them out of the later ones. That saves the launches of a solve and a product, in a matrix
// of few `rows`.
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
                 long columns, long with_panel, OVERLAPPING_INPUT(panel), long rows) {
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
#if UPDATES
  local real lower[WIDTH][WIDTH + 1];
  local real upper[WIDTH][CHUNK] __attribute__((aligned(16)));
  const int first_column = GROUP_ID * CHUNK;
  if (first_column >= first) {
    // A work-item of the solve has one element, or a few.
#define SHARE (WIDTH * CHUNK / GROUP_ITEMS)
#define ROW(p) ((int)((id + (p)*GROUP_ITEMS) % WIDTH))
#define PLACE(p) ((int)((id + (p)*GROUP_ITEMS) / WIDTH))
#define IS_LATER(c) (first_column + (c) >= first + width && first_column + (c) < columns)
    real solving[SHARE];
    EACH(p, SHARE) {
      solving[p] = ROW(p) < width && IS_LATER(PLACE(p))
                       ? AT(a, sources[ROW(p)], first_column + PLACE(p))
                       : 0;
    }
    EACH(p, WIDTH * WIDTH / GROUP_ITEMS) {
      lower[PLACE(p)][ROW(p)] =
          AT(panel, sources[min(ROW(p), width - 1)] - first, min(PLACE(p), width - 1));
    }
    _Pragma("nounroll") for (int k = 0; k < WIDTH; k++) {
      EACH(p, SHARE) {
        if (ROW(p) == k) {
          upper[k][PLACE(p)] = k < width ? solving[p] : 0;
        }
      }
      SYNC();
      EACH(p, SHARE) solving[p] = fma(-lower[k][ROW(p)], upper[k][PLACE(p)], solving[p]);
    }
    SYNC_ALL();
    EACH_OF(i, rows - first) {
      real row[WIDTH];
      real own[CHUNK];
      global const real *next = &AT(panel, i, 0);
      UNROLLED(k, WIDTH) {
        row[k] = *next;
        next += k + 1 < width ? panel_at.z : 0;
      }
      UNROLLED(c, CHUNK) own[c] = AT(a, first + i, min(first_column + c, (int)columns - 1));
      UNROLLED(k, WIDTH) {
        UNROLLED(c, CHUNK) own[c] = fma(-row[k], upper[k][c], own[c]);
      }
      UNROLLED(c, CHUNK) {
        if (first_column + c < columns) {
          AT(a, first + i, first_column + c) =
              IS_LATER(c) ? own[c] : AT(panel, i, first_column + c - first);
        }
      }
    }
    SYNC_ALL();
    EACH(p, SHARE) {
      if (ROW(p) < width && IS_LATER(PLACE(p))) {
        AT(a, sources[ROW(p)], first_column + PLACE(p)) = upper[ROW(p)][PLACE(p)];
      }
    }
    SYNC_ALL();
  }
#endif
  real values[OWN];
  EACH(p, OWN) values[p] = MOVES(p) ? AT(a, sources[SLOT(p)], COLUMN(p)) : 0;
  SYNC_ALL();
  EACH(p, OWN) {
    if (MOVES(p)) {
      AT(a, targets[SLOT(p)], COLUMN(p)) = values[p];
    }
  }
}
