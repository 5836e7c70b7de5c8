// The reducers. Each has a state, absorb() to take in one element, merge() to take in the state of
// others, and finish() for its value or its report. src/array/reduce.c reads the reports.
//
// A sweep has a copy of this file for each of its methods, with a number after every name.

#include "totals.h"

typedef struct {
  total_t a;
  total_t b;
  long c;
  long d;
} report_t;

#define SUMS (REDUCER_sum || REDUCER_mean)
#define AS_RESULT(x) (x)
#if VALUE_BITS == 32 && WIDE_TOTALS
#undef AS_RESULT
#define AS_RESULT(x) r_float_of_double(x)
#endif

// A dot product that SKIPS_NA leaves out each term with a factor of 0, whatever the other is.
#define HAS_TERM(x, y) (!SKIPS_NA || ((x) != 0 && (y) != 0))

#define ABSORB absorb(state_t *s, value_t x, value_t y, position_t at, bool is_inside)

#if SUMS && VALUE_BITS == 0
// The sum is exact. A report has whether an NA spoils it, unused, the count, and the sum.
typedef struct {
  long sum;
  long n_missing;
} state_t;
#define EMPTY_STATE ((state_t){0, 0})

static inline void ABSORB {
  s->sum += is_inside && !IS_NA(x) ? x : 0;
  s->n_missing += is_inside && IS_NA(x);
}

static inline void merge(state_t *s, state_t other) {
  *s = (state_t){s->sum + other.sum, s->n_missing + other.n_missing};
}

static inline result_t finish(state_t s, long extent) {
  const bool is_na = s.n_missing > 0 && !SKIPS_NA;
#if REPORTS
  return (report_t){is_na, 0, extent - s.n_missing, s.sum};
#else
  return is_na ? TOTAL_NA : REDUCER_mean ? (total_t)s.sum / (extent - s.n_missing) : (total_t)s.sum;
#endif
}

#elif REDUCER_dot && WIDE_TOTALS
// As in BLAS, a product's sum is not compensated.
typedef double state_t;
#define EMPTY_STATE 0.0

static inline void ABSORB {
  *s = is_inside && HAS_TERM(x, y) ? fma((double)x, (double)y, *s) : *s;
}

static inline void merge(state_t *s, state_t other) {
  *s += other;
}

static inline result_t finish(state_t s, long extent) {
  return s;
}

#elif SUMS || REDUCER_dot
// R's sums are long doubles, which do not overflow. So that of a whole array of doubles keeps its
// huge terms apart, scaled down. A report has `high`, `low`, the count, and the bits of `huge` or
// the carries: see add_exactly().
#define KEEPS_HUGE (IS_WHOLE && VALUE_BITS == 64)
typedef struct {
  total_t high;
  total_t low;
#if KEEPS_HUGE
  double huge;
#elif !WIDE_TOTALS
  long carries;
#endif
#if SKIPS_NA
  long n_missing;
#endif
} state_t;
#define EMPTY_STATE ((state_t){0})
#if WIDE_TOTALS
#define CARRIES(s) 0
#else
#define CARRIES(s) (&(s)->carries)
#endif

static inline void ABSORB {
#if REDUCER_dot
  x = HAS_TERM(x, y) ? x * y : 0;
#elif SKIPS_NA
  s->n_missing += is_inside && IS_NA(x);
  is_inside = is_inside && !IS_NA(x);
#endif
  x = is_inside ? x : 0;
#if KEEPS_HUGE
  const double usual = fabs(x) < 0x1p960 ? x : 0;
  s->huge = fma(x - usual, 0x1p-64, s->huge);
  x = usual;
#endif
#if VALUE_BITS == 32 && WIDE_TOTALS
  s->high += TOTAL_OF(x);
#else
  add_exactly(&s->high, &s->low, CARRIES(s), x);
#endif
}

static inline void merge(state_t *s, state_t other) {
  s->low += other.low;
  add_exactly(&s->high, &s->low, CARRIES(s), other.high);
#if KEEPS_HUGE
  s->huge += other.huge;
#elif !WIDE_TOTALS
  s->carries += other.carries;
#endif
#if SKIPS_NA
  s->n_missing += other.n_missing;
#endif
}

