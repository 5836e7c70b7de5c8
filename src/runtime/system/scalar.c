// Every conversion passes through double, a cache-sized block at a time: each type has one
// function that widens to it and one that narrows from it. NA is kept apart from NaN by R's own
// mark, 1954 in the low bits of a NaN, or as much of it as the type has room for.
#include "scalar.h"

#include "count.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { BLOCK = 1024, NA_MARK = 1954 };
enum { HALF_SIGN = 0x8000, HALF_INFINITY = 0x7C00, HALF_NAN = 0x7E00, HALF_NA = 0x7FA2 };
static const uint32_t FLOAT_NAN = 0x7FC00000;
static const uint32_t FLOAT_PAYLOAD = 0x003FFFFF;
static const int64_t EXACT = (int64_t)1 << 53;

typedef size_t widen_t(const void *source, double *restrict target, size_t count);
typedef size_t narrow_t(const double *restrict source, void *target, size_t count);

// Gives R's NA_real_, without calling R.
static double na_double(void) {
  const uint64_t bits = 0x7FF0000000000000 | NA_MARK;
  double value = 0;
  memcpy(&value, &bits, sizeof value);
  return value;
}

// Tells whether a double is R's NA, and no other NaN.
static bool is_na(double value) {
  uint64_t bits = 0;
  memcpy(&bits, &value, sizeof bits);
  return isnan(value) && (uint32_t)bits == NA_MARK;
}

// Widens a float, and keeps NA apart from NaN.
static double from_float(float value) {
  if (!isnan(value)) {
    return value;
  }
  uint32_t bits = 0;
  memcpy(&bits, &value, sizeof bits);
  return (bits & FLOAT_PAYLOAD) == NA_MARK ? na_double() : NAN;
}

// Widens the bits of a half, and keeps NA apart from NaN.
static double from_half(uint16_t bits) {
  const uint64_t magnitude = bits & (HALF_SIGN - 1U);
  double value = (double)magnitude * 0x1p-24;
  if (magnitude > HALF_INFINITY) {
    return magnitude == HALF_NA ? na_double() : NAN;
  }
  if (magnitude == HALF_INFINITY) {
    value = INFINITY;
  } else if (magnitude >= 0x400) {
    const uint64_t wide = (magnitude << 42) + ((uint64_t)(1023 - 15) << 52);
    memcpy(&value, &wide, sizeof value);
  }
  return bits & HALF_SIGN ? -value : value;
}

// Gives the bits of the nearest half, with ties to even. The value is finite and below 65520 in
// size.
static uint16_t to_half(double value) {
  const double size = fabs(value);
  uint64_t bits = 0;
  if (size < 0x1p-14) {
    bits = (uint64_t)nearbyint(size * 0x1p24);
  } else {
    memcpy(&bits, &size, sizeof bits);
    bits -= (uint64_t)(1023 - 15) << 52;
    bits = (bits + ((uint64_t)1 << 41) - 1 + ((bits >> 42) & 1)) >> 42;
  }
  return (uint16_t)(bits | (signbit(value) ? HALF_SIGN : 0));
}

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
// Defines the widening of a type. `fits` and `result` are expressions of the value `v`.
#define WIDEN(name, T, fits, result) \
  static size_t widen_##name(const void *source, double *restrict target, size_t count) { \
    const T *restrict values = source; \
    for (size_t i = 0; i < count; i++) { \
      const T v = values[i]; \
      if (!(fits)) { \
        return i; \
      } \
      target[i] = (result); \
    } \
    return count; \
  }

// Defines the narrowing to an integer type. The range is from `low` up to but not including `high`.
// An `na` of 0 means that there is none.
#define NARROW_INTEGER(name, T, low, high, na) \
  static size_t narrow_##name(const double *restrict source, void *target, size_t count) { \
    T *restrict values = target; \
    for (size_t i = 0; i < count; i++) { \
      const double v = source[i]; \
      if (v >= (low) && v < (high) && (double)(T)v == v) { \
        values[i] = (T)v; \
      } else if ((na) != 0 && is_na(v)) { \
        values[i] = (na); \
      } else { \
        return i; \
      } \
    } \
    return count; \
  }
// NOLINTEND(bugprone-macro-parentheses)

