// Writes out the vectors of a run of reflections, from their compact form in `a` and `leads`. With
// size.w set, it only puts their leads on the diagonal of `v`, or 1 for a vector of zeros.
// `size` is the rows and columns, and the place in `leads`.
#include "matrix.h"

KERNEL reflectors(SLICE, INPUT(a), OUTPUT(v), global const real *leads, long4 size) {
  const long down = divide_up(size.w ? 1 : size.x, AREA);
  const long j = GROUP_ID / down;
  const real lead = leads[size.z + j];
  if (size.w) {
    if (get_local_id(0) == 0) {
      AT(v, j, j) = lead == 0 ? 1 : lead;
    }
    return;
  }
  const long begin = GROUP_ID % down * AREA;
  for (long i = begin + get_local_id(0); i < min(begin + AREA, size.x); i += GROUP_ITEMS) {
    AT(v, i, j) = i < j || lead == 0 ? 0 : i == j ? lead : AT(a, i, j);
  }
}
