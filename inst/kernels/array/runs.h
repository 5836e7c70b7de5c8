// What a scan knows of a run of elements. part_of() makes that of one element, join_parts() that
// of two runs in order, and value_of() gives the result at a run's end.

#include "totals.h"

#if SCAN_SUM && VALUE_BITS == 0
// One partial sum that overflows makes all later ones NA. An NA counts as such a one.
typedef struct {
  long sum;
  long least;
  long greatest;
} part_t;
#define NO_PART ((part_t){0, 0, 0})

static inline part_t part_of(value_t x) {
  return IS_NA(x) ? (part_t){0, 0, 1L << 61} : (part_t){x, x, x};
}

static inline part_t join_parts(part_t a, part_t b) {
  return (part_t){a.sum + b.sum, min(a.least, a.sum + b.least),
                  max(a.greatest, a.sum + b.greatest)};
}

static inline value_t value_of(part_t a) {
  return a.least < -INT_MAX || a.greatest > INT_MAX ? NA_int : (int)a.sum;
}

#elif !WIDE_TOTALS && (SCAN_SUM || SCAN_PRODUCT)
// A pair of floats, and the carries of a sum or the power of two of a product.
typedef struct {
  float high;
  float low;
  long scale;
} part_t;

#if SCAN_SUM
#define NO_PART ((part_t){0, 0, 0})

static inline part_t part_of(value_t x) {
  part_t part = NO_PART;
  add_exactly(&part.high, &part.low, &part.scale, x);
  return part;
}

static inline part_t join_parts(part_t a, part_t b) {
  a.low += b.low;
  a.scale += b.scale;
  add_exactly(&a.high, &a.low, &a.scale, b.high);
  return a;
}

static inline value_t value_of(part_t a) {
  return a.scale == 0 ? a.high : divided(a.high, a.low, a.scale, 1);
}
#else
#define NO_PART ((part_t){1, 0, 0})

static inline part_t split(part_t a) {
  const int is_ordinary = isfinite(a.high) && a.high != 0;
  int own = 0;
  const float fraction = frexp(is_ordinary ? a.high : 1, &own);
  return (part_t){is_ordinary ? fraction : a.high, ldexp(a.low, -own), a.scale + own};
}

static inline part_t part_of(value_t x) {
  return split((part_t){x, 0, 0});
}

static inline part_t join_parts(part_t a, part_t b) {
  multiply_exactly(&a.high, &a.low, b.high, b.low);
  a.scale += b.scale;
  return split(a);
}

static inline value_t value_of(part_t a) {
  return isnan(a.high) ? a.high : ldexp(a.high, (int)clamp(a.scale, -400L, 400L));
}
#endif

#elif SCAN_SUM || SCAN_PRODUCT
// A sum and what its roundings lost, or a fraction and a power of two.
typedef struct {
  total_t high;
  total_t low;
} part_t;

#if VALUE_BITS == 32
#define VALUE_OF(x) r_float_of_double(x)
#else
#define VALUE_OF(x) (x)
#endif

#if SCAN_SUM
#define NO_PART ((part_t){0, 0})

static inline part_t part_of(value_t x) {
  return (part_t){TOTAL_OF(x), 0};
}

static inline part_t join_parts(part_t a, part_t b) {
  a.low += b.low;
  add_exactly(&a.high, &a.low, 0, b.high);
  return a;
}

static inline value_t value_of(part_t a) {
  return VALUE_OF(isfinite(a.high) ? a.high + a.low : a.high);
}
#else
#define NO_PART ((part_t){1, 0})

static inline part_t split(total_t x, total_t exponent) {
  const int is_ordinary = isfinite(x) && x != 0;
  int own = 0;
  const total_t fraction = frexp(is_ordinary ? x : 1, &own);
  return (part_t){is_ordinary ? fraction : x, exponent + own};
}

static inline part_t part_of(value_t x) {
  return split(TOTAL_OF(x), 0);
}

static inline part_t join_parts(part_t a, part_t b) {
  return split(a.high * b.high, a.low + b.low);
}

static inline value_t value_of(part_t a) {
  return VALUE_OF(isnan(a.high) ? a.high
                                : ldexp(a.high, (int)clamp(a.low, (total_t)-4000, (total_t)4000)));
}
#endif

#else
// The first NA or NaN stays.
typedef value_t part_t;
#if VALUE_BITS == 0
#define NO_PART (SCAN_MAX ? -INT_MAX : INT_MAX)
#else
#define NO_PART (SCAN_MAX ? -INFINITY : INFINITY)
#endif

static inline part_t part_of(value_t x) {
  return x;
}

static inline part_t join_parts(part_t a, part_t b) {
  return !IS_NA(a) && (IS_NA(b) || (SCAN_MAX ? b > a : b < a)) ? b : a;
}

static inline value_t value_of(part_t a) {
  return a;
}
#endif

#if SEGMENTED
// A run that holds the start of a segment forgets what came before that.
typedef struct {
  part_t part;
  int starts;
} run_t;
#define NOTHING ((run_t){NO_PART, 0})
#define RUN_OF(x, starts) ((run_t){part_of(x), starts})
#define RESULT_OF(run) value_of((run).part)

static inline run_t join(run_t a, run_t b) {
  return b.starts ? b : (run_t){join_parts(a.part, b.part), a.starts};
}
#else
typedef part_t run_t;
#define NOTHING NO_PART
#define RUN_OF(x, starts) part_of(x)
#define RESULT_OF(run) value_of(run)
#define join join_parts
#endif