WIDEN(char, int8_t, true, v)
WIDEN(uchar, uint8_t, true, v)
WIDEN(short, int16_t, true, v)
WIDEN(ushort, uint16_t, true, v)
WIDEN(int, int32_t, true, v == INT32_MIN ? na_double() : v)
WIDEN(full_int, int32_t, true, v)
WIDEN(uint, uint32_t, true, v)
WIDEN(long, int64_t, v >= -EXACT && v <= EXACT, (double)v)
WIDEN(ulong, uint64_t, v <= (uint64_t)EXACT, (double)v)
WIDEN(half, uint16_t, true, from_half(v))
WIDEN(float, float, true, from_float(v))
WIDEN(double, double, true, v)
WIDEN(integer64, int64_t, (v >= -EXACT && v <= EXACT) || v == INT64_MIN,
      v == INT64_MIN ? na_double() : (double)v)
WIDEN(integer64_as_float, int64_t, true, v == INT64_MIN ? na_double() : (float)v)

NARROW_INTEGER(char, int8_t, INT8_MIN, 0x1p7, 0)
NARROW_INTEGER(uchar, uint8_t, 0, 0x1p8, 0)
NARROW_INTEGER(short, int16_t, INT16_MIN, 0x1p15, 0)
NARROW_INTEGER(ushort, uint16_t, 0, 0x1p16, 0)
NARROW_INTEGER(int, int32_t, -INT32_MAX, 0x1p31, INT32_MIN)
NARROW_INTEGER(full_int, int32_t, INT32_MIN, 0x1p31, INT32_MIN)
NARROW_INTEGER(uint, uint32_t, 0, 0x1p32, 0)
NARROW_INTEGER(long, int64_t, -0x1p63, 0x1p63, 0)
NARROW_INTEGER(ulong, uint64_t, 0, 0x1p64, 0)
NARROW_INTEGER(integer64, int64_t, -0x1.fffffffffffffp62, 0x1p63, INT64_MIN)

// Narrows doubles to halves, up to the first finite one that would become infinite.
static size_t narrow_half(const double *restrict source, void *target, size_t count) {
  uint16_t *restrict values = target;
  for (size_t i = 0; i < count; i++) {
    const double v = source[i];
    if (fabs(v) < 65520) {
      values[i] = to_half(v);
    } else if (isnan(v)) {
      values[i] = is_na(v) ? HALF_NA : HALF_NAN;
    } else if (isinf(v)) {
      values[i] = v < 0 ? HALF_SIGN | HALF_INFINITY : HALF_INFINITY;
    } else {
      return i;
    }
  }
  return count;
}

// Narrows doubles to floats, up to the first finite one that would become infinite.
static size_t narrow_float(const double *restrict source, void *target, size_t count) {
  float *restrict values = target;
  for (size_t i = 0; i < count; i++) {
    const double v = source[i];
    // The bound is where rounding would reach infinity.
    if (fabs(v) < 0x1.ffffffp127 || isinf(v)) {
      values[i] = (float)v;
    } else if (isnan(v)) {
      const uint32_t bits = FLOAT_NAN | (is_na(v) ? NA_MARK : 0);
      memcpy(&values[i], &bits, sizeof bits);
    } else {
      return i;
    }
  }
  return count;
}

// Turns doubles into R's logicals, with NA for any NaN.
static size_t narrow_logical(const double *restrict source, void *target, size_t count) {
  int32_t *restrict values = target;
  for (size_t i = 0; i < count; i++) {
    values[i] = isnan(source[i]) ? INT32_MIN : source[i] != 0;
  }
  return count;
}

