// Counts a context's device memory, which R's collector cannot see, and collects for it.
#ifndef ROPENCL_ALLOCATOR_H
#define ROPENCL_ALLOCATOR_H

#include "../commands/block.h"
#include "../objects/context.h"

// Gives the context its allocator, and frees that with its pool.
void allocator_init(context_t *context);
void allocator_destroy(context_t *context);

// Gives a block that holds garbage. `queue` is where its first command
// will go, or NULL if the host will write the block itself.
block_t *allocator_acquire(context_t *context, uint64_t bytes, const memory_desc_t *desc,
                           const queue_t *queue);
void allocator_release(context_t *context, block_t *block);

uint64_t allocator_limit(const context_t *context);

// Whether a block would fit without any collection.
bool allocator_has_room(const context_t *context, uint64_t bytes);

#endif
