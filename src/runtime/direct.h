// Launches of the package's own kernels, from C. Nothing is checked, and no event is made.
#ifndef ROPENCL_DIRECT_H
#define ROPENCL_DIRECT_H

#include "buffer.h"
#include "program.h"

// A buffer, or else the first `size` bytes of `value`.
typedef struct {
  const buffer_t *buffer;
  use_mode_t mode;
  size_t size;
  union {
    int32_t whole;
    float single;
    double real;
    uint32_t narrow[4];
    uint64_t wide[4];
  } value;
} actual_t;

enum { MOST_DIRECT_BUFFERS = 32 };

// On the default queue of the kernel's context, in one dimension.
void launch_direct(kernel_t *kernel, const actual_t *actuals, size_t count, size_t n_groups,
                   size_t group_items);

#endif
