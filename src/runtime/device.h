// Platforms and devices. Each has one handle, which lasts as long as the process.
#ifndef ROPENCL_DEVICE_H
#define ROPENCL_DEVICE_H

#include "driver.h"
#include "handle.h"

#include <stdint.h>

typedef struct {
  resource_t resource;
  cl_platform_id id;
} platform_t;

// What the runtime needs to know on its hot paths.
typedef struct {
  bool cpu;
  bool shares_host_memory;
  bool fp64;
  bool nvidia;
  // A simulator checks accesses against a buffer's size, which must then be exact.
  bool simulator;
  uint64_t compute_units;
  uint64_t global_bytes;
  uint64_t max_buffer_bytes;
  uint64_t local_bytes;
  uint64_t constant_bytes;
  // In bytes: where a sub-buffer may begin.
  uint64_t base_alignment;
  uint64_t max_work_items;
  size_t max_group_items;
  size_t max_group_extent[3];
} traits_t;

typedef struct {
  resource_t resource;
  cl_device_id id;
  const platform_t *platform;
  // Set by device_learn().
  traits_t traits;
} device_t;

SEXP platform_handle(cl_platform_id id);

// R_NilValue for a device that discovery has not met.
SEXP device_handle(cl_device_id id);

void device_learn(device_t *device);

#endif
