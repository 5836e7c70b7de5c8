// Host memory that a command owns, between R's memory and a device's.
#ifndef ROPENCL_BOUNCE_H
#define ROPENCL_BOUNCE_H

#include "../objects/queue.h"

// Transfers up to this size are bounced.
enum { BOUNCE_BYTES = 64 * 1024 };

// A bounce buffer. `memory` is that of `pinned` if that is set, and otherwise `ordinary`.
typedef struct {
  object_t object;
  void *memory;
  pinned_t *pinned;
  uint64_t ordinary[];
} bounce_t;

// Makes a bounce buffer of ordinary memory, which belongs to the scope.
bounce_t *bounce_new(size_t bytes);

// Does as bounce_new(), but with pinned memory on a discrete device. Into ordinary memory, NVIDIA's
// driver blocks in a large read, and hands a small one to a thread that takes 100 microseconds.
bounce_t *bounce_for_reading(queue_t *queue, size_t bytes);

#endif
