// Moves data between R and buffers. Offsets count elements from 0, and lie in range.
#ifndef ROPENCL_TRANSFER_H
#define ROPENCL_TRANSFER_H

#include "../memory/buffer.h"
#include "host.h"

// Gives the queue that the first command of an upload of `bytes` goes to, for allocator_acquire().
const queue_t *upload_queue(const queue_t *queue, uint64_t bytes);

// Writes an R vector into a buffer that no one else has seen yet. Ctrl-C may end it partway.
void transfer_upload(buffer_t *buffer, const host_t *host, queue_t *queue);

// Makes a buffer of an R vector's values, as buffer_new() does.
buffer_t *buffer_of_values(const host_t *host, type_t type, cl_mem_flags access, queue_t *queue);

// Writes an R vector into a user's buffer. A value that does not fit raises its error before
// anything is written.
void transfer_write(buffer_t *buffer, size_t offset, const host_t *host, queue_t *queue);

// Gives the type in which a read moves the buffer's elements. That is `uchar` for STORAGE_BYTES,
// and otherwise the buffer's own.
static inline type_t transfer_type(const buffer_t *buffer, storage_t storage) {
  return storage == STORAGE_BYTES ? (type_t){SCALAR_UCHAR, 1} : buffer->type;
}

// Waits for the buffer's writer, and reads a range into a new vector, which is not protected.
SEXP transfer_read(buffer_t *buffer, size_t offset, size_t count, storage_t storage,
                   const char *label, queue_t *queue);

// Reads single numbers into `memory`, from a buffer whose elements have no padding. It leaves the
// row for cl_trace() to the caller.
void transfer_read_scalars(buffer_t *buffer, size_t offset, size_t count, storage_t storage,
                           void *memory);

// All of a buffer whose elements have no padding, and the memory that it is read into.
typedef struct {
  buffer_t *buffer;
  storage_t storage;
  void *memory;
} read_t;

// Does several reads of one context with one wait. They have at most BOUNCE_BYTES together, with
// each counted as whole words.
void transfer_read_together(const read_t *reads, size_t count);

// Adds a row to the trace for `count` elements, as trace_step() does.
void trace_transfer(const char *kind, type_t type, size_t count, double start);

#endif
