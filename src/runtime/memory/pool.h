// The pool in which freed blocks wait to be used again.
#ifndef ROPENCL_POOL_H
#define ROPENCL_POOL_H

#include "../commands/block.h"

#include <stdint.h>

// Eight bins for each power of two.
enum { POOL_BINS = 64 * 8 };

// The freed blocks of a context, by size and by age, and their total bytes.
typedef struct {
  link_t bins[POOL_BINS];
  link_t by_age;
  uint64_t bytes;
} pool_t;

// Sets up an empty pool, in memory that is zeroed.
void pool_init(pool_t *pool);

// Takes over a block, which may still have pending commands.
void pool_put(pool_t *pool, block_t *block);

// Hands a block of `min_bytes` to `max_bytes` over to the caller, or gives NULL. It prefers one
// whose pending commands, if any, are all on `queue`, and gives another only if `may_wait`.
block_t *pool_take(pool_t *pool, size_t min_bytes, size_t max_bytes, const memory_desc_t *desc,
                   const queue_t *queue, bool may_wait);

// Frees the oldest idle blocks until at most `bytes` are pooled.
void pool_trim(pool_t *pool, uint64_t bytes);

#endif