static inline result_t finish(state_t s, long extent) {
#if SKIPS_NA
  extent -= s.n_missing;
#endif
#if KEEPS_HUGE
  const long rest = as_long(s.huge);
#elif !WIDE_TOTALS
  const long rest = s.carries;
#else
  const long rest = 0;
#endif
#if REPORTS
  return (report_t){s.high, s.low, extent, rest};
#else
  const total_t count = REDUCER_mean ? extent : 1;
#if KEEPS_HUGE
  if (s.huge != 0) {
    return (s.huge + (s.high + s.low) * 0x1p-64) / count * 0x1p64;
  }
#endif
  return AS_RESULT(divided(s.high, s.low, rest, count));
#endif
}

#elif REDUCER_product
// A fraction, what its roundings lost, unused, and a power of two. Apart, they cannot overflow on
// the way.
typedef report_t state_t;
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

static inline void ABSORB {
  multiply(s, !is_inside || (SKIPS_NA && IS_NA(x)) ? 1 : TOTAL_OF(x), 0, 0);
}

static inline void merge(state_t *s, state_t other) {
  multiply(s, other.a, other.b, other.d);
}

static inline result_t finish(state_t s, long extent) {
  return s;
}

#elif REDUCER_extremes || REDUCER_min || REDUCER_max
// `missing` is 2 if there was an NA, else 1 if there was a NaN. With no value, the least is above
// the greatest. A report of reals has the least, the greatest and that; one of integers has that,
// unused, the least and the greatest.
typedef struct {
  value_t least;
  value_t greatest;
  int missing;
} state_t;
#if VALUE_BITS == 0
#define EMPTY_STATE ((state_t){INT_MAX, -INT_MAX, 0})
#else
#define EMPTY_STATE ((state_t){INFINITY, -INFINITY, 0})
#endif

static inline void merge(state_t *s, state_t other) {
  if (!REDUCER_max) {
    s->least = other.least < s->least ? other.least : s->least;
  }
  if (!REDUCER_min) {
    s->greatest = other.greatest > s->greatest ? other.greatest : s->greatest;
  }
  s->missing = max(s->missing, other.missing);
}

// What lies outside repeats an element that is inside, perhaps of another part.
static inline void ABSORB {
  merge(s, (state_t){VALUE_BITS == 0 && IS_NA(x) ? INT_MAX : x, x, IS_NA(x) ? 2 - IS_NAN(x) : 0});
}

static inline result_t finish(state_t s, long extent) {
#if REPORTS && VALUE_BITS == 0
  return (report_t){s.missing, 0, s.least, s.greatest};
#elif REPORTS
  return (report_t){s.least, s.greatest, s.missing, 0};
#else
  const value_t found = REDUCER_min ? s.least : s.greatest;
  return s.missing == 0 ? found : VALUE_BITS == 0 || s.missing == 2 ? VALUE_NA : (value_t)NAN;
#endif
}

#elif REDUCER_argmin
// The position is from 1, or else 0. It is the third number of a report.
typedef struct {
  value_t least;
  ulong position;
} state_t;
#define EMPTY_STATE ((state_t){0, 0})

static inline void merge(state_t *s, state_t other) {
  const bool is_earlier = other.least == s->least && other.position < s->position;
  if (other.position != 0 && (s->position == 0 || other.least < s->least || is_earlier)) {
    *s = other;
  }
}

static inline void ABSORB {
  merge(s, (state_t){x, IS_NA(x) ? 0 : at + 1});
}

static inline result_t finish(state_t s, long extent) {
  return (report_t){0, 0, s.position, 0};
}
#endif

// What a work-item keeps for its lanes. absorb_lanes() takes in `count` of those, and has a state
// for each of `n_states`. Those that are inside come first.
#define ABSORB_LANES \
  absorb_lanes(lanes_t *s, const value_t *x, const value_t *y, const position_t *at, \
               const int *is_inside, int count, int n_states)

#if CPU && WIDE_TOTALS && VALUE_BITS > 0 && (SUMS || REDUCER_dot)
// PoCL makes no vectors of these by itself.
typedef struct {
  double8 high;
  double8 low;
  double8 huge;
  long8 n_missing;
} lanes_t;

static inline void start_lanes(lanes_t *s) {
  *s = (lanes_t){(double8)0, (double8)0, (double8)0, (long8)0};
}

