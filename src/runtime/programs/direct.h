// Launches of the package's own kernels, from C. Nothing is checked, and no event is made.
#ifndef ROPENCL_DIRECT_H
#define ROPENCL_DIRECT_H

#include "../memory/buffer.h"
#include "program.h"

// One argument of a kernel: a buffer, or else the first `size` bytes of `value`.
typedef struct {
  const buffer_t *buffer;
  bool is_written;
  size_t size;
  union {
    int32_t integer;
    float single;
    double real;
    uint32_t narrow[4];
    uint64_t wide[4];
  } value;
} kernel_arg_t;

enum { MAX_DIRECT_BUFFERS = 40 };

// The work-groups of a launch, in one dimension.
typedef struct {
  uint64_t n_groups;
  size_t group_items;
  // About how many operations one of them does at most.
  double group_work;
  // The seconds for one of those that no timing may talk down, for work that depends on its data.
  double min_seconds_per_op;
} grid_t;

// Launches the kernel on the default queue of its context. A long launch is cut into slices of
// work-groups, and this waits for all but the last. So the kernel has a first parameter besides the
// args: see SLICE in lanes.h. Its work-groups must not get heavier towards the end.
void launch_direct(kernel_t *kernel, const kernel_arg_t *args, size_t count, grid_t grid);

#endif
