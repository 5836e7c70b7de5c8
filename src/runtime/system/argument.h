// Checks of plain R arguments and options. `label` starts the error message: "`start`".
#ifndef ROPENCL_ARGUMENT_H
#define ROPENCL_ARGUMENT_H

#include <Rinternals.h>
#include <stdbool.h>
#include <stdint.h>

// The largest count that a double holds exactly.
#define MAX_COUNT ((uint64_t)1 << 53)

// Element `i` of `x`, if that is a whole number from `least` to MAX_COUNT.
bool read_count(SEXP x, R_xlen_t i, uint64_t min_value, uint64_t *count);

uint64_t as_count(SEXP x, const char *label, uint64_t min_value);
bool as_flag(SEXP x, const char *label);
const char *as_string(SEXP x, const char *label);

// The position of the string `x` in `choices`, which ends with NULL.
size_t as_choice(SEXP x, const char *label, const char *const *choices);

#endif
