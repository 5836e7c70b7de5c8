// Solves t x = b in place, for a lower triangle of at most LEAF rows. A work-group takes `chunk`
// columns, and each of its items OWN neighbouring rows of one. In each step, one row of items
// solves for its own, and those below take that out of theirs. With `is_unit` the diagonal is taken
// as ones. With steps below zero, this serves an upper triangle.
#include "matrix.h"

// The columns of the triangle for a step go through registers, which are filled a step ahead.
#define SHARE (LEAF * OWN / GROUP_ITEMS)
#define FETCH(step) \
  EACH(p, SHARE) { \
    const int i = (id + p * GROUP_ITEMS) % LEAF; \
    const int k = (id + p * GROUP_ITEMS) / LEAF + (step)*OWN; \
    ahead[p] = i < rows && i > k ? AT(t, i, k) : 0; \
  }

KERNEL substitute(SLICE, OVERLAPPING_INPUT(t), OUTPUT(b), long rows, long columns, long chunk,
                  long is_unit) {
  local real panel[OWN * LEAF];
  local divisor_t diagonal[LEAF];
  local real solved[OWN][MAX_CHUNK];
  const int id = get_local_id(0);
  const int first = id / (int)chunk * OWN;
  const int lane = id % (int)chunk;
  real ahead[SHARE];
  FETCH(0)
  for (int i = id; i < LEAF; i += GROUP_ITEMS) {
    diagonal[i] = divisor_of(i < rows && !is_unit ? AT(t, i, i) : 1);
  }
  const long j = GROUP_ID * chunk + lane;
  real x[OWN];
  EACH(i, OWN) x[i] = first + i < rows && j < columns ? AT(b, first + i, j) : 0;
  for (int done = 0; done < rows; done += OWN) {
    SYNC();
    EACH(p, SHARE) panel[id + p * GROUP_ITEMS] = ahead[p];
    if (done + OWN < rows) {
      FETCH(done / OWN + 1)
    }
    SYNC();
    if (first == done) {
      EACH(k, OWN) {
        x[k] = quotient(x[k], diagonal[first + k]);
        solved[k][lane] = x[k];
        EACH(i, OWN) {
          if (i > k) {
            x[i] = fma(-panel[k * LEAF + first + i], x[k], x[i]);
          }
        }
      }
    }
    SYNC();
    if (first > done && first < rows) {
      EACH(k, OWN) {
        const real known = solved[k][lane];
        EACH(i, OWN) x[i] = fma(-panel[k * LEAF + first + i], known, x[i]);
      }
    }
  }
  EACH(i, OWN) {
    if (first + i < rows && j < columns) {
      AT(b, first + i, j) = x[i];
    }
  }
}
