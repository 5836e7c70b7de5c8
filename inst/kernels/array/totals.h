// What reductions and scans share: the widest real, tests of a value, and sums that lose nothing.

#if FP64
typedef double total_t;
#define TOTAL_NA NA_double
#else
typedef float total_t;
#define TOTAL_NA NA_float
#endif

#if VALUE_BITS == 0
#define IS_NA(x) ((x) == NA_int)
#define IS_NAN(x) 0
#elif VALUE_BITS == 32
#define IS_NA(x) isnan(x)
#define IS_NAN(x) r_is_nan_float(x)
#else
#define IS_NA(x) isnan(x)
#define IS_NAN(x) r_is_nan_double(x)
#endif

#if VALUE_BITS == 32 && FP64
#define TOTAL_OF(x) r_double_of_float(x)
#elif VALUE_BITS == 0
#define TOTAL_OF(x) (IS_NA(x) ? TOTAL_NA : (total_t)(x))
#else
#define TOTAL_OF(x) (x)
#endif

// Adds x to the sum `high` + `low`, by Knuth's sum of two. `low` means nothing once `high` is not
// finite.
static inline void add_exactly(total_t *high, total_t *low, total_t x) {
  const total_t sum = *high + x;
  const total_t taken = sum - *high;
  *low += (*high - (sum - taken)) + (x - taken);
  *high = sum;
#if !FP64
  // In so few bits the errors would themselves soon need compensating.
  *high = isfinite(sum) ? sum + *low : sum;
  *low -= *high - sum;
#endif
}
