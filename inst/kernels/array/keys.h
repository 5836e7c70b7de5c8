// A value's place in the order, as an unsigned number. Values are sorted as their bits, and this is
// worked out anew in each pass, so that -0, NA and NaN come out as they went in. KEY_BITS is 0 for
// integers.

#define DIGITS 256

// With CELLS, doubles are first sorted by which of some equal parts of their range they lie in.
// `line` then has where that starts, the cells in one unit, and the cell of missing values.
#ifndef CELLS
#define CELLS 0
#endif
#if CELLS
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define ORDER(decreasing, na_first, line) \
  ((order_t){decreasing, na_first, as_double(line[0]), as_double(line[1]), as_double(line[2])})
#else
#define ORDER(decreasing, na_first, line) ((order_t){decreasing, na_first})
#endif

typedef struct {
  uint decreasing;
  uint na_first;
#if CELLS
  double start;
  double density;
  uint missing_cell;
#endif
} order_t;

#if KEY_BITS == 64
typedef ulong bits_t;
#define TOP_BIT (1UL << 63)
#define INFINITE_BITS 0x7FF0000000000000UL
#else
typedef uint bits_t;
#define TOP_BIT (1U << 31)
#define INFINITE_BITS 0x7F800000U
#endif

static inline int is_missing(bits_t bits) {
  return KEY_BITS == 0 ? bits == TOP_BIT : (bits & ~TOP_BIT) > INFINITE_BITS;
}

static inline bits_t key_of(bits_t bits, order_t order) {
  const bits_t size = KEY_BITS == 0 ? bits : bits & ~TOP_BIT;
  const int negates = (KEY_BITS != 0 && bits >= TOP_BIT) != order.decreasing;
  // No number's key is 0, so one less is never the greatest.
  const bits_t key = negates ? TOP_BIT - size : TOP_BIT + size;
  return is_missing(bits) ? (order.na_first ? 0 : ~(bits_t)0)
         : KEY_BITS == 0  ? key - !order.na_first
                          : key;
}

// Gives the number whose digits the passes sort by.
static inline bits_t lead_of(bits_t bits, order_t order) {
#if CELLS
  const double value = as_double(bits);
  // Adding 2^52 rounds to a whole number, in the lowest bits.
  const uint cell = as_ulong(fma(value - order.start, order.density, 0x1p52 + 1));
  return isnan(value) ? order.missing_cell : cell;
#else
  return key_of(bits, order);
#endif
}

static inline uint digit_of(bits_t bits, order_t order, uint shift) {
  return (uint)(lead_of(bits, order) >> shift) % DIGITS;
}
