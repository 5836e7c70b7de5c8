// A product with few columns, whose first operand is stored by column: each work-item has OWN_ROWS
// rows of the result, by WIDTH columns.
#include "product.h"

#define ROWS (GROUP_ITEMS * OWN_ROWS)

PRODUCT(rows) {
  const long down = divide_up(size.x, ROWS);
  const long across = divide_up(size.y, WIDTH);
  const long group = GROUP_ID;
  const long column = group % across * WIDTH;
  const long row = group / across % down * ROWS + get_local_id(0);
  const long split = group / across / down;
  long a_offsets[OWN_ROWS];
  long b_offsets[WIDTH];
  UNROLLED(i, OWN_ROWS) a_offsets[i] = min(row + i * GROUP_ITEMS, size.x - 1) * a_at.y;
  UNROLLED(j, WIDTH) b_offsets[j] = min(column + j, size.y - 1) * b_at.y;
  sum_t totals[WIDTH][OWN_ROWS] = {0};
  a = &AT(a, 0, split * size.w);
  b = &AT(b, 0, split * size.w);
  const int depth = min(size.w, size.z - split * size.w);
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
