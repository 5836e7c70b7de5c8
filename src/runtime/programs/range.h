// The work sizes of a launch.
#ifndef ROPENCL_RANGE_H
#define ROPENCL_RANGE_H

#include "program.h"

typedef struct {
  // 0 while no global size is known.
  cl_uint rank;
  size_t global[3];
  size_t local[3];
  size_t offset[3];
  bool has_local;
  bool has_offset;
} range_t;

// Completes a range, whose global size is already set if `global` is NULL, and checks it.
void range_read(range_t *range, SEXP global, SEXP local, SEXP offset, const kernel_t *kernel,
                const traits_t *traits);

bool range_is_empty(const range_t *range);
uint64_t range_group_items(const range_t *range);

#endif
