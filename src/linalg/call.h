// Launches of the kernels in inst/kernels/linalg.
#ifndef ROPENCL_CALL_H
#define ROPENCL_CALL_H

#include "../runtime/system/error.h"
#include "matrix.h"

typedef struct {
  job_t job;
  char template[192];
  size_t mark;
} call_t;

// `group_items` is what the kernel would like on a GPU. `format` gives words: the file, its
// kernel, and macros to define.
void call_start(call_t *call, const site_t *site, int64_t group_items, const char *format, ...)
    PRINTF_LIKE(4, 5);

// What call_start() makes of `wanted`.
int64_t group_items_for(const site_t *site, int64_t wanted);

// `layer_step` is the step between partial results.
void call_matrix(call_t *call, matrix_t m, use_mode_t mode, int64_t layer_step);
void call_buffer(call_t *call, const buffer_t *buffer, use_mode_t mode);
void call_number(call_t *call, int64_t number);
void call_numbers(call_t *call, int64_t x, int64_t y, int64_t z, int64_t w);
void call_reals(call_t *call, double x, double y);

// False if the kernel has the macro OPTIONAL, and does not build. `group_work` is as in grid_t.
bool call_launch(call_t *call, int64_t n_groups, int64_t group_work);

#endif
