// Hashes of R vectors' values, to tell whether those have changed.
#ifndef ROPENCL_DIGEST_H
#define ROPENCL_DIGEST_H

#include <Rinternals.h>
#include <stdint.h>

// Hashes all values of a double, integer or logical vector.
uint64_t digest_of(SEXP values);

// Hashes its type, its length and a few of its values.
uint64_t sample_digest_of(SEXP values);

#endif
