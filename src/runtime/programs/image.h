// Images. One is a buffer_t of kind KIND_IMAGE, whose pixels come and go through box.h.
#ifndef ROPENCL_IMAGE_H
#define ROPENCL_IMAGE_H

#include "../memory/buffer.h"
#include "program.h"

// Counts the coordinates of a pixel, its layer included.
cl_uint image_rank(cl_mem_object_type type);

// Reads what a kernel does with an image from the named list that launch_signature() makes in R.
image_usage_t image_usage_read(SEXP usage);

// Raises an error unless the image suits the parameter.
void image_check(const buffer_t *image, const parameter_t *parameter);

#endif
