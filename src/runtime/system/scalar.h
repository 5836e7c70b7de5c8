// Converts runs of values between scalar types. Nothing here calls R, so any thread may.
#ifndef ROPENCL_SCALAR_H
#define ROPENCL_SCALAR_H

#include "type.h"

// Converts values, and gives how many it did: fewer than `count` if the next one does not fit.
size_t scalars_convert(scalar_t from, const void *source, scalar_t to, void *target, size_t count);

// Tells whether converting is plain copying.
bool scalars_same_bits(scalar_t from, scalar_t to);

// Tells whether every value of the one type fits the other.
bool scalars_always_fit(scalar_t from, scalar_t to);

// Says which values a type holds, as the end of a sentence.
const char *scalar_range(scalar_t scalar);

// Writes one value as R would print it.
void scalar_format(scalar_t scalar, const void *value, char *text, size_t size);

#endif
