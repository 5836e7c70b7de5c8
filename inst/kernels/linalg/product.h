// What the kernels share that combine each row of `a` with each row of `b`: as a product, or by
// DISTANCE. `size` is the rows of each, their depth, and the depth that one work-group takes.
// `scale` is alpha and beta, or the power of a distance. With a `part` of 1 only the upper triangle
// is needed, and with -1 the lower.
#include "matrix.h"

#define PRODUCT(name) \
  KERNEL name(SLICE, INPUT(a), INPUT(b), OUTPUT(c), long4 size, real2 scale, long part)

#ifndef DISTANCE
#define DISTANCE 0
#endif
#ifndef SCALED
#define SCALED 0
#endif
#define EUCLIDEAN 1
#define MANHATTAN 2
#define MAXIMUM 3
#define MINKOWSKI 4

// With AVX-512, PoCL 3.1's pow() of eight doubles mixes up the lanes that have special values.
#if CPU
#define POWER(T, v) (T)(pow((v).lo, ((T)scale.x).lo), pow((v).hi, ((T)scale.x).hi))
#else
#define POWER(T, v) pow(v, (T)scale.x)
#endif

// With SCALED, the total is in units of `peak`, the largest difference so far, so that no power
// leaves the range of a float.
#if SCALED
#define ADD_DIFFERENCE(T, total, peak, d) \
  const T ratio = fabs(d) == peak ? (T)1 : fmin(fabs(d), peak) / fmax(fabs(d), peak); \
  const T power = DISTANCE == EUCLIDEAN ? ratio * ratio : POWER(T, ratio); \
  total = fabs(d) > peak ? fma(total, power, (T)1) : total + power; \
  peak = fmax(fabs(d), peak)
#elif DISTANCE == EUCLIDEAN
#define ADD_DIFFERENCE(T, total, peak, d) total = fma(d, d, total)
#elif DISTANCE == MANHATTAN
#define ADD_DIFFERENCE(T, total, peak, d) total += fabs(d)
#elif DISTANCE == MAXIMUM
#define ADD_DIFFERENCE(T, total, peak, d) total = fmax(total, fabs(d))
#else
#define ADD_DIFFERENCE(T, total, peak, d) total += POWER(T, fabs(d))
#endif

// T is `real` or a vector of them. With GAPS, differences that are NaN are counted and left out.
#if !DISTANCE
#define COMBINE(T, total, gaps, peak, x, y) total = fma(x, y, total)
#elif GAPS
#define COMBINE(T, total, gaps, peak, x, y) \
  { \
    T d = x - y; \
    gaps += isnan(d) ? (T)1 : (T)0; \
    d = isnan(d) ? (T)0 : d; \
    ADD_DIFFERENCE(T, total, peak, d); \
  }
#else
#define COMBINE(T, total, gaps, peak, x, y) \
  { \
    const T d = x - y; \
    ADD_DIFFERENCE(T, total, peak, d); \
  }
#endif

static inline real finished(real total, real gaps, real peak, long depth, real2 scale) {
#if GAPS
  if (gaps == depth) {
    return JOIN(NA_, value_t);
  }
  total /= DISTANCE == MAXIMUM ? 1 : (depth - gaps) / depth;
#endif
#if DISTANCE == EUCLIDEAN
  return (SCALED ? peak : 1) * sqrt(total);
#elif DISTANCE == MINKOWSKI
  return SCALED && peak == 0 ? 0 : (SCALED ? peak : 1) * pow(total, 1 / scale.x);
#elif DISTANCE
  return total;
#else
  return scale.x * total;
#endif
}

// With a beta of 0, what `c` held is not read: it may be NaN. PACKED is the layout of R's dist().
#if PACKED
#define STORE(i, j, total, gaps, peak) \
  if ((i) < size.x && (j) < (i)) { \
    c[(j)*size.x - (j) * ((j) + 3) / 2 + (i)-1] = finished(total, gaps, peak, size.z, scale); \
  }
#else
#define STORE(i, j, total, gaps, peak) \
  if ((i) < size.x && (j) < size.y) { \
    const real value = finished(total, gaps, peak, size.z, scale); \
    AT(c, i, j) = scale.y == 0 ? value : fma(scale.y, AT(c, i, j), value); \
  }
#endif

typedef struct {
  long row;
  long column;
  // The range of the depth, and which of those ranges it is.
  long begin;
  long end;
  long split;
} tile_t;

// Tiles go in bands of eight rows, so that those that run together share most of their inputs.
// Those of a lower triangle go backwards, so that the bands with the most work come first.
static inline tile_t find_tile(size_t index, long4 size, int rows, int columns, long part) {
  const uint down = divide_up(size.x, rows);
  const uint across = divide_up(size.y, columns);
  const uint split = (uint)index / (down * across);
  const uint turn = (uint)index % (down * across);
  const uint rest = part < 0 ? down * across - 1 - turn : turn;
  const uint band = rest / (8 * across);
  const uint height = min(down - 8 * band, 8U);
  const uint within = rest - band * 8 * across;
  return (tile_t){(long)(8 * band + within % height) * rows, (long)(within / height) * columns,
                  split * size.w, min((split + 1) * size.w, size.z), split};
}

static inline bool is_needed(tile_t tile, int rows, int columns, long part) {
  return part == 0 || (part > 0 ? tile.row < tile.column + columns : tile.column < tile.row + rows);
}
