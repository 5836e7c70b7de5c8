// The pool in which freed blocks wait to be used again.
#ifndef ROPENCL_POOL_H
#define ROPENCL_POOL_H

#include "../commands/block.h"

#include <stdint.h>

// Eight bins for each power of two.
enum { POOL_BINS = 64 * 8 };

typedef struct {
  link_t bins[POOL_BINS];
  link_t by_age;
  uint64_t bytes;
} pool_t;

void pool_init(pool_t *pool);
void pool_put(pool_t *pool, block_t *block);

// A block of `least` to `most` bytes, or NULL. It prefers one whose pending commands, if any, are
// all on `queue`, and gives another only if `may_wait`.
block_t *pool_take(pool_t *pool, size_t min_bytes, size_t max_bytes, const memory_desc_t *desc,
                   const queue_t *queue, bool may_wait);

// Frees the oldest idle blocks until at most `bytes` are pooled.
void pool_trim(pool_t *pool, uint64_t bytes);

#endif
