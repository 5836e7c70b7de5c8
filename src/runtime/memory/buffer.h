// Typed device memory: a buffer, part of one, or by its kind an image.
#ifndef ROPENCL_BUFFER_H
#define ROPENCL_BUFFER_H

#include "../commands/submit.h"
#include "../system/type.h"

// A buffer, a sub-buffer or an image.
typedef struct buffer {
  resource_t resource;
  block_t *block;
  // What a kernel gets: the block's own, except in a sub-buffer.
  cl_mem id;
  // For a sub-buffer: the buffer that owns the block, and where this one starts in that, counted
  // in elements of its own type.
  struct buffer *parent;
  size_t origin;
  type_t type;
  size_t length;
  // What reading gives, unless the caller asks for something else.
  storage_t storage;
  // How many nodes of arrays have been stored in it, up to 2.
  uint8_t n_nodes;
} buffer_t;

// Makes a buffer that has no handle yet, belongs to the scope, and holds garbage. `queue` is as for
// allocator_acquire(). OpenCL has no empty buffers, so length 0 takes the room of 1.
buffer_t *buffer_new(context_t *context, type_t type, uint64_t length, cl_mem_flags access,
                     const queue_t *queue);

// Does as buffer_new(), but makes an image if `desc` has an image type.
buffer_t *memory_new(context_t *context, type_t type, uint64_t length, const memory_desc_t *desc,
                     const queue_t *queue);

// Reads the user's `access` as OpenCL's flags.
cl_mem_flags as_access(SEXP access);

// Gives the buffer or image `x`, as handle_get() does.
buffer_t *memory_get(SEXP x, const char *label);

// Reads the user's `type`, or for NULL chooses the one for R's values of that storage.
type_t choose_type(SEXP stated, storage_t storage, const context_t *context);

// Gives the 0-based offset of `start`, which may stand just past the end for an empty range.
size_t start_offset(const buffer_t *buffer, SEXP start, const char *label);

// Checks that `count` elements from `offset` lie in the buffer, and gives that count.
size_t checked_count(const buffer_t *buffer, size_t offset, uint64_t count, const char *label,
                     const char *start_label);

// Does the same for the user's `n`, where NULL is all the rest.
size_t range_count(const buffer_t *buffer, size_t offset, SEXP n, const char *start_label);

// Gives how a write of `count` elements uses the buffer's block.
static inline use_mode_t buffer_write_mode(const buffer_t *buffer, size_t count) {
  return !buffer->parent && count >= buffer->length ? USE_REPLACE : USE_UPDATE;
}

#endif
