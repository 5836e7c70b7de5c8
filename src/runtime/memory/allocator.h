// Counts a context's device memory, which R's collector cannot see, and collects for it.
#ifndef ROPENCL_ALLOCATOR_H
#define ROPENCL_ALLOCATOR_H

#include "../commands/block.h"
#include "../objects/context.h"

// Gives the context its allocator.
void allocator_init(context_t *context);

// Frees the context's allocator with its pool, if it has one.
void allocator_destroy(context_t *context);

// Gives a block that holds garbage, which the caller must pass to allocator_release(). `queue` is
// where its first command will go, or NULL if the host will write the block itself. This may run
// R's collector, and raises a memory error if there is no room even then.
block_t *allocator_acquire(context_t *context, uint64_t bytes, const memory_desc_t *desc,
                           const queue_t *queue);

// Takes a block back into the pool. Commands that use it may still be pending.
void allocator_release(context_t *context, block_t *block);

// Gives the most bytes that the context may use, under `ropencl.memory_limit`.
uint64_t allocator_limit(const context_t *context);

// Tells whether a block would fit without any collection.
bool allocator_has_room(const context_t *context, uint64_t bytes);

// A higher layer may put work off, which holds memory until it runs. That layer sets this.
extern void (*deferred_work)(context_t *context, uint64_t bytes);

// It may also keep buffers that it can do without. This lets go of those, before a full collection.
extern void (*drop_kept)(context_t *context);

// Runs the work that was put off, if `bytes` more would make memory short. UINT64_MAX always does.
// R code may run, and array nodes may be stored.
static inline void allocator_expect(context_t *context, uint64_t bytes) {
  if (deferred_work) {
    deferred_work(context, bytes);
  }
}

#endif
