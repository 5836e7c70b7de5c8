// Multiplies the small blocks on the diagonal of `a`, of `half_size` columns, by their rows of the
// blocks of twice that size in `b`. A work-item makes one element.
#include "matrix.h"

KERNEL mix_blocks(SLICE, INPUT(a), INPUT(b), OUTPUT(c), long size, long half_size) {
  const long i = GLOBAL_ID % size;
  const long j = (i & -(2 * half_size)) + GLOBAL_ID / size;
  if (j < size && GLOBAL_ID < 2 * half_size * size) {
    const long first = i & -half_size;
    real total = 0;
    for (long k = first; k < min(first + half_size, size); k++) {
      total = fma(AT(a, i, k), AT(b, k, j), total);
    }
    AT(c, i, j) = total;
  }
}