// Gives the lanes as doubles, with 0 for those that are not inside.
static inline double8 inside_lanes(const value_t *x, const int *is_inside, int count) {
  double lanes[LANES];
  EACH_LANE lanes[l] = TOTAL_OF(x[l % count]);
  const double8 all = VECTOR(lanes);
  if (count == LANES && is_inside[LANES - 1]) {
    return all;
  }
  EACH_LANE lanes[l] = l < count && is_inside[l % count];
  return VECTOR(lanes) != 0 ? all : 0;
}

static inline __attribute__((always_inline)) void ABSORB_LANES {
  double8 terms = inside_lanes(x, is_inside, count);
#if REDUCER_dot
  const double8 factors = inside_lanes(y, is_inside, count);
  const double8 sums = fma(terms, factors, s->high);
  s->high = !SKIPS_NA ? sums : terms != 0 && factors != 0 ? sums : s->high;
#else
#if SKIPS_NA
  s->n_missing -= terms != terms;
  terms = terms != terms ? 0 : terms;
#endif
#if KEEPS_HUGE
  const double8 usual = fabs(terms) < 0x1p960 ? terms : 0;
  s->huge += (terms - usual) * 0x1p-64;
  terms = usual;
#endif
  TWO_SUM(double8, s->high, s->low, terms)
#endif
}

static inline state_t lane_state(const lanes_t *s, int l) {
#if REDUCER_dot
  return ((const double *)&s->high)[l];
#else
  state_t state = {((const double *)&s->high)[l], ((const double *)&s->low)[l]};
#if KEEPS_HUGE
  state.huge = ((const double *)&s->huge)[l];
#endif
#if SKIPS_NA
  state.n_missing = ((const long *)&s->n_missing)[l];
#endif
  return state;
#endif
}

#else
typedef struct {
  state_t of[LANES];
} lanes_t;

static inline void start_lanes(lanes_t *s) {
  EACH_LANE s->of[l] = EMPTY_STATE;
}

static inline __attribute__((always_inline)) void ABSORB_LANES {
#if SUMS && IS_POSITIVE && VALUE_BITS == 64 && !SKIPS_NA && !IS_WHOLE
  // Terms that cannot cancel lose only a rounding or two if a few are added up first.
  if (n_states == 1) {
    double sum = is_inside[0] ? x[0] : 0;
    EACH_LANE {
      if (l > 0 && l < count) {
        sum += is_inside[l] ? x[l] : 0;
      }
    }
    absorb(s->of, sum, sum, 0, true);
    return;
  }
#endif
  EACH_LANE {
    if (l < count) {
      absorb(s->of + l % n_states, x[l], y[l], at[l], is_inside[l]);
    }
  }
}

static inline state_t lane_state(const lanes_t *s, int l) {
  return s->of[l];
}
#endif

// Merges `count` states that lie one after another.
static inline state_t merge_lanes(const state_t *states, int count) {
  state_t state = states[0];
  _Pragma("unroll") for (int i = 1; i < count; i++) {
    merge(&state, states[i]);
  }
  return state;
}

// Merges the states of `count` work-items that lie `stride` apart, and gives each of them the
// result. This one is at `rank` among them. The whole work-group must call it.
static inline __attribute__((always_inline)) state_t
merge_items(state_t state, local ulong *scratch, uint rank, uint count, uint stride) {
#if !CPU
  local state_t *shared = (local state_t *)scratch + get_local_id(0);
  for (uint span = 1; span < count; span *= 4) {
    *shared = state;
    barrier(CLK_LOCAL_MEM_FENCE);
    local const state_t *first = shared - (rank & 3 * span) * stride;
    state = first[0];
    merge(&state, first[span * stride]);
    if (2 * span < count) {
      merge(&state, first[2 * span * stride]);
      merge(&state, first[3 * span * stride]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
#endif
  return state;
}

// Writes the state of one of `n_parts` for one of `count` results, or the result if it is the only.
static inline void write_part(global void *out, state_t state, size_t result, size_t count,
                              size_t part, size_t n_parts, long extent) {
  if (n_parts == 1) {
    ((global result_t *)out)[result] = finish(state, extent);
  } else {
    ((global state_t *)out)[part * count + result] = state;
  }
}
