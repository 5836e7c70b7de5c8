// What the kernels share that combine each row of `a` with each row of `b`: as a product, or by one
// of the six metrics. A work-group takes `split_depth` of their `full_depth`. If that is 0 it takes
// all, and the splits are layers of all three matrices. For a distance, `alpha` is the power. With
// a `part` above 0 only the upper triangle is needed, and below 0 the lower.
#include "matrix.h"

#define PRODUCT_PARAMETERS \
  INPUT(a), INPUT(b), OUTPUT(c), long c_rows, long c_columns, long full_depth, long split_depth, \
      real alpha, real beta, long part

#ifndef EUCLIDEAN
#define EUCLIDEAN 0
#endif
#ifndef MAXIMUM
#define MAXIMUM 0
#endif
#ifndef SCALED
#define SCALED 0
#endif
#define DISTANCE (EUCLIDEAN || MANHATTAN || MAXIMUM || MINKOWSKI || CANBERRA || BINARY)

// With AVX-512, PoCL 3.1's pow() of eight doubles mixes up the lanes that have special values.
#if CPU
#define POWER(T, v) (T)(pow((v).lo, ((T)alpha).lo), pow((v).hi, ((T)alpha).hi))
#else
#define POWER(T, v) pow(v, (T)alpha)
#endif

// With SCALED, the total is in units of `peak`, the largest difference so far, so that no power
// leaves the range of a float.
#if SCALED
#define ADD_DIFFERENCE(T, total, peak, d) \
  const T ratio = fabs(d) == peak ? (T)1 : fmin(fabs(d), peak) / fmax(fabs(d), peak); \
  const T power = EUCLIDEAN ? ratio * ratio : POWER(T, ratio); \
  total = fabs(d) > peak ? fma(total, power, (T)1) : total + power; \
  peak = fmax(fabs(d), peak)
#elif EUCLIDEAN
#define ADD_DIFFERENCE(T, total, peak, d) total = fma(d, d, total)
#elif MANHATTAN
#define ADD_DIFFERENCE(T, total, peak, d) total += fabs(d)
#elif MAXIMUM
#define ADD_DIFFERENCE(T, total, peak, d) total = fmax(total, fabs(d))
#else
#define ADD_DIFFERENCE(T, total, peak, d) total += POWER(T, fabs(d))
#endif

// T is `real` or a vector of them. With HAS_MISSING, differences that are NaN are counted and left
// out. Two metrics also leave out a pair of zeros, and count the other pairs in `peak`.
#if !DISTANCE
#define COMBINE(T, total, n_missing, peak, x, y) total = fma(x, y, total)
#elif CANBERRA
#define COMBINE(T, total, n_missing, peak, x, y) \
  { \
    const T d = fabs(x - y); \
    const T share = isinf(d) ? (T)1 : d / (fabs(x) + fabs(y)); \
    total += isnan(share) ? (T)0 : share; \
    peak += isnan(share) ? (T)0 : (T)1; \
  }
#elif BINARY
#define COMBINE(T, total, n_missing, peak, x, y) \
  { \
    const T is_used = isfinite((T)(x)) && isfinite((T)(y)) ? (T)1 : (T)0; \
    const T n_on = ((T)(x) != 0 ? is_used : (T)0) + ((T)(y) != 0 ? is_used : (T)0); \
    n_missing += 1 - is_used; \
    total += n_on == 1 ? (T)1 : (T)0; \
    peak += n_on > 0 ? (T)1 : (T)0; \
  }
#elif HAS_MISSING
#define COMBINE(T, total, n_missing, peak, x, y) \
  { \
    T d = x - y; \
    n_missing += isnan(d) ? (T)1 : (T)0; \
    d = isnan(d) ? (T)0 : d; \
    ADD_DIFFERENCE(T, total, peak, d); \
  }
#else
#define COMBINE(T, total, n_missing, peak, x, y) \
  { \
    const T d = x - y; \
    ADD_DIFFERENCE(T, total, peak, d); \
  }
#endif

static inline real finished(real total, real n_missing, real peak, long depth, real alpha) {
#if CANBERRA
  return peak == 0 ? JOIN(NA_, value_t) : total / (peak / depth);
#elif BINARY
  return n_missing == depth ? JOIN(NA_, value_t) : peak == 0 ? 0 : total / peak;
#elif HAS_MISSING
  if (n_missing == depth) {
    return JOIN(NA_, value_t);
  }
  total /= MAXIMUM ? 1 : (depth - n_missing) / depth;
#endif
#if EUCLIDEAN
  return (SCALED ? peak : 1) * sqrt(total);
#elif MINKOWSKI
  return SCALED && peak == 0 ? 0 : (SCALED ? peak : 1) * pow(total, 1 / alpha);
#elif DISTANCE
  return total;
#else
  return alpha * total;
#endif
}

// With a beta of 0, what `c` held is not read: it may be NaN. PACKED is the layout of R's dist().
#if PACKED
#define STORE(i, j, total, n_missing, peak) \
  if ((i) < c_rows && (j) < (i)) { \
    c[(j)*c_rows - (j) * ((j) + 3) / 2 + (i)-1] = \
        finished(total, n_missing, peak, full_depth, alpha); \
  }
#else
#define STORE(i, j, total, n_missing, peak) \
  if ((i) < c_rows && (j) < c_columns) { \
    const real value = finished(total, n_missing, peak, full_depth, alpha); \
    AT(c, i, j) = beta == 0 ? value : fma(beta, AT(c, i, j), value); \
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
#define FIND_TILE(rows, columns) \
  find_tile(GROUP_ID, c_rows, c_columns, full_depth, split_depth, rows, columns, part)
static inline tile_t find_tile(size_t index, long c_rows, long c_columns, long full_depth,
                               long split_depth, int rows, int columns, long part) {
  const uint down = divide_up(c_rows, rows);
  const uint across = divide_up(c_columns, columns);
  const uint split = (uint)index / (down * across);
  const uint turn = (uint)index % (down * across);
  const uint rest = part < 0 ? down * across - 1 - turn : turn;
  const uint band = rest / (8 * across);
  const uint height = min(down - 8 * band, 8U);
  const uint within = rest - band * 8 * across;
  const long end = split_depth == 0 ? full_depth : min((split + 1) * split_depth, full_depth);
  return (tile_t){(long)(8 * band + within % height) * rows, (long)(within / height) * columns,
                  split * split_depth, end, split};
}

// Moves the operands to a tile's layer.
#define TAKE_LAYER(tile) (a += tile.split * a_at.w, b += tile.split * b_at.w)

static inline bool is_needed(tile_t tile, int rows, int columns, long part) {
  return part == 0 || (part > 0 ? tile.row < tile.column + columns : tile.column < tile.row + rows);
}
