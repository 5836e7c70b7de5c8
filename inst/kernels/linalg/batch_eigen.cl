// The eigenvalues of each symmetric matrix in a stack, from its lower triangle, by reflections to a
// tridiagonal form and QR steps with Wilkinson's shift. The first column of `c` gets the values,
// from the largest, and the others their vectors if `m` has room for those. The outcome is 1 for a
// matrix that is not finite.
#include "batch.h"

#if VALUE_BITS == 64
#define EPSILON DBL_EPSILON
#define NEGLIGIBLE 1e-280
#else
#define EPSILON FLT_EPSILON
#define NEGLIGIBLE 1e-30f
#endif

// A value takes about two steps, and never near so many.
#define MAX_STEPS 60

// After the matrix come four vectors, a column for the range of a step, and the vectors so far.
#define DIAGONAL(i) M(i, n)
#define BESIDE(i) M(i, n + 1)
#define COSINE(i) M(i, n + 2)
#define SINE(i) M(i, n + 3)
#define RANGE(end) M(0, n + 4 + (end))
#define VECTORS(i, j) M(i, n + 6 + (j))

// Reflects each column in turn onto its subdiagonal. The vector and its product use the places of
// the rotations.
static inline void tridiagonalise(SPACE real *m, int n, int n_vectors, int lane, int lanes) {
  ALL(k, 0, n - 1) {
    const int first = k + 1;
    const real top = M(first, k);
    real tail = 0;
    ALL(i, first + 1, n) tail = fma(M(i, k), M(i, k), tail);
    const real norm = copysign(sqrt(fma(top, top, tail)), top);
    const real scale = tail > NEGLIGIBLE ? 1 / norm : 0;
    const real tau = tail > NEGLIGIBLE ? 1 / (1 + top * scale) : 0;
    SHARED(i, first, n) COSINE(i) = fma(M(i, k), scale, (real)(i == first));
    SHARED(i, k, first) BESIDE(i) = tail > NEGLIGIBLE ? -norm : top;
    TEAM_SYNC();
    SHARED(i, first, n) {
      real product = 0;
      ALL(j, first, n) product = fma(M(i, j), COSINE(j), product);
      SINE(i) = tau * product;
    }
    SHARED(i, 0, n_vectors) {
      real product = 0;
      ALL(j, first, n) product = fma(VECTORS(i, j), COSINE(j), product);
      ALL(j, first, n) VECTORS(i, j) = fma(-tau * product, COSINE(j), VECTORS(i, j));
    }
    TEAM_SYNC();
    real shift = 0;
    ALL(i, first, n) shift = fma(SINE(i), COSINE(i), shift);
    TEAM_SYNC();
    SHARED(i, first, n) SINE(i) -= shift * tau / 2 * COSINE(i);
    TEAM_SYNC();
    SHARED(i, first, n) {
      const real v = COSINE(i);
      const real w = SINE(i);
      ALL(j, first, n) M(i, j) -= v * SINE(j) + w * COSINE(j);
    }
    TEAM_SYNC();
  }
  SHARED(i, 0, n) DIAGONAL(i) = M(i, i);
  TEAM_SYNC();
}

// Tells whether the element beside the diagonal's k counts as 0. The matrix is scaled to about 1.
static inline bool is_split(SPACE real *m, int n, int k) {
  return fabs(BESIDE(k)) <=
         EPSILON / 2 * fmax(fabs(DIAGONAL(k)) + fabs(DIAGONAL(k + 1)), (real)0x1p-10f);
}

