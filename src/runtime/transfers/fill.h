// Fills and copies, which stay on the device and do not wait. Offsets are as in transfer.h.
#ifndef ROPENCL_FILL_H
#define ROPENCL_FILL_H

#include "../memory/buffer.h"

// Queues a fill of `count` elements. `element` is in the device's layout, and is copied.
void buffer_fill(buffer_t *buffer, size_t offset, size_t count, const void *element,
                 queue_t *queue);

// Makes a buffer of zeros, as buffer_new() does.
buffer_t *buffer_of_zeros(type_t type, uint64_t length, cl_mem_flags access, queue_t *queue);

// Sets a buffer that no one else has seen yet to zeros. A huge one on an idle CPU is done at once.
void buffer_zero(buffer_t *buffer, queue_t *queue);

// Queues a copy between two buffers of one type. The ranges may overlap.
void buffer_copy(const buffer_t *from, size_t from_offset, buffer_t *to, size_t to_offset,
                 size_t count, queue_t *queue);

#endif
