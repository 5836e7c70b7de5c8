// Does as substitute.cl, for very many columns of a `b` that lies by row. A work-item has one
// column, and solves for BLOCK of its rows at a time, after taking out those before.
#include "matrix.h"

#define BLOCK 32
#define AHEAD 8

KERNEL substitute_across(SLICE, OVERLAPPING_INPUT(t), OUTPUT(b), long rows, long columns,
                         long is_unit) {
  local real panel[BLOCK][BLOCK] __attribute__((aligned(16)));
  local divisor_t diagonal[BLOCK];
  const bool has_column = GLOBAL_ID < columns;
  b = &AT(b, 0, GLOBAL_ID);
  for (int first = 0; first < rows; first += BLOCK) {
    real x[BLOCK];
    UNROLLED(i, BLOCK) x[i] = has_column && first + i < rows ? b[(first + i) * b_at.y] : 0;
    for (int done = 0; done <= first; done += BLOCK) {
      SYNC();
      EACH_OF(e, BLOCK * BLOCK) {
        const int i = first + e % BLOCK;
        const int k = done + e / BLOCK;
        panel[e / BLOCK][e % BLOCK] = i < rows && i > k ? AT(t, i, k) : 0;
      }
      EACH_OF(i, done == first ? BLOCK : 0) {
        diagonal[i] = divisor_of(first + i < rows && !is_unit ? AT(t, first + i, first + i) : 1);
      }
      SYNC();
      _Pragma("nounroll") for (int k = 0; done < first && k < BLOCK; k += AHEAD) {
        real known[AHEAD];
        UNROLLED(l, AHEAD) known[l] = has_column ? b[(done + k + l) * b_at.y] : 0;
        UNROLLED(part, BLOCK / AHEAD) {
          if (first + part * AHEAD < rows) {
            UNROLLED(l, AHEAD) {
              UNROLLED(e, AHEAD) {
                const int i = part * AHEAD + e;
                x[i] = fma(-panel[k + l][i], known[l], x[i]);
              }
            }
          }
        }
      }
    }
    UNROLLED(k, BLOCK) {
      x[k] = quotient(x[k], diagonal[k]);
      UNROLLED(i, BLOCK) x[i] = i > k ? fma(-panel[k][i], x[k], x[i]) : x[i];
      if (has_column && first + k < rows) {
        b[(first + k) * b_at.y] = x[k];
      }
    }
  }
}
