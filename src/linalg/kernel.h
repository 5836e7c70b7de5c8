// Launches of the kernels in inst/kernels/linalg.
#ifndef ROPENCL_LINALG_KERNEL_H
#define ROPENCL_LINALG_KERNEL_H

#include "../graph/launch.h"
#include "matrix.h"

// The work-groups of a launch. `items` is what the kernel would like on a GPU, and `work` is as
// `group_work` in grid_t.
typedef struct {
  int64_t count;
  int64_t items;
  int64_t work;
} groups_t;

// Gives the work-items that a work-group gets, if its kernel would like `wanted`.
int64_t group_items_for(const target_t *target, int64_t wanted);

// Makes the argument for a matrix that is one of several, which lie `layer_step` apart.
static inline argument_t layered_argument(const char *name, matrix_t m, int64_t layer_step) {
  return (argument_t){.name = name,
                      .gives = GIVES_MATRIX,
                      .buffer = m.buffer,
                      .place = {m.offset, m.row_step, m.column_step, layer_step}};
}

// Makes the argument for a matrix.
static inline argument_t matrix_argument(const char *name, matrix_t m) {
  return layered_argument(name, m, 0);
}

// Gives a kernel with one more option.
kernel_spec_t with_option(kernel_spec_t spec, const char *name, int value);

// Launches a kernel for the target's type, as launch_kernel() does.
bool launch_on(const target_t *target, kernel_spec_t spec, groups_t groups,
               const argument_t *arguments);

// In a dry run, reports a call of a library's routine that writes the first of some matrices and
// reads the others. Tells whether this is one, so that the call is not to be made.
bool is_only_reported(const char *routine, const matrix_t *matrices, size_t count);

#endif
