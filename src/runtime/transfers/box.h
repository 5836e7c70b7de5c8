// Copies of boxes of up to three dimensions, between buffers and images. They do not wait.
#ifndef ROPENCL_BOX_H
#define ROPENCL_BOX_H

#include "../memory/buffer.h"

// One end of a copy, in elements: the array that the memory holds, and the box's 0-based corner.
typedef struct {
  const buffer_t *memory;
  size_t dim[3];
  size_t corner[3];
} side_t;

// Reads a double vector of three whole numbers.
void box_read_triple(SEXP numbers, size_t triple[3]);

// Describes memory that holds just the box.
side_t box_packed(const buffer_t *memory, const size_t size[3]);

// Queues the copy of a box. It must lie inside both sides, which have one type and may overlap.
void box_copy(const side_t *from, const side_t *to, const size_t size[3], queue_t *queue);

#endif