static const struct {
  widen_t *widen;
  narrow_t *narrow;
  const char *range;
} rules[SCALAR_COUNT] = {
    [SCALAR_CHAR] = {widen_char, narrow_char, "whole numbers from -128 to 127"},
    [SCALAR_UCHAR] = {widen_uchar, narrow_uchar, "whole numbers from 0 to 255"},
    [SCALAR_SHORT] = {widen_short, narrow_short, "whole numbers from -32768 to 32767"},
    [SCALAR_USHORT] = {widen_ushort, narrow_ushort, "whole numbers from 0 to 65535"},
    [SCALAR_INT] = {widen_int, narrow_int, "whole numbers from -2147483647 to 2147483647, and NA"},
    [SCALAR_UINT] = {widen_uint, narrow_uint, "whole numbers from 0 to 4294967295"},
    [SCALAR_LONG] = {widen_long, narrow_long,
                     "whole numbers from -2^63 to 2^63 - 1, and NA only from integer64"},
    [SCALAR_ULONG] = {widen_ulong, narrow_ulong, "whole numbers from 0 to 2^64 - 1"},
    [SCALAR_HALF] = {widen_half, narrow_half, "numbers up to 65504 in size, Inf, NaN and NA"},
    [SCALAR_FLOAT] = {widen_float, narrow_float, "numbers up to 3.4e38 in size, Inf, NaN and NA"},
    [SCALAR_DOUBLE] = {widen_double, NULL, "whole numbers exactly only up to 2^53 in size"},
    [SCALAR_INTEGER64] = {widen_integer64, narrow_integer64,
                          "whole numbers below 2^63 in size, and NA"},
    [SCALAR_LOGICAL] = {widen_int, narrow_logical, "TRUE, FALSE and NA"},
    [SCALAR_FULL_INT] = {widen_full_int, narrow_full_int,
                         "whole numbers from -2147483648 to 2147483647, and NA"},
};

// Tells whether a conversion is between `a` and `b`, in either direction.
static bool is_pair(scalar_t from, scalar_t to, scalar_t a, scalar_t b) {
  return (from == a && to == b) || (from == b && to == a);
}

bool scalars_same_bits(scalar_t from, scalar_t to) {
  return from == to || is_pair(from, to, SCALAR_LONG, SCALAR_INTEGER64) ||
         (from == SCALAR_LOGICAL && to == SCALAR_INT);
}

// Copies 64-bit integers up to the first whose top bit is set, and gives how many it copied.
static size_t copy_non_negative(const int64_t *source, int64_t *target, size_t count) {
  size_t i = 0;
  for (; i < count && source[i] >= 0; i++) {
    target[i] = source[i];
  }
  return i;
}

size_t scalars_convert(scalar_t from, const void *source, scalar_t to, void *target, size_t count) {
  if (scalars_same_bits(from, to)) {
    memcpy(target, source, count * scalar_bytes(from));
    return count;
  }
  if (is_pair(from, to, SCALAR_ULONG, SCALAR_INTEGER64)) {
    return copy_non_negative(source, target, count);
  }
  if (from == SCALAR_DOUBLE) {
    return rules[to].narrow(source, target, count);
  }
  widen_t *widen =
      from == SCALAR_INTEGER64 && to == SCALAR_FLOAT ? widen_integer64_as_float : rules[from].widen;
  if (to == SCALAR_DOUBLE) {
    return widen(source, target, count);
  }
  double wide[BLOCK];
  for (size_t done = 0; done < count; done += BLOCK) {
    const size_t length = smaller(count - done, BLOCK);
    const size_t widened = widen((const char *)source + done * scalar_bytes(from), wide, length);
    const size_t good = rules[to].narrow(wide, (char *)target + done * scalar_bytes(to), widened);
    if (good < length) {
      return done + good;
    }
  }
  return count;
}

bool scalars_always_fit(scalar_t from, scalar_t to) {
  const bool small = from == SCALAR_INT || from == SCALAR_LOGICAL || from == SCALAR_UCHAR;
  return scalars_same_bits(from, to) || (small && (to == SCALAR_FLOAT || to == SCALAR_DOUBLE));
}

const char *scalar_range(scalar_t scalar) {
  return rules[scalar].range;
}

void scalar_format(scalar_t scalar, const void *value, char *text, size_t size) {
  double wide = 0;
  if (rules[scalar].widen(value, &wide, 1) == 0) {
    if (scalar == SCALAR_ULONG) {
      (void)snprintf(text, size, "%" PRIu64, *(const uint64_t *)value);
    } else {
      (void)snprintf(text, size, "%" PRId64, *(const int64_t *)value);
    }
  } else if (isnan(wide)) {
    (void)snprintf(text, size, "%s", is_na(wide) ? "NA" : "NaN");
  } else if (isinf(wide)) {
    (void)snprintf(text, size, "%s", wide < 0 ? "-Inf" : "Inf");
  } else if (snprintf(text, size, "%.15g", wide) > 0 && wide != floor(wide) && !strchr(text, '.')) {
    // Rounded to 15 digits, a fraction can look like a whole number that should have fitted.
    (void)snprintf(text, size, "%.17g", wide);
  }
}
