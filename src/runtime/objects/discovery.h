// Finds platforms and devices, and gives each its one handle.
#ifndef ROPENCL_DISCOVERY_H
#define ROPENCL_DISCOVERY_H

#include "device.h"

SEXP platform_handle(cl_platform_id id);

// R_NilValue for a device that discovery has not met.
SEXP device_handle(cl_device_id id);

#endif
