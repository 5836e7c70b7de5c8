#include "pool.h"

#include <stdlib.h>
#include <string.h>

// A search gives up after this many blocks of a bin.
enum { SEARCH_LENGTH = 64 };

// Waiting for a busy block beats a new allocation once this many are busy.
enum { ENOUGH_BUSY = 8 };

// Gives the bin of a size, from its highest four bits.
static size_t bin_of(size_t bytes) {
  size_t shift = 0;
  while ((bytes >> shift) >= 16) {
    shift++;
  }
  return shift * 8 + (bytes >> shift);
}

void pool_init(pool_t *pool) {
  for (size_t i = 0; i < POOL_BINS; i++) {
    list_init(&pool->bins[i]);
  }
  list_init(&pool->by_age);
}

void pool_put(pool_t *pool, block_t *block) {
  if (!history_pending(&block->history, NULL)) {
    history_clear(&block->history);
  }
  block->fresh = false;
  list_append(&pool->bins[bin_of(block->bytes)], &block->in_bin);
  list_append(&pool->by_age, &block->by_age);
  pool->bytes += block->bytes;
}

// Takes a block out of the pool's lists and its count, and gives it back.
static block_t *withdraw(pool_t *pool, block_t *block) {
  list_remove(&block->in_bin);
  list_remove(&block->by_age);
  pool->bytes -= block->bytes;
  return block;
}

// Tells whether two blocks differ at most in their size in bytes.
static bool same_desc(const memory_desc_t *a, const memory_desc_t *b) {
  return a->access == b->access && a->image_type == b->image_type &&
         memcmp(&a->format, &b->format, sizeof a->format) == 0 &&
         memcmp(a->extent, b->extent, sizeof a->extent) == 0;
}

block_t *pool_take(pool_t *pool, size_t min_bytes, size_t max_bytes, const memory_desc_t *desc,
                   const queue_t *queue, bool may_wait) {
  block_t *oldest_busy = NULL;
  size_t n_busy = 0;
  for (size_t bin = bin_of(min_bytes); bin <= bin_of(max_bytes); bin++) {
    const link_t *head = &pool->bins[bin];
    size_t seen = 0;
    for (link_t *link = head->prev; link != head && seen++ < SEARCH_LENGTH; link = link->prev) {
      block_t *block = LIST_OWNER(link, block_t, in_bin);
      if (block->bytes < min_bytes || block->bytes > max_bytes || !same_desc(&block->desc, desc)) {
        continue;
      }
      if (!history_pending(&block->history, queue)) {
        return withdraw(pool, block);
      }
      oldest_busy = block;
      n_busy++;
    }
  }
  return may_wait && n_busy >= ENOUGH_BUSY ? withdraw(pool, oldest_busy) : NULL;
}

void pool_trim(pool_t *pool, uint64_t bytes) {
  link_t *link = pool->by_age.next;
  while (pool->bytes > bytes && link != &pool->by_age) {
    block_t *block = LIST_OWNER(link, block_t, by_age);
    link = link->next;
    // The driver would keep a busy block anyway, out of the allocator's count.
    if (!history_pending(&block->history, NULL)) {
      withdraw(pool, block);
      history_clear(&block->history);
      driver.clReleaseMemObject(block->id);
      free(block);
    }
  }
}
