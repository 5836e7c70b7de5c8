// OpenCL's status codes.
#ifndef ROPENCL_STATUS_H
#define ROPENCL_STATUS_H

#include "driver.h"

enum { STATUS_NO_PLATFORM = -1001, STATUS_NVIDIA_FAULT = -9999 };

const char *status_name(cl_int status);
bool status_is_out_of_memory(cl_int status);

#endif
