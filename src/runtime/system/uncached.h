// Copies memory that no core will read soon.
#ifndef ROPENCL_UNCACHED_H
#define ROPENCL_UNCACHED_H

#include <stddef.h>

// Copies as memcpy() does, but on x86 neither reads the target first nor leaves it in a cache. The
// C library does that only for far larger copies than one thread's share of a transfer.
void copy_uncached(void *target, const void *source, size_t bytes);

#endif
