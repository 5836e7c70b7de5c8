// Solves t x = b for at most WIDTH columns and a lower triangle of any size, and leaves garbage in
// `b`. In each step every work-group solves for the next BLOCK rows, and takes them out of its
// share of those below. With `is_unit` the diagonal is taken as ones.
#include "matrix.h"
#include "steps.h"

#define WIDTH 4
#define BLOCK (GROUP_ITEMS / WIDTH)
#define SHARE (BLOCK / WIDTH)
#define READ_SHARE(base) \
  UNROLLED(k, SHARE) \
  share[k] = (base) + row < rows ? AT(t, (base) + row, first + k * WIDTH + part) : 0;

KERNEL substitute_few(SLICE, INPUT(t), OUTPUT(b), OUTPUT(x), long rows, long columns, long is_unit,
                      STEP_PARAMETERS) {
  local real solved[WIDTH][BLOCK];
  local real parts[WIDTH][BLOCK][WIDTH];
  // A work-item solves for row i of a block's column w.
  const int i = (uint)get_local_id(0) % BLOCK;
  const int w = (uint)get_local_id(0) / BLOCK;
  // Neighbours share a row of a block below, which reads well whichever way `t` lies.
  const int row = (uint)get_local_id(0) / WIDTH;
  const int part = (uint)get_local_id(0) % WIDTH;
  EACH_STEP(step) {
    const int first = step * BLOCK;
    const bool is_inside = first + i < rows && w < columns;
    real lower[BLOCK];
    UNROLLED(k, BLOCK) lower[k] = is_inside && k < i ? AT(t, first + i, first + k) : 0;
    const divisor_t divisor = divisor_of(is_inside && !is_unit ? AT(t, first + i, first + i) : 1);
    if (step > first_step) {
      AWAIT_GROUPS()
    }
    real value = is_inside ? AT(b, first + i, w) : 0;
    // The first block below arrives during the solve.
    int base = first + (GROUP_ID + 1) * BLOCK;
    real share[SHARE];
    READ_SHARE(base)
    UNROLLED(k, BLOCK) {
      if (i == k) {
        solved[w][k] = quotient(value, divisor);
      }
      SYNC();
      value = fma(-lower[k], solved[w][k], value);
    }
    if (GROUP_ID == 0 && is_inside) {
      AT(x, first + i, w) = solved[w][i];
    }
    for (; base < rows; base += N_GROUPS * BLOCK) {
      const bool is_own = base + i < rows && w < columns;
      real old = is_own ? AT(b, base + i, w) : 0;
      real sums[WIDTH] = {0};
      UNROLLED(k, SHARE) {
        UNROLLED(c, WIDTH) sums[c] = fma(share[k], solved[c][k * WIDTH + part], sums[c]);
      }
      READ_SHARE(base + N_GROUPS * BLOCK)
      UNROLLED(c, WIDTH) parts[c][row][part] = sums[c];
      SYNC();
      UNROLLED(p, WIDTH) old -= parts[w][i][p];
      if (is_own) {
        AT(b, base + i, w) = old;
      }
      SYNC();
    }
  }
}
