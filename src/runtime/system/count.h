// Arithmetic on counts, in 64 bits. A result is signed if its operands are, as a matrix's are.
#ifndef ROPENCL_COUNT_H
#define ROPENCL_COUNT_H

#include <stdint.h>

#define DEFINE_ARITHMETIC(T) \
  static inline T smaller_##T(T a, T b) { \
    return a < b ? a : b; \
  } \
  static inline T larger_##T(T a, T b) { \
    return a > b ? a : b; \
  } \
  static inline T divide_up_##T(T a, T b) { \
    return (a + b - 1) / b; \
  }
DEFINE_ARITHMETIC(int64_t)
DEFINE_ARITHMETIC(uint64_t)
#undef DEFINE_ARITHMETIC

#define BY_SIGNEDNESS(name, a, b) \
  _Generic((a) + (b) + INT64_C(0), int64_t : name##_int64_t, default : name##_uint64_t)(a, b)

// Give the smaller count, the larger count, and the quotient rounded up.
#define smaller(a, b) BY_SIGNEDNESS(smaller, a, b)
#define larger(a, b) BY_SIGNEDNESS(larger, a, b)
#define divide_up(a, b) BY_SIGNEDNESS(divide_up, a, b)

#endif