// Takes a QR step on the last block that is not yet diagonal, which ends at `high` or before.
static inline int chase_bulge(SPACE real *m, int n, int high) {
  while (high > 0 && is_split(m, n, high - 1)) {
    high--;
  }
  int low = max(high - 1, 0);
  while (low > 0 && !is_split(m, n, low - 1)) {
    low--;
  }
  RANGE(0) = low;
  RANGE(1) = high;
  if (high == 0) {
    return 0;
  }
  if (low > 0) {
    BESIDE(low - 1) = 0;
  }
  const real spread = (DIAGONAL(high - 1) - DIAGONAL(high)) / 2;
  const real squared = BESIDE(high - 1) * BESIDE(high - 1);
  const real shift =
      DIAGONAL(high) - squared / (spread + copysign(sqrt(fma(spread, spread, squared)), spread));
  real upper = DIAGONAL(low);
  real beside = BESIDE(low);
  real x = upper - shift;
  real bulge = beside;
  ALL(k, low, high) {
    const real squares = fma(x, x, bulge * bulge);
    const real length = sqrt(squares);
    const divisor_t divisor = {1, length, 1 / length};
    const real c = COSINE(k) = squares > NEGLIGIBLE ? quotient(x, divisor) : 1;
    const real s = SINE(k) = squares > NEGLIGIBLE ? quotient(bulge, divisor) : 0;
    if (k > low) {
      BESIDE(k - 1) = length;
    }
    const real lower = DIAGONAL(k + 1);
    const real turned = fma(lower - upper, s, 2 * c * beside);
    DIAGONAL(k) = fma(s, turned, upper);
    upper = fma(-s, turned, lower);
    x = fma(c, turned, -beside);
    const real next = k + 1 < high ? BESIDE(k + 1) : 0;
    bulge = s * next;
    beside = c * next;
  }
  DIAGONAL(high) = upper;
  BESIDE(high - 1) = x;
  return high;
}

KERNEL batch_eigen(SLICE, INPUT(a), INPUT(b), OUTPUT(c), real limit, BATCH_PARAMETERS) {
  local int last_step;
  EACH_MATRIX {
    const int lane = OWN_LANE;
    const int n_vectors = columns - n - 6;
    READ_BLOCK(a, n, M(i, j));
    SHARED(i, 0, n) ALL(j, 0, n_vectors) VECTORS(i, j) = i == j;
    if (get_local_id(0) == 0) {
      last_step = -1;
    }
    TEAM_SYNC();
    SHARED(i, 0, n) {
      real largest = 0;
      ALL(j, 0, n)
      largest = isfinite(M(i, j)) ? fmax(largest, j <= i ? fabs(M(i, j)) : 0) : INFINITY;
      DIAGONAL(i) = largest;
    }
    TEAM_SYNC();
    real largest = 0;
    ALL(i, 0, n) largest = fmax(largest, DIAGONAL(i));
    const bool is_finite = isfinite(largest);
    const int power = is_finite && largest > 0 ? ilogb(largest) : 0;
    SHARED(i, 0, n) {
      ALL(j, 0, i + 1) M(j, i) = M(i, j) = is_finite ? ldexp(M(i, j), -power) : 0;
    }
    TEAM_SYNC();
    tridiagonalise(m, n, n_vectors, lane, lanes);
    int high = n - 1;
    for (int step = 0; step < MAX_STEPS * n; step++) {
      if (lane == 0 && (high = chase_bulge(m, n, high)) > 0) {
        atomic_max(&last_step, step);
      }
      TEAM_SYNC();
      const bool is_done = last_step < step;
      SHARED(i, 0, n_vectors) {
        const int end = RANGE(1);
        real left = VECTORS(i, (int)RANGE(0));
        ALL(k, (int)RANGE(0), end) {
          const real right = VECTORS(i, k + 1);
          VECTORS(i, k) = fma(COSINE(k), left, SINE(k) * right);
          left = fma(COSINE(k), right, -SINE(k) * left);
        }
        VECTORS(i, end) = left;
      }
      TEAM_SYNC();
      if (is_done) {
        break;
      }
    }
    SHARED(j, 0, n) {
      int rank = 0;
      ALL(i, 0, n) rank += DIAGONAL(i) > DIAGONAL(j) || (DIAGONAL(i) == DIAGONAL(j) && i > j);
      OF(c, rank, 0) = ldexp(DIAGONAL(j), power);
      SINE(j) = rank;
    }
    TEAM_SYNC();
    WRITE_BLOCK(c, n_vectors, 1 + (int)SINE(j), VECTORS(i, j));
    REPORT(!is_finite, !is_finite)
  }
}
