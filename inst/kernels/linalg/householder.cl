// One step of the QR factorisation of a panel of at most WIDTH columns, in LINPACK's form: the
// reflection of a vector v is I - v v' / v[0], and v[0] goes in `leads`.
//
// A launch reflects the first column of `a`, and sums the products that the next launch needs: of
// the second column with itself and those after it. The launch before the first only sums, and has
// a row and a column that are not there. `before` and `after` hold the top row, and then each
// work-group's sums. A work-group takes `chunk` rows. `lead_place` is the place in `leads`, which
// is below 0 if there is nothing to reflect.
#include "matrix.h"

#if !CPU
// Gives all work-items the sums of `values` over the work-group.
static inline void add_up(sum_t *values, local sum_t (*shares)[GROUP_ITEMS + 1]) {
  const int id = get_local_id(0);
  UNROLLED(c, WIDTH) shares[c][id] = values[c];
  for (int count = GROUP_ITEMS / 2; count > 0; count /= 2) {
    SYNC();
    for (int at = id; at < count * WIDTH; at += GROUP_ITEMS) {
      shares[at % WIDTH][at / WIDTH] += shares[at % WIDTH][at / WIDTH + count];
    }
  }
  SYNC();
  UNROLLED(c, WIDTH) values[c] = shares[c][0];
  SYNC();
}
#else
#define add_up(values, shares)
#endif

KERNEL householder(SLICE, OUTPUT(a), global real *leads, global const real *before,
                   global real *after, long rows, long columns, long chunk, long lead_place) {
  local sum_t shares[WIDTH][GROUP_ITEMS + 1];
  const bool reflects = lead_place >= 0;
  sum_t sums[WIDTH] = {0};
  for (int group = get_local_id(0); reflects && group < N_GROUPS; group += GROUP_ITEMS) {
    UNROLLED(c, WIDTH) sums[c] += before[(group + 1) * WIDTH + c];
  }
  add_up(sums, shares);
  // The last row, and a column of zeros, are left as they are.
  const bool changes = reflects && rows > 1 && sums[0] > 0;
  const real norm = changes ? (before[0] < 0 ? -1 : 1) * sqrt(sums[0]) : 1;
  const real lead = changes ? 1 + before[0] / norm : 0;
  real factors[WIDTH + 1] = {0};
  UNROLLED(c, WIDTH) {
    factors[c] = changes ? -(sums[c] / norm + before[c]) / lead : 0;
    sums[c] = 0;
  }
  if (reflects && GLOBAL_ID == 0) {
    leads[lead_place] = lead;
  }
  const long begin = GROUP_ID * chunk + !reflects;
  for (long i = begin + get_local_id(0); i < min(begin + chunk, rows); i += GROUP_ITEMS) {
    real row[WIDTH];
    UNROLLED(c, WIDTH) row[c] = c + 1 < columns ? AT(a, i, c + 1) : 0;
    if (changes) {
      const real v = i == 0 ? lead : AT(a, i, 0) / norm;
      AT(a, i, 0) = i == 0 ? -norm : v;
      UNROLLED(c, WIDTH) {
        if (c + 1 < columns) {
          AT(a, i, c + 1) = row[c] = fma(factors[c + 1], v, row[c]);
        }
      }
    }
    UNROLLED(c, WIDTH) {
      sums[c] = i > 0 ? fma((sum_t)row[0], (sum_t)row[c], sums[c]) : sums[c];
      if (i == 1) {
        after[c] = row[c];
      }
    }
  }
  add_up(sums, shares);
  if (get_local_id(0) == 0) {
    UNROLLED(c, WIDTH) after[(GROUP_ID + 1) * WIDTH + c] = sums[c];
  }
}
