// Launches of the package's own kernels, with arguments by name.
//
// A kernel's signature is its description. It says what each parameter takes, and which buffers
// are written, and so what the launch must wait for.
#ifndef ROPENCL_LAUNCH_H
#define ROPENCL_LAUNCH_H

#include "kernel.h"

typedef enum { GIVES_BUFFER, GIVES_MATRIX, GIVES_NUMBER } gives_t;

typedef struct {
  const char *name;
  // NULL stands for a buffer that the kernel does not touch this time.
  const buffer_t *buffer;
  // A matrix's offset and steps, as in matrix.h among the kernels.
  int64_t place[4];
  // It becomes the type of its parameter. A double holds every count exactly.
  double number;
  gives_t gives;
  // Whether the buffer is an array's, which no kernel may write.
  bool is_constant;
} argument_t;

// Makes the argument for a pointer.
static inline argument_t buffer_argument(const char *name, const buffer_t *buffer) {
  return (argument_t){.name = name, .gives = GIVES_BUFFER, .buffer = buffer};
}

// Makes the argument for a `position_t`, a `long` or one element, from any C number.
#define number_argument(parameter, value) \
  ((argument_t){.name = (parameter), .gives = GIVES_NUMBER, .number = (double)(value)})

// Lists arguments, in any order, for launch_kernel().
#define ARGUMENTS(...) ((const argument_t[]){__VA_ARGS__, {0}})

// Launches a variant, which it builds if it has to. `arguments` ends with one that has no name.
// `group_work` is as in grid_t. Gives false if the kernel is optional, and does not build.
bool launch_kernel(const variant_t *variant, uint64_t n_groups, uint64_t group_work,
                   const argument_t *arguments);

// Starts the variant of the kernel that only stores its plan's values.
void map_start(variant_t *variant, SEXP context);

// Launches that, for all of a buffer that is not empty.
void launch_map(const variant_t *variant, const buffer_t *out);

#endif
