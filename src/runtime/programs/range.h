// The work sizes of a launch.
#ifndef ROPENCL_RANGE_H
#define ROPENCL_RANGE_H

#include "program.h"

// OpenCL's NDRange, of which the first `rank` dimensions count.
typedef struct {
  // 0 while no global size is known.
  cl_uint rank;
  size_t global[3];
  size_t local[3];
  size_t offset[3];
  bool has_local;
  bool has_offset;
} range_t;

// Reads the user's `.global`, `.local` and `.offset` into a range, and checks it against the kernel
// and the device. If `global` is NULL, the range keeps the global size that it has.
void range_read(range_t *range, SEXP global, SEXP local, SEXP offset, const kernel_t *kernel,
                const traits_t *traits);

// Tells whether the range has no work-items.
bool range_is_empty(const range_t *range);

// Counts the work-items of one work-group, or gives 1 if the driver is to choose.
uint64_t range_group_items(const range_t *range);

#endif
