// Systems, determinants and Cholesky factors of each matrix in a stack.
#include "batch.h"

// Eliminates below the diagonal, with partial pivoting, in all `columns`. Gives -1 for an odd
// number of exchanges, and else 1.
#if ORDER
static inline int eliminate(SPACE real *m, int n, int columns, int lane, int lanes) {
  int parity = 1;
  real own[WIDTH][ORDER];
  SHARED(j, 0, WIDTH) ALL(i, 0, ORDER) own[j][i] = M(i, j);
  ALL(k, 0, ORDER) {
    int p = k;
    real pivot = own[k][k];
    ALL(i, k + 1, ORDER) {
      p = fabs(own[k][i]) > fabs(pivot) ? i : p;
      pivot = fabs(own[k][i]) > fabs(pivot) ? own[k][i] : pivot;
    }
    parity = p == k ? parity : -parity;
    const divisor_t divisor = divisor_of(pivot == 0 ? 1 : pivot);
    SHARED(j, k, WIDTH) {
      // Registers have no index, so each row is asked whether it is the pivot's.
      real chosen = own[j][k];
      ALL(i, k + 1, ORDER) {
        const real value = own[j][i];
        own[j][i] = i == p ? own[j][k] : value;
        chosen = i == p ? value : chosen;
      }
      M(k, j) = chosen;
      ALL(i, k + 1, ORDER) {
        own[j][i] = j == k ? quotient(own[k][i], divisor) : fma(-own[k][i], chosen, own[j][i]);
      }
    }
  }
  return parity;
}

#else
// So many columns are eliminated before the rest is updated.
#define BLOCK 4

static inline int eliminate(SPACE real *m, int n, int columns, int lane, int lanes) {
  int parity = 1;
  for (int first = 0; first < n; first += BLOCK) {
    const int end = min(first + BLOCK, n);
    ALL(k, first, end) {
      int p = k;
      real pivot = M(k, k);
      ALL(i, k + 1, n) {
        const real value = M(i, k);
        p = fabs(value) > fabs(pivot) ? i : p;
        pivot = fabs(value) > fabs(pivot) ? value : pivot;
      }
      parity = p == k ? parity : -parity;
      TEAM_SYNC();
      SHARED(j, first, columns) {
        const real chosen = M(p, j);
        M(p, j) = M(k, j);
        M(k, j) = chosen;
      }
      TEAM_SYNC();
      SHARED(j, end, columns) {
        real value = M(k, j);
        UNROLLED(c, BLOCK - 1) {
          value = first + c < k ? fma(-M(k, first + c), M(first + c, j), value) : value;
        }
        M(k, j) = value;
      }
      const divisor_t divisor = divisor_of(pivot == 0 ? 1 : pivot);
      SHARED(i, k + 1, n) {
        const real lower = M(i, k) = quotient(M(i, k), divisor);
        UNROLLED(c, BLOCK - 1) {
          if (k + 1 + c < end) {
            M(i, k + 1 + c) = fma(-lower, M(k, k + 1 + c), M(i, k + 1 + c));
          }
        }
      }
      TEAM_SYNC();
    }
#if CPU
    ALL(j, end, columns) {
      ALL(i, end, n) {
        real value = M(i, j);
        UNROLLED(c, BLOCK) value = fma(-M(i, first + c), M(first + c, j), value);
        M(i, j) = value;
      }
    }
#else
    SHARED(i, end, n) {
      real lower[BLOCK];
      UNROLLED(c, BLOCK) lower[c] = M(i, first + c);
      // All loads go before the stores, which the compiler must take to overlap them.
      for (int j = end; j < columns; j += 4) {
        real values[4];
        UNROLLED(q, 4) {
          const int own = min(j + q, columns - 1);
          values[q] = M(i, own);
          UNROLLED(c, BLOCK) values[q] = fma(-lower[c], M(first + c, own), values[q]);
        }
        UNROLLED(q, 4) {
          if (j + q < columns) {
            M(i, j + q) = values[q];
          }
        }
      }
    }
#endif
    TEAM_SYNC();
  }
  return parity;
}
#endif

// Replaces the columns after the upper triangle by the solutions of its systems.
static inline void back_substitute(SPACE real *m, int n, int columns, int lane, int lanes) {
  if (IS_ALONE || 2 * (columns - n) >= n) {
    ALL(step, 0, n) {
      const int k = n - 1 - step;
      const divisor_t divisor = divisor_of(M(k, k));
      SHARED(j, n, columns) {
        const real x = M(k, j) = quotient(M(k, j), divisor);
        ALL(i, 0, k) M(i, j) = fma(-M(i, k), x, M(i, j));
      }
    }
    TEAM_SYNC();
    return;
  }
  ALL(step, 0, n) {
    const int k = n - 1 - step;
    SHARED(j, n, columns) M(k, j) = quotient(M(k, j), divisor_of(M(k, k)));
    TEAM_SYNC();
    SHARED(i, 0, k) ALL(j, n, columns) M(i, j) = fma(-M(i, k), M(k, j), M(i, j));
    TEAM_SYNC();
  }
}

// Gives the place, from 1, of the first zero on the diagonal, or 0.
static inline int first_zero(SPACE real *m, int n) {
  int place = 0;
  ALL(k, 0, n) place = place == 0 && M(k, k) == 0 ? k + 1 : place;
  return place;
}

