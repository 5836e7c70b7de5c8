// Factors a panel of at most WIDTH columns as householder.cl does, in one launch. A team has each
// column in its registers, OWN rows for each work-item. Several work-groups must be RESIDENT. They
// then add up their products through `sums`, which has room for two columns' and their top rows.
#include "matrix.h"
#include "steps.h"
#include "team.h"

#define TEAM (GROUP_ITEMS / WIDTH)

KERNEL qr_columns(SLICE, OUTPUT(a), global real *leads, global real *sums, global uint *gate,
                  long panel_rows, long panel_columns, long done) {
  local real shares[SHARES];
  local real reflected[2][OWN * TEAM];
  local real products[WIDTH];
  local real tops[2][WIDTH];
  const int c = (uint)get_local_id(0) / TEAM;
  const int member = (uint)get_local_id(0) % TEAM;
  const int rows = panel_rows;
  const int first = GROUP_ID * OWN * TEAM + member;
  global real *column = &AT(a, 0, c);
  real own[OWN];
  UNROLLED(l, OWN)
  own[l] = c < panel_columns && first + l * TEAM < rows ? column[first + l * TEAM] : 0;
  _Pragma("nounroll") for (int j = 0; j < panel_columns; j++) {
    local real *x = reflected[j % 2] + member;
    local real *top = tops[j % 2];
    UNROLLED(l, OWN) {
      if (c == j) {
        x[l * TEAM] = first + l * TEAM > j ? own[l] : 0;
      }
      if (l * TEAM < WIDTH && first + l * TEAM == j) {
        top[c] = own[l];
      }
    }
    SYNC();
    real product = 0;
    UNROLLED(l, OWN) product = fma(own[l], x[l * TEAM], product);
    product = team_sum(product, TEAM, shares);
#if RESIDENT
    global real *current = sums + (j % 2 * WIDTH + c) * (N_GROUPS + 1);
    if (member == 0) {
      current[GROUP_ID] = product;
    }
    if (GROUP_ID == 0 && member == 0) {
      current[N_GROUPS] = top[c];
    }
    AWAIT_GROUPS()
    const real own_top = current[N_GROUPS];
    product = 0;
    for (int group = member; group < N_GROUPS; group += TEAM) {
      product += current[group];
    }
    product = team_sum(product, TEAM, shares);
    if (member == 0) {
      top[c] = own_top;
    }
#endif
    if (member == 0) {
      products[c] = product;
    }
    SYNC();
    // The last row, and a column of zeros, are left as they are.
    const real squares = fma(top[j], top[j], products[j]);
    const bool changes = j < rows - 1 && squares > 0;
    const real norm = (top[j] < 0 ? -1 : 1) * sqrt(squares);
    const divisor_t divisor = {1, norm, 1 / norm};
    const real lead = 1 + quotient(top[j], divisor);
    if (GLOBAL_ID == 0) {
      leads[done + j] = changes ? lead : 0;
    }
    if (changes && c == j) {
      UNROLLED(l, OWN) {
        const int i = first + l * TEAM;
        own[l] = i > j ? quotient(own[l], divisor) : i == j ? -norm : own[l];
      }
    } else if (changes && c > j) {
      const real factor = quotient(product, divisor) / lead + top[c];
      const real scaled = quotient(factor, divisor);
      UNROLLED(l, OWN) {
        const bool is_top = l * TEAM < WIDTH && first + l * TEAM == j;
        own[l] = is_top ? fma(-factor, lead, own[l]) : fma(-scaled, x[l * TEAM], own[l]);
      }
    }
  }
  UNROLLED(l, OWN) {
    if (c < panel_columns && first + l * TEAM < rows) {
      column[first + l * TEAM] = own[l];
    }
  }
}
