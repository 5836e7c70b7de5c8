// A product with few columns, whose first operand is stored by column: each work-item has OWN_ROWS
// rows of the result, by WIDTH columns.
#include "product.h"

#define ROWS (GROUP_ITEMS * OWN_ROWS)

KERNEL rows(SLICE, PRODUCT_PARAMETERS) {
  const long down = divide_up(c_rows, ROWS);
  const long across = divide_up(c_columns, WIDTH);
  const long group = GROUP_ID;
  const long column = group % across * WIDTH;
  const long row = group / across % down * ROWS + get_local_id(0);
  const long split = group / across / down;
  long a_offsets[OWN_ROWS];
  long b_offsets[WIDTH];
  UNROLLED(i, OWN_ROWS) a_offsets[i] = min(row + i * GROUP_ITEMS, c_rows - 1) * a_at.y;
  UNROLLED(j, WIDTH) b_offsets[j] = min(column + j, c_columns - 1) * b_at.y;
  sum_t totals[WIDTH][OWN_ROWS] = {0};
  a = &AT(a, 0, split * split_depth);
  b = &AT(b, 0, split * split_depth);
  const int depth = min(split_depth, full_depth - split * split_depth);
#if !CPU
#pragma unroll 4
#endif
  for (int k = 0; k < depth; k++) {
    UNROLLED(j, WIDTH) {
      const sum_t y = b[b_offsets[j]];
      UNROLLED(i, OWN_ROWS) totals[j][i] = fma((sum_t)a[a_offsets[i]], y, totals[j][i]);
    }
    a += a_at.z;
    b += b_at.z;
  }
  c += split * c_at.w;
  EACH(j, WIDTH) {
    EACH(i, OWN_ROWS) STORE(row + i * GROUP_ITEMS, column + j, totals[j][i], 0, 0)
  }
}
