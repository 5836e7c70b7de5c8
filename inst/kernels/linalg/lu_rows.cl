// Factors a panel of at most WIDTH columns as lu_panel.cl does, with a row in each work-item's
// registers. Rows are not exchanged: each keeps track of its place, and is written there at the
// end. Several work-groups must be RESIDENT. Each then leaves its best row in `offers`, which has
// room for two columns' offers, and all choose among those.
#include "matrix.h"
#include "steps.h"
#include "team.h"

// An offer is a row with zeros for its finished columns, its size and its place.
#define OFFER (WIDTH + 2)

KERNEL lu_rows(SLICE, OUTPUT(a), global int *pivots, global real *offers, global uint *gate,
               long panel_rows, long panel_columns, long done) {
  local candidate_t shares[SHARES];
  local real offered[RESIDENT ? MAX_GROUPS : 1][OFFER] __attribute__((aligned(16)));
  const int id = get_local_id(0);
  const int width = panel_columns;
  const int n_groups = RESIDENT ? N_GROUPS : 1;
  int place = GLOBAL_ID;
  const bool has_row = place < panel_rows;
  // The row turns by one in each step, so that the loop need not be unrolled.
  real row[WIDTH];
  UNROLLED(c, WIDTH) row[c] = has_row && c < width ? AT(a, place, c) : 0;
  _Pragma("nounroll") for (int j = 0; j < width; j++) {
    const real size = !has_row || place < j ? -1 : isnan(row[0]) ? INFINITY : fabs(row[0]);
    candidate_t best = best_in_group((candidate_t){size, place}, shares);
    if (place == best.place) {
      UNROLLED(c, WIDTH) offered[0][c] = c + j < width ? row[c] : 0;
      offered[0][WIDTH] = size;
      offered[0][WIDTH + 1] = place;
    }
    SYNC();
    int winner = 0;
#if RESIDENT
    global real *current = offers + j % 2 * n_groups * OFFER;
    for (int c = id; c < OFFER; c += GROUP_ITEMS) {
      current[GROUP_ID * OFFER + c] = offered[0][c];
    }
    AWAIT_GROUPS()
    for (int c = id; c < n_groups * OFFER; c += GROUP_ITEMS) {
      ((local real *)offered)[c] = current[c];
    }
    SYNC();
    // A place and its work-group, in one number.
    best = (candidate_t){-2, 0};
    for (int group = id % WARP; group < n_groups; group += WARP) {
      const int own = clamp((int)offered[group][WIDTH + 1], j, (int)panel_rows - 1);
      best = better(best, (candidate_t){offered[group][WIDTH], own * MAX_GROUPS + group});
    }
    UNROLLED(level, 5) best = better(best, swapped_candidate(best, 1 << level));
    winner = best.place % MAX_GROUPS;
    best.place = max(best.place / MAX_GROUPS, j);
#endif
    if (GLOBAL_ID == 0) {
      pivots[done + j] = done + best.place + 1;
    }
    place = place == best.place ? j : place == j ? best.place : place;
    local const real *upper = offered[winner];
    const bool is_below = place > j && upper[0] != 0;
    const real ratio = quotient(row[0], divisor_of(upper[0]));
    const real lower = is_below ? ratio : row[0];
    if (is_below) {
      UNROLLED(c, WIDTH - 1) row[c + 1] = fma(-lower, upper[c + 1], row[c + 1]);
    }
    UNROLLED(c, WIDTH - 1) row[c] = row[c + 1];
    row[WIDTH - 1] = lower;
  }
  SYNC_ALL();
  UNROLLED(c, WIDTH) {
    if (has_row && c + width >= WIDTH) {
      AT(a, place, c + width - WIDTH) = row[c];
    }
  }
}
