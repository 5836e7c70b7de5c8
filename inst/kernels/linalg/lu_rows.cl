// Factors a panel of at most WIDTH columns as lu_panel.cl does, with a row in each work-item's
// registers. `panel` gets the factors, and may be `a`. Rows are left where they are, for
// swap_rows.cl, and each keeps track of its place.
// Several work-groups must be RESIDENT. Each then leaves its best row in `offers`, which has room
// for two columns' offers, and all choose among those.
#include "matrix.h"
#include "steps.h"
#include "team.h"

// An offer is what is left of a row, its size, its place and where it lies.
#define OFFER (WIDTH + 4)

// Gives a number above 0 that grows with a value's size. Doubles that agree to 20 bits are ties.
static inline uint size_key(real x) {
#if VALUE_BITS == 64
  return (uint)(as_ulong(fabs(x)) >> 32) + 1 + (x != 0);
#else
  return as_uint(fabs(x)) + 1;
#endif
}

KERNEL lu_rows(SLICE, OVERLAPPING_INPUT(a), OUTPUT(panel), global int *pivots, global real *offers,
               global uint *gate, long panel_rows, long panel_columns, long done) {
  local uint largest[WIDTH];
  local int earliest[WIDTH];
  local real offered[RESIDENT ? MAX_GROUPS : 1][OFFER] __attribute__((aligned(16)));
  const int id = get_local_id(0);
  const int rows = panel_rows;
  const int width = panel_columns;
  const int n_groups = RESIDENT ? N_GROUPS : 1;
  const int own = GLOBAL_ID;
  const long pitch = panel_at.z;
  int place = own < rows ? own : -1;
  EACH_OF(j, WIDTH) {
    largest[j] = 0;
    earliest[j] = INT_MAX;
  }
  // The row moves up by one in each step, so that the loop need not be unrolled.
  real row[WIDTH];
  panel += panel_at.x;
  global const real *next = &AT(a, min(own, rows - 1), 0);
  UNROLLED(c, WIDTH) {
    row[c] = *next;
    next += c + 1 < width ? a_at.z : 0;
  }
  SYNC_ALL();
  _Pragma("nounroll") for (int j = 0; j < width; j++, panel += pitch) {
    const uint key = place >= j ? size_key(row[0]) : 0;
    atomic_max(&largest[j], key);
    SYNC();
    if (key == largest[j]) {
      atomic_min(&earliest[j], key > 0 ? place : rows + id);
    }
    SYNC();
    if (earliest[j] == (key > 0 ? place : rows + id)) {
      UNROLLED(c, WIDTH) offered[0][c] = row[c];
      offered[0][WIDTH] = key == 0 ? -1 : isnan(row[0]) ? INFINITY : fabs(row[0]);
      offered[0][WIDTH + 1] = place;
      offered[0][WIDTH + 2] = own;
    }
    SYNC();
    int winner = 0;
    int pivot = earliest[j];
#if RESIDENT
    global real *current = offers + j % 2 * n_groups * OFFER;
    EACH_OF(c, OFFER) current[GROUP_ID * OFFER + c] = offered[0][c];
    AWAIT_GROUPS()
    for (int first = id; first < n_groups * OFFER; first += 4 * GROUP_ITEMS) {
      real values[4];
      UNROLLED(l, 4) values[l] = current[min(first + l * GROUP_ITEMS, n_groups * OFFER - 1)];
      UNROLLED(l, 4) {
        if (first + l * GROUP_ITEMS < n_groups * OFFER) {
          ((local real *)offered)[first + l * GROUP_ITEMS] = values[l];
        }
      }
    }
    SYNC();
    // A place and its work-group, in one number. They stay in range even if the gate has failed.
    candidate_t best = {-2, j * MAX_GROUPS};
    _Pragma("nounroll") for (int group = id % WARP; group < n_groups; group += WARP) {
      const int offer = clamp((int)offered[group][WIDTH + 1], j, rows - 1);
      best = better(best, (candidate_t){offered[group][WIDTH], offer * MAX_GROUPS + group});
    }
    UNROLLED(level, 5) best = better(best, swapped_candidate(best, 1 << level));
    winner = (uint)best.place % MAX_GROUPS;
    pivot = (uint)best.place / MAX_GROUPS;
#endif
    local const real *upper = offered[winner];
    if (own == 0) {
      pivots[done + j] = done + pivot + 1;
    }
    if (own < width - j) {
      panel[clamp((int)upper[WIDTH + 2], 0, rows - 1) + own * pitch] = upper[own];
    }
    place = place == pivot ? j : place == j ? pivot : place;
    const real lower = quotient(row[0], divisor_of(upper[0] == 0 ? 1 : upper[0]));
    if (place > j) {
      panel[own] = lower;
    }
    UNROLLED(c, WIDTH - 1) row[c] = fma(-lower, upper[c + 1], row[c + 1]);
  }
}
