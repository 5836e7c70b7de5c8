// The reductions. Each has a state, absorb() to take in one element, and merge() to take in the
// state of others. src/array/reduce.c reads the state's four numbers.

#include "totals.h"

typedef struct {
  total_t a;
  total_t b;
  long c;
  long d;
} state_t;

#if defined(REDUCE_SUM) && VALUE_BITS == 0
// Whether there was an NA, unused, the count, and the exact sum.
#define EMPTY_STATE ((state_t){0, 0, 0, 0})

static inline void absorb(state_t *s, value_t x, position_t at, int skips_na) {
  s->a = IS_NA(x) && !skips_na ? 1 : s->a;
  s->c += !IS_NA(x);
  s->d += IS_NA(x) ? 0 : x;
}

static inline void merge(state_t *s, state_t other) {
  *s = (state_t){max(s->a, other.a), 0, s->c + other.c, s->d + other.d};
}

static inline total_t finish(state_t s, int is_mean) {
  return s.a != 0 ? TOTAL_NA : is_mean ? (total_t)s.d / s.c : (total_t)s.d;
}

#elif defined(REDUCE_SUM)
// The sum, what its roundings lost, the count, and the carries: see add_exactly().
#define EMPTY_STATE ((state_t){0, 0, 0, 0})

static inline void absorb(state_t *s, value_t x, position_t at, int skips_na) {
  const int skips = skips_na && IS_NA(x);
#if VALUE_BITS == 32 && WIDE_TOTALS
  s->a += skips ? 0 : TOTAL_OF(x);
#else
  add_exactly(&s->a, &s->b, &s->d, skips ? 0 : x);
#endif
  s->c += !skips;
}

static inline void merge(state_t *s, state_t other) {
  s->b += other.b;
  add_exactly(&s->a, &s->b, &s->d, other.a);
#if !WIDE_TOTALS
  s->d += other.d;
#endif
  s->c += other.c;
}

static inline total_t finish(state_t s, int is_mean) {
  return divided(s.a, s.b, s.d, is_mean ? s.c : 1);
}

#elif defined(REDUCE_PRODUCT)
// A fraction, what its roundings lost, unused, and a power of two. Apart, they cannot overflow on
// the way.
#define EMPTY_STATE ((state_t){1, 0, 0, 0})

static inline void multiply(state_t *s, total_t x, total_t x_low, long exponent) {
  const int is_ordinary = isfinite(x) && x != 0;
  int own = 0;
  const total_t fraction = frexp(is_ordinary ? x : 1, &own);
  multiply_exactly(&s->a, &s->b, is_ordinary ? fraction : x, ldexp(x_low, -own));
  const int is_small = fabs(s->a) < 0x1p-32f;
  s->a *= is_small ? 0x1p32f : 1;
  s->b *= is_small ? 0x1p32f : 1;
  s->d += exponent + own - (is_small ? 32 : 0);
}

static inline void absorb(state_t *s, value_t x, position_t at, int skips_na) {
  multiply(s, skips_na && IS_NA(x) ? 1 : TOTAL_OF(x), 0, 0);
}

static inline void merge(state_t *s, state_t other) {
  multiply(s, other.a, other.b, other.d);
}

#elif defined(REDUCE_EXTREMES)
// For reals the least, the greatest and what is missing; for integers that, unused, the least and
// the greatest. What is missing is 2 if there was an NA, else 1 if there was a NaN. With no value,
// the least is above the greatest.
#if VALUE_BITS == 0
#define EMPTY_STATE ((state_t){0, 0, INT_MAX, -INT_MAX})

static inline void absorb(state_t *s, value_t x, position_t at, int skips_na) {
  s->a = IS_NA(x) ? 2 : s->a;
  s->c = min((int)s->c, IS_NA(x) ? INT_MAX : x);
  s->d = max((int)s->d, x);
}

static inline void merge(state_t *s, state_t other) {
  *s = (state_t){max(s->a, other.a), 0, min(s->c, other.c), max(s->d, other.d)};
}
#else
#define EMPTY_STATE ((state_t){INFINITY, -INFINITY, 0, 0})

static inline void absorb(state_t *s, value_t x, position_t at, int skips_na) {
  s->a = x < s->a ? x : s->a;
  s->b = x > s->b ? x : s->b;
  s->c = max((int)s->c, IS_NA(x) ? 2 - IS_NAN(x) : 0);
}

static inline void merge(state_t *s, state_t other) {
  *s = (state_t){fmin(s->a, other.a), fmax(s->b, other.b), max(s->c, other.c), 0};
}
#endif

#elif defined(REDUCE_ARGMIN)
// The least real, unused, its first position from 1 or else 0, and the least integer.
#define EMPTY_STATE ((state_t){0, 0, 0, 0})

static inline void merge(state_t *s, state_t other) {
  const int is_less = other.a < s->a || other.d < s->d;
  const int is_earlier = other.a == s->a && other.d == s->d && other.c < s->c;
  if (other.c != 0 && (s->c == 0 || is_less || is_earlier)) {
    *s = other;
  }
}

static inline void absorb(state_t *s, value_t x, position_t at, int skips_na) {
  const long position = IS_NA(x) ? 0 : (long)at + 1;
#if VALUE_BITS == 0
  merge(s, (state_t){0, 0, position, x});
#else
  merge(s, (state_t){x, 0, position, 0});
#endif
}
#endif

// Writes a state, or if it `finishes` the sum or mean that it stands for.
static inline void write_result(global state_t *out, position_t at, state_t s, position_t finishes,
                                position_t is_mean) {
#ifdef REDUCE_SUM
  if (finishes) {
    const total_t result = finish(s, is_mean);
#if VALUE_BITS == 32 && WIDE_TOTALS
    ((global float *)out)[at] = r_float_of_double(result);
#else
    ((global total_t *)out)[at] = result;
#endif
    return;
  }
#endif
  out[at] = s;
}

#define COMMON_PARAMETERS \
  global state_t *restrict out, position_t finishes, position_t is_mean, position_t skips_na, \
      position_t length
