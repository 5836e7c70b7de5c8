// One work-group factors a panel of at most WIDTH columns into L and U, with partial pivoting.
// It has `done` rows before it. `pivots` is as LAPACK's.
//
// This is Crout's order, in which each column is written twice and not once for each one before it.
#include "matrix.h"
#include "team.h"

KERNEL lu_panel(SLICE, OUTPUT(a), global int *pivots, long panel_rows, long panel_columns,
                long done) {
  local candidate_t shares[SHARES];
  local real upper[WIDTH][WIDTH];
  local real chosen[WIDTH];
  const int id = get_local_id(0);
  const int rows = panel_rows;
  const int width = panel_columns;
  const long step = a_at.z;
  a += a_at.x;
  for (int j = 0; j <= width; j++) {
    // Column j - 1 is divided by its pivot on the way.
    const real pivot = j > 0 && chosen[j - 1] != 0 ? chosen[j - 1] : 1;
    // The reciprocal of a denormal number would overflow.
    const real lift = fabs(pivot) < FLT_MIN ? 0x1p64f : 1;
    const real inverse = 1 / (pivot * lift);
    candidate_t own = {-1, j};
    for (int first = j + id; first < rows; first += GROUP_ITEMS * OWN_ROWS) {
      // A work-item takes several rows, so that their loads are in flight together.
#define EACH_ROW UNROLLED(r, OWN_ROWS) if (first + r * GROUP_ITEMS < rows)
      global real *column = a + first;
      real values[OWN_ROWS] = {0};
      real last[OWN_ROWS] = {0};
      EACH_ROW {
        values[r] = j < width ? column[j * step + r * GROUP_ITEMS] : 0;
        last[r] = j > 0 ? column[(j - 1) * step + r * GROUP_ITEMS] : 0;
      }
#pragma unroll 4
      for (int k = 0; k < j - 1 && j < width; k++) {
        UNROLLED(r, OWN_ROWS) {
          const real lower =
              first + r * GROUP_ITEMS < rows ? column[k * step + r * GROUP_ITEMS] : 0;
          values[r] = fma(-lower, upper[j][k], values[r]);
        }
      }
      EACH_ROW {
        if (j > 0) {
          last[r] = last[r] * lift * inverse;
          column[(j - 1) * step + r * GROUP_ITEMS] = last[r];
        }
        if (j < width) {
          const real value = j > 0 ? fma(-last[r], upper[j][j - 1], values[r]) : values[r];
          column[j * step + r * GROUP_ITEMS] = value;
          own = better(
              own, (candidate_t){isnan(value) ? INFINITY : fabs(value), first + r * GROUP_ITEMS});
        }
      }
    }
    if (j == width) {
      break;
    }
    SYNC_ALL();
    own = best_in_group(own, shares);
    for (int k = id; k < width; k += GROUP_ITEMS) {
      const real displaced = a[j + k * step];
      chosen[k] = a[own.place + k * step];
      a[own.place + k * step] = displaced;
      if (k == 0) {
        pivots[done + j] = done + own.place + 1;
      }
    }
    SYNC_ALL();
    for (int k = id; k < width; k += GROUP_ITEMS) {
      real value = chosen[k];
      for (int l = 0; k > j && l < j; l++) {
        value = fma(-chosen[l], upper[k][l], value);
      }
      a[j + k * step] = upper[k][j] = value;
    }
    SYNC_ALL();
  }
}
