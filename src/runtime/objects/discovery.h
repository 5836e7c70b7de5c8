// Finds platforms and devices, and gives each its one handle.
#ifndef ROPENCL_DISCOVERY_H
#define ROPENCL_DISCOVERY_H

#include "device.h"

// Gives the platform's one handle, which is made at first use and never collected.
SEXP platform_handle(cl_platform_id id);

// Gives the device's one handle, or R_NilValue for a device that has not been listed.
SEXP device_handle(cl_device_id id);

#endif
