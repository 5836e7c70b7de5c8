// Samplers: how a kernel reads between and beyond an image's pixels.
#ifndef ROPENCL_SAMPLER_H
#define ROPENCL_SAMPLER_H

#include "../objects/context.h"

// The resource behind a sampler's handle.
typedef struct {
  resource_t resource;
  cl_sampler id;
} sampler_t;

#endif
