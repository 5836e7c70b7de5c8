// Counts a context's device memory, which R's collector cannot see, and collects for it.
#ifndef ROPENCL_ALLOCATOR_H
#define ROPENCL_ALLOCATOR_H

#include "handle.h"
#include "pool.h"

typedef struct {
  pool_t pool;
  uint64_t in_use;
  uint64_t peak;
  // What the devices and the operating system allow, before `ropencl.memory_limit`.
  uint64_t capacity;
  uint64_t largest_block;
  // R's collector runs before `in_use` grows past this, and the pool is trimmed to fit under it.
  uint64_t trigger;
  // Large blocks handed out since the last collection, and how long a young one last took.
  uint64_t n_large;
  double collection_seconds;
  bool exact_sizes;
} allocator_t;

void allocator_init(context_t *context);

// A block that holds garbage. Its first command must be a USE_REPLACE, and `queue` is where that
// will go, or NULL if the host will write the block itself.
block_t *allocator_acquire(context_t *context, uint64_t bytes, const form_t *form,
                           const queue_t *queue);
void allocator_release(context_t *context, block_t *block);

uint64_t allocator_limit(const context_t *context);

// Whether a block would fit without any collection.
bool allocator_has_room(const context_t *context, uint64_t bytes);

// Collects, waits for the context, and empties every pool.
void allocator_reclaim(context_t *context);

// The message for a driver that ran out of memory.
const char *allocator_shortage(const context_t *context, uint64_t wanted);

#endif
