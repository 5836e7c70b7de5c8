// OpenCL's status codes.
#ifndef ROPENCL_STATUS_H
#define ROPENCL_STATUS_H

#include "driver.h"

// Statuses from outside the core standard. The first is Intel's, for a command that a reset of the
// GPU has ended.
enum { STATUS_GPU_HANG = -777, STATUS_NO_PLATFORM = -1001, STATUS_NVIDIA_FAULT = -9999 };

// Gives the name of a status, such as "CL_INVALID_VALUE", or "UNKNOWN_STATUS".
const char *status_name(cl_int status);

// Tells whether the status says that the host or the device is short of memory.
bool status_is_out_of_memory(cl_int status);

#endif
