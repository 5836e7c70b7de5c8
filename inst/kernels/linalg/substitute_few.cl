// Solves t x = b for at most WIDTH columns and a lower triangle of any size, and leaves garbage in
// `b`. In each step every work-group solves for the next BLOCK rows, and takes them out of its
// share of those below. With `is_unit` the diagonal is taken as ones.
#include "matrix.h"
#include "steps.h"

#define WIDTH 4
#define BLOCK (GROUP_ITEMS / WIDTH)
#define SHARE (BLOCK / WIDTH)

KERNEL substitute_few(SLICE, INPUT(t), OUTPUT(b), OUTPUT(x), long rows, long columns, long is_unit,
                      STEP_PARAMETERS) {
  local real solved[WIDTH][BLOCK];
  local real parts[WIDTH][WIDTH][BLOCK];
  // A work-item has one row of a block. It solves for column w, and then multiplies by part w.
  const int i = (uint)get_local_id(0) % BLOCK;
  const int w = (uint)get_local_id(0) / BLOCK;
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
    for (int base = first + (GROUP_ID + 1) * BLOCK; base < rows; base += N_GROUPS * BLOCK) {
      const bool has_row = base + i < rows;
      real old = has_row && w < columns ? AT(b, base + i, w) : 0;
      real sums[WIDTH] = {0};
      UNROLLED(k, SHARE) lower[k] = has_row ? AT(t, base + i, first + w * SHARE + k) : 0;
      UNROLLED(k, SHARE) {
        UNROLLED(c, WIDTH) sums[c] = fma(lower[k], solved[c][w * SHARE + k], sums[c]);
      }
      UNROLLED(c, WIDTH) parts[c][w][i] = sums[c];
      SYNC();
      UNROLLED(part, WIDTH) old -= parts[w][part][i];
      if (has_row && w < columns) {
        AT(b, base + i, w) = old;
      }
      SYNC();
    }
  }
}
