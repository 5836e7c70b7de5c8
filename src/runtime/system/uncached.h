// Copies memory that no core will read soon.
#ifndef ROPENCL_UNCACHED_H
#define ROPENCL_UNCACHED_H

#include <stddef.h>

// As memcpy(), but on x86 the target is neither read first nor left in a cache. The C library does
// that only for far larger copies than one thread's share of a transfer.
void copy_uncached(void *target, const void *source, size_t bytes);

#endif
