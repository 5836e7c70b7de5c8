// OpenCL's status codes.
#ifndef ROPENCL_STATUS_H
#define ROPENCL_STATUS_H

#include "driver.h"

// The first is Intel's, for a command that a reset of the GPU has ended.
enum { STATUS_GPU_HANG = -777, STATUS_NO_PLATFORM = -1001, STATUS_NVIDIA_FAULT = -9999 };

const char *status_name(cl_int status);
bool status_is_out_of_memory(cl_int status);

#endif