#if BUILDS_batch_solve
#define PROBE(i, j) \
  ((real)((((i) + 1U) * ((i) + 1U) * 7919 + (j)*104729U) * 2654435761U >> 20) - 2047.5f)

// Two irregular vectors are solved for with `b`. The outcome is the norm of `a` times how much they
// grew, which fails unless it is below `limit`. For a pivot of 0 it is minus that pivot's place.
KERNEL batch_solve(SLICE, INPUT(a), INPUT(b), OUTPUT(c), real limit, BATCH_PARAMETERS) {
  EACH_MATRIX {
    const int lane = OWN_LANE;
    const int probes = columns - 2;
    READ_BLOCK(a, n, M(i, j));
    READ_BLOCK(b, probes - n, M(i, n + j));
    SYNC_ALL();
    SHARED(j, 0, n) {
      real sum = 0;
      ALL(i, 0, n) sum += fabs(M(i, j));
      M(j, probes) = sum;
    }
    TEAM_SYNC();
    real norm = 0;
    ALL(j, 0, n) norm = fmax(norm, M(j, probes));
    TEAM_SYNC();
    SHARED(i, 0, n) UNROLLED(j, 2) M(i, probes + j) = PROBE(i, j + 1);
    TEAM_SYNC();
    eliminate(m, n, columns, lane, lanes);
    const int zero = first_zero(m, n);
    back_substitute(m, n, columns, lane, lanes);
    SYNC_ALL();
    WRITE_BLOCK(c, probes - n, j, M(i, n + j));
    real before = 0;
    real after = 0;
    ALL(i, 0, lane == 0 ? n : 0) {
      before += fabs(PROBE(i, 1)) + fabs(PROBE(i, 2));
      after += fabs(M(i, probes)) + fabs(M(i, probes + 1));
    }
    const real growth = 2 * norm * (after / before);
    REPORT(zero > 0 ? -zero : growth, zero > 0 || !(growth < limit || isinf(limit)))
  }
}

#elif BUILDS_batch_substitute
// Solves with the upper triangle of `a`. The outcome is the place of a zero on its diagonal.
KERNEL batch_substitute(SLICE, INPUT(a), INPUT(b), OUTPUT(c), real limit, BATCH_PARAMETERS) {
  EACH_MATRIX {
    const int lane = OWN_LANE;
    READ_BLOCK(a, n, M(i, j));
    READ_BLOCK(b, columns - n, M(i, n + j));
    SYNC_ALL();
    const int zero = first_zero(m, n);
    back_substitute(m, n, columns, lane, lanes);
    SYNC_ALL();
    WRITE_BLOCK(c, columns - n, j, M(i, n + j));
    REPORT(zero, zero > 0)
  }
}

#elif BUILDS_batch_determinant
// Gives `c` the logarithm of the determinant's modulus, and then its sign.
KERNEL batch_determinant(SLICE, INPUT(a), INPUT(b), OUTPUT(c), real limit, BATCH_PARAMETERS) {
  EACH_MATRIX {
    const int lane = OWN_LANE;
    READ_BLOCK(a, n, M(i, j));
    SYNC_ALL();
    int parity = eliminate(m, n, columns, lane, lanes);
    if (lane == 0 && HAS_MATRIX) {
      // The product is kept as a fraction and a power of two.
      real fraction = 1;
      int power = 0;
      ALL(k, 0, n) {
        int own = 0;
        int carried = 0;
        fraction = frexp(fraction * frexp(fabs(M(k, k)), &own), &carried);
        power += isfinite(fraction) ? own + carried : 0;
        parity = M(k, k) < 0 ? -parity : parity;
      }
      const bool is_singular = first_zero(m, n) > 0;
      OF(c, 0, 0) = is_singular ? -INFINITY : fma(power - 1, log((real)2), log(2 * fraction));
      OF(c, 1, 0) = is_singular ? 1 : parity;
    }
  }
}

#else
// Factors the upper triangle, whose transpose `m` holds. The outcome is the order of the first
// minor that is not positive.
KERNEL batch_cholesky(SLICE, INPUT(a), INPUT(b), OUTPUT(c), real limit, BATCH_PARAMETERS) {
  EACH_MATRIX {
    const int lane = OWN_LANE;
    READ_BLOCK(a, n, M(j, i));
    SYNC_ALL();
    int minor = 0;
    ALL(k, 0, n) {
#if CPU
      ALL(l, 0, k) ALL(i, k, n) M(i, k) = fma(-M(i, l), M(k, l), M(i, k));
#else
      SHARED(i, k, n) {
        real value = M(i, k);
        ALL(l, 0, k) value = fma(-M(i, l), M(k, l), value);
        M(i, k) = value;
      }
#endif
      TEAM_SYNC();
      minor = minor > 0 || M(k, k) > 0 ? minor : k + 1;
      const divisor_t root = divisor_of(sqrt(M(k, k)));
      SHARED(i, k + 1, n) M(i, k) = quotient(M(i, k), root);
      TEAM_SYNC();
    }
    SHARED(i, 0, n) M(i, i) = sqrt(M(i, i));
    SYNC_ALL();
    WRITE_BLOCK(c, n, j, i <= j ? M(j, i) : 0);
    REPORT(minor, minor > 0)
  }
}
#endif
