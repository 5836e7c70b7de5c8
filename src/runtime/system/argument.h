// Checks of plain R arguments and options. `label`, such as "`start`", starts the error message.
#ifndef ROPENCL_ARGUMENT_H
#define ROPENCL_ARGUMENT_H

#include <Rinternals.h>
#include <stdbool.h>
#include <stdint.h>

// The largest count that a double holds exactly.
#define MAX_COUNT ((uint64_t)1 << 53)

// Reads element `i` of `x` into `count`, and tells whether it is a whole number from `min_value` to
// MAX_COUNT.
bool read_count(SEXP x, R_xlen_t i, uint64_t min_value, uint64_t *count);

// Gives `x` as a count. Raises an error unless it is one whole number from `min_value` to
// MAX_COUNT.
uint64_t as_count(SEXP x, const char *label, uint64_t min_value);

// Gives `x` as a bool. Raises an error unless it is TRUE or FALSE.
bool as_flag(SEXP x, const char *label);

// Gives `x` in UTF-8, as text that lasts as long as `x` and the entry point do. Raises an error
// unless it is one string.
const char *as_string(SEXP x, const char *label);

// Gives the position of the string `x` in `choices`, which ends with NULL. Raises an error if it is
// not there.
size_t as_choice(SEXP x, const char *label, const char *const *choices);

#endif
