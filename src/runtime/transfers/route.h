// The three ways in which data moves between the host and a block.
//
// No command ever points into R's memory, so R can unwind from any wait.
#ifndef ROPENCL_ROUTE_H
#define ROPENCL_ROUTE_H

#include "../commands/submit.h"
#include "convert.h"

// A run of elements that is to be moved.
typedef struct {
  conversion_t conversion;
  queue_t *queue;
  block_t *block;
  use_mode_t mode;
  // In elements, from the start of the block.
  size_t offset;
  size_t count;
  // The 0-based position of the first element, for errors.
  size_t position;
  // In R's layout: one is set, by direction.
  const void *source;
  void *target;
} span_t;

// A route moves a span, and returns once R's memory has been read or written.
typedef void route_t(const span_t *span);

// Moves small data through memory that its command owns. A write does not wait.
route_t route_bounced;

// Queues a read or write between the span's block and host memory, which `owner` keeps valid.
command_t *span_copy(const span_t *span, size_t first, size_t count, void *memory, void *owner);

// Converts part of the span, between R's memory and `memory` in the device's layout.
void span_convert(const span_t *span, size_t first, size_t count, void *memory);

#endif
