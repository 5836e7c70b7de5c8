// Takes a panel of up to PANEL steps of Cholesky's factorisation, each at the largest element that
// is left on the diagonal. There are `done` before it. Nothing is exchanged: `a` is the whole upper
// triangle as the panels before left it, and `factor` gets a column for each step, with the rows in
// their first order. One more step comes first, which only offers pivots.
//
// `places` has where each row would be by now, since ties go to the earliest. `offers` has each
// work-group's best pivot, with its place and its row, for two steps. The factor ends with zeros
// once no pivot is above `tolerance`, and `rank` counts those that are.
#include "matrix.h"
#include "steps.h"
#include "team.h"

#define AHEAD 16

KERNEL pivoted_cholesky(SLICE, INPUT(a), OUTPUT(factor), global real *diagonal, global int *places,
                        global real *offers, global int *rank, long rows, long done, real tolerance,
                        STEP_PARAMETERS) {
  local candidate_t shares[SHARES];
  local int chosen;
  local real pivot_row[PANEL];
  const int n_groups = N_GROUPS;
  EACH_STEP(step) {
    if (step > first_step) {
      AWAIT_GROUPS()
    }
    const int k = done + step - 1;
    global const real *before = offers + (step + 1) % 2 * 3 * n_groups;
    candidate_t best = {-INFINITY, INT_MAX};
    EACH_OF(group, step > 0 ? n_groups : 0) {
      best = better(best, (candidate_t){before[3 * group], before[3 * group + 1]});
    }
    best = best_in_group(best, shares);
    const bool is_pivot = best.size > (k == 0 ? 0 : tolerance);
    EACH_OF(group, is_pivot ? n_groups : 0) {
      if (before[3 * group + 1] == best.place) {
        chosen = before[3 * group + 2];
      }
    }
    SYNC();
    const int p = is_pivot ? clamp(chosen, 0, (int)rows - 1) : 0;
    EACH_OF(c, PANEL) pivot_row[c] = is_pivot && done + c < k ? AT(factor, p, done + c) : 0;
    SYNC();
    const real root = sqrt(best.size);
    candidate_t own = {-INFINITY, INT_MAX};
    int own_row = 0;
    for (int i = GLOBAL_ID; i < rows; i += n_groups * GROUP_ITEMS) {
      int place = k < 0 ? i : places[i];
      real left = step == 0 ? AT(a, i, i) : diagonal[i];
      real value = 0;
      if (is_pivot && place >= k) {
        value = AT(a, min(i, p), max(i, p));
        for (int first = done; first < k; first += AHEAD) {
          real earlier[AHEAD];
          UNROLLED(c, AHEAD) earlier[c] = AT(factor, i, min(first + c, k - 1));
          UNROLLED(c, AHEAD) value = fma(-earlier[c], pivot_row[first - done + c], value);
        }
        value = i == p ? root : value / root;
        place = i == p ? k : place == k ? best.place : place;
      }
      if (step > 0) {
        AT(factor, i, k) = value;
      }
      places[i] = place;
      diagonal[i] = left = fma(-value, value, left);
      const candidate_t offer = {isnan(left) ? -INFINITY : left, place};
      if (place > k && better(own, offer).place == place) {
        own = offer;
        own_row = i;
      }
    }
    best = best_in_group(own, shares);
    global real *after = offers + (step % 2 * n_groups + GROUP_ID) * 3;
    if (best.place == INT_MAX ? get_local_id(0) == 0 : own.place == best.place) {
      after[0] = own.size;
      after[1] = best.place == INT_MAX ? rows : own.place;
      after[2] = own_row;
    }
    if (GLOBAL_ID == 0 && is_pivot) {
      *rank = k + 1;
    }
  }
}
