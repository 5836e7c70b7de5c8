// Writes out the vectors of a run of reflections, from their compact form in `a` and `leads`. With
// `only_leads`, it only puts their leads on the diagonal of `v`, or 1 for a vector of zeros. There
// are `done` leads before theirs.
#include "matrix.h"

KERNEL reflectors(SLICE, INPUT(a), OUTPUT(v), global const real *leads, long rows, long done,
                  long only_leads) {
  const long down = divide_up(only_leads ? 1 : rows, AREA);
  const long j = GROUP_ID / down;
  const real lead = leads[done + j];
  if (only_leads) {
    if (get_local_id(0) == 0) {
      AT(v, j, j) = lead == 0 ? 1 : lead;
    }
    return;
  }
  const long begin = GROUP_ID % down * AREA;
  for (long i = begin + get_local_id(0); i < min(begin + AREA, rows); i += GROUP_ITEMS) {
    AT(v, i, j) = i < j || lead == 0 ? 0 : i == j ? lead : AT(a, i, j);
  }
}
