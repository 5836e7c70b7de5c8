// Typed device memory.
#ifndef ROPENCL_BUFFER_H
#define ROPENCL_BUFFER_H

#include "host.h"
#include "queue.h"

typedef struct {
  resource_t resource;
  block_t *block;
  type_t type;
  size_t length;
  // What reading gives, unless the caller asks for something else.
  storage_t storage;
} buffer_t;

// These give buffers that have no handle yet and belong to the scope. The first holds garbage:
// see allocator_acquire().
buffer_t *buffer_new(context_t *context, type_t type, uint64_t length, cl_mem_flags access,
                     const queue_t *queue);
buffer_t *buffer_of_zeros(type_t type, uint64_t length, cl_mem_flags access, queue_t *queue);
buffer_t *buffer_of_values(const host_t *host, type_t type, cl_mem_flags access, queue_t *queue);

// OpenCL has no empty buffers, so one of length 0 takes the room of one element.
static inline size_t buffer_bytes(const buffer_t *buffer) {
  return (buffer->length ? buffer->length : 1) * type_bytes(buffer->type);
}

#endif
