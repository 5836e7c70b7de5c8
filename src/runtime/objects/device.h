// Platforms and devices. Each has one handle, which lasts as long as the process.
#ifndef ROPENCL_DEVICE_H
#define ROPENCL_DEVICE_H

#include "../system/driver.h"
#include "resource.h"
#include "traits.h"

// One installed driver.
typedef struct {
  resource_t resource;
  cl_platform_id id;
} platform_t;

// A device or a sub-device.
typedef struct {
  resource_t resource;
  cl_device_id id;
  const platform_t *platform;
  // Set when a context is made on it.
  traits_t traits;
} device_t;

#endif
