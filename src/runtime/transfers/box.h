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

// Memory that holds just the box.
side_t box_packed(const buffer_t *memory, const size_t size[3]);

// The box lies inside both, and they have one type.
void box_copy(const side_t *from, const side_t *to, const size_t size[3], queue_t *queue);

#endif
