// The products of stacks of small matrices: each row of `a` with each row of `b`. A work-item takes
// `chunk` elements of the stack `c`, which has `length`.
#include "matrix.h"

KERNEL batch_product(SLICE, INPUT(a), INPUT(b), OUTPUT(c), long rows, long columns, long depth,
                     long length, long chunk) {
  const long first = GLOBAL_ID * chunk;
  long layer = first / (rows * columns);
  const uint place = first - layer * rows * columns;
  uint i = place % (uint)rows;
  uint j = place / (uint)rows;
  for (long e = first; e < min(first + chunk, length); e++) {
    global const real *x = &AT(a, i, 0) + layer * a_at.w;
    global const real *y = &AT(b, j, 0) + layer * b_at.w;
    sum_t total = 0;
#pragma unroll 4
    for (int k = 0; k < depth; k++) {
      total = fma((sum_t)x[k * a_at.z], (sum_t)y[k * b_at.z], total);
    }
    (&AT(c, i, j))[layer * c_at.w] = total;
    i = i + 1 < rows ? i + 1 : 0;
    j = i > 0 ? j : j + 1 < columns ? j + 1 : 0;
    layer += i == 0 && j == 0;
  }
}
