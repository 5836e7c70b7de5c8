// What reductions and scans share: tests of a value, and sums and products that lose nothing. With
// WIDE_TOTALS those are in doubles, and else in pairs of floats.

#if WIDE_TOTALS
typedef double total_t;
#define TOTAL_NA NA_double
#else
typedef float total_t;
#define TOTAL_NA NA_float
#endif

#if VALUE_BITS == 0
#define VALUE_NA NA_int
#define IS_NA(x) ((x) == NA_int)
#define IS_NAN(x) 0
#elif VALUE_BITS == 32
#define VALUE_NA NA_float
#define IS_NA(x) isnan(x)
#define IS_NAN(x) r_is_nan_float(x)
#else
#define VALUE_NA NA_double
#define IS_NA(x) isnan(x)
#define IS_NAN(x) r_is_nan_double(x)
#endif

#if VALUE_BITS == 32 && WIDE_TOTALS
#define TOTAL_OF(x) r_double_of_float(x)
#elif VALUE_BITS == 0
#define TOTAL_OF(x) (IS_NA(x) ? TOTAL_NA : (total_t)(x))
#else
#define TOTAL_OF(x) (x)
#endif

// Many GPUs' arithmetic on floats turns NA into NaN, so a missing value is passed on as it is.
#define GAP_AMONG(a, b, result) (isnan(a) ? (a) : isnan(b) ? (b) : (result))

// Adds x to the sum `high` + `low`, by Knuth's sum of two. `low` means nothing once `high` is not
// finite.
#define TWO_SUM(T, high, low, x) \
  const T sum = (high) + (x); \
  const T taken = sum - (high); \
  low += ((high) - (sum - taken)) + ((x)-taken); \
  high = sum;

// Does the same for a total. A sum in floats also counts `carries` of 2^100, so that it has the
// range of a double.
static inline void add_exactly(total_t *high, total_t *low, long *carries, total_t x) {
  const total_t before = *high;
  TWO_SUM(total_t, *high, *low, x)
#if !WIDE_TOTALS
  if (fabs(sum) >= 0x1p100f && isfinite(sum)) {
    const float whole = trunc(sum * 0x1p-100f);
    *carries += (int)whole;
    *high -= whole * 0x1p100f;
  }
  // In so few bits the errors would themselves soon need compensating.
  const float rough = *high;
  *high = isfinite(rough) ? rough + *low : GAP_AMONG(before, x, rough);
  *low -= *high - rough;
#endif
}

// Gives such a sum divided by `count`, with little more than one rounding.
static inline total_t divided(total_t high, total_t low, long carries, total_t count) {
  total_t scale = 1;
#if !WIDE_TOTALS
  if (carries != 0 && isfinite(high)) {
    const float upper = carries;
    const float lower = carries - (long)upper;
    long none = 0;
    high *= 0x1p-64f;
    low *= 0x1p-64f;
    add_exactly(&high, &low, &none, lower * 0x1p36f);
    add_exactly(&high, &low, &none, upper * 0x1p36f);
    scale = 0x1p64f;
  }
#endif
  const total_t rough = high / count;
  return isfinite(rough) ? (rough + (fma(-rough, count, high) + low) / count) * scale
         : isnan(high)   ? high
                         : rough;
}

// Multiplies the fraction `high` + `low` by another. Only floats need `low`, which is 0 unless
// `high` is an ordinary number.
static inline void multiply_exactly(total_t *high, total_t *low, total_t x, total_t x_low) {
  const total_t product = *high * x;
#if WIDE_TOTALS
  *high = product;
#else
  const bool is_ordinary = isfinite(product) && product != 0;
  const float lost = fma(*high, x, -product) + (*high * x_low + *low * x);
  *high = is_ordinary ? product + lost : GAP_AMONG(*high, x, product);
  *low = is_ordinary ? lost - (*high - product) : 0;
#endif
}
