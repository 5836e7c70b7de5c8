// Sets the precision for the files that follow, from REAL_BITS. 0 unsets it. Those files are read
// once for each precision: R() adds it to a name, and K() to a literal.
#undef real
#undef R
#undef K
#undef REAL_EPSILON
#undef REAL_DIGITS
#undef REAL_DECADES
#undef REAL_NA
#undef BY_PRECISION
#undef REAL_MIN
#undef REAL_FRACTION_BITS
#undef real_word_t
#undef REAL_TO_WORD
#undef REAL_OF_WORD

#if REAL_BITS == 64
#define real double
#define R(name) r_##name##_double
#define K(literal) literal
#define REAL_EPSILON DBL_EPSILON
#define REAL_DIGITS 15
#define REAL_DECADES 308
#define REAL_NA NA_double
#define BY_PRECISION(for_float, for_double) for_double
#define REAL_MIN DBL_MIN
#define REAL_FRACTION_BITS 52
#define real_word_t long
#define REAL_TO_WORD as_long
#define REAL_OF_WORD as_double
#elif REAL_BITS == 32
#define real float
#define R(name) r_##name##_float
#define K(literal) literal##f
#define REAL_EPSILON FLT_EPSILON
#define REAL_DIGITS 7
#define REAL_DECADES 38
#define REAL_NA NA_float
#define BY_PRECISION(for_float, for_double) for_float
#define REAL_MIN FLT_MIN
#define REAL_FRACTION_BITS 23
#define real_word_t int
#define REAL_TO_WORD as_int
#define REAL_OF_WORD as_float
#endif
