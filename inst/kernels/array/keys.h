// A value's place in the order, as an unsigned number. Values are sorted as their bits, and this is
// worked out anew in each pass, so that -0, NA and NaN come out as they went in. KEY_BITS is 0 for
// integers.

#define DIGITS 256
#define ORDER(decreasing, na_first) ((uint)(decreasing) + 2 * (uint)(na_first))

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

static inline bits_t key_of(bits_t bits, uint order) {
  const bits_t size = KEY_BITS == 0 ? bits : bits & ~TOP_BIT;
  const int negates = (KEY_BITS != 0 && bits >= TOP_BIT) != (order & 1);
  // No number's key is 0, so one less is never the greatest.
  const bits_t key = negates ? TOP_BIT - size : TOP_BIT + size;
  return is_missing(bits) ? (order & 2 ? 0 : ~(bits_t)0) : KEY_BITS == 0 ? key - !(order & 2) : key;
}

static inline uint digit_of(bits_t bits, uint order, uint shift) {
  return (uint)(key_of(bits, order) >> shift) % DIGITS;
}
