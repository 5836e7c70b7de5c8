// Blocks that the host works on in place.
#ifndef ROPENCL_MAPPING_H
#define ROPENCL_MAPPING_H

#include "route.h"

// Maps the block and converts in place, for devices that share the host's memory.
route_t route_mapped;

// Waits, and gives the address of a whole block in host memory. The mapping ends with the scope.
void *block_map(queue_t *queue, block_t *block, use_mode_t mode);

// Tells whether the block is a CPU's, and large enough to gain from huge pages.
bool block_is_huge(const queue_t *queue, const block_t *block);

// Zeroes a huge block that holds garbage, on the host's threads, and waits until it is unmapped.
void block_zero_mapped(queue_t *queue, block_t *block);

// Asks for huge pages behind a block that holds garbage. Does nothing unless that is huge, and has
// never been used.
void block_prefer_huge_pages(queue_t *queue, block_t *block);

#endif
