// The ICD loader, opened at first use and called through one table.
#ifndef ROPENCL_DRIVER_H
#define ROPENCL_DRIVER_H

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_SILENCE_DEPRECATION

#ifdef ROPENCL_FRAMEWORK
#include <OpenCL/cl.h>
#else
#include <CL/cl.h>
#endif

#include <stdbool.h>

#define DRIVER_ROUTINES(X) \
  X(clBuildProgram) \
  X(clCreateBuffer) \
  X(clCreateCommandQueue) \
  X(clCreateContext) \
  X(clCreateKernel) \
  X(clCreateProgramWithSource) \
  X(clEnqueueCopyBuffer) \
  X(clEnqueueFillBuffer) \
  X(clEnqueueMapBuffer) \
  X(clEnqueueMarkerWithWaitList) \
  X(clEnqueueNDRangeKernel) \
  X(clEnqueueReadBuffer) \
  X(clEnqueueUnmapMemObject) \
  X(clEnqueueWriteBuffer) \
  X(clFinish) \
  X(clFlush) \
  X(clGetCommandQueueInfo) \
  X(clGetContextInfo) \
  X(clGetDeviceIDs) \
  X(clGetDeviceInfo) \
  X(clGetEventInfo) \
  X(clGetEventProfilingInfo) \
  X(clGetKernelArgInfo) \
  X(clGetKernelInfo) \
  X(clGetKernelWorkGroupInfo) \
  X(clGetMemObjectInfo) \
  X(clGetPlatformIDs) \
  X(clGetPlatformInfo) \
  X(clGetProgramBuildInfo) \
  X(clGetProgramInfo) \
  X(clReleaseCommandQueue) \
  X(clReleaseContext) \
  X(clReleaseEvent) \
  X(clReleaseKernel) \
  X(clReleaseMemObject) \
  X(clReleaseProgram) \
  X(clRetainProgram) \
  X(clSetEventCallback) \
  X(clSetKernelArg)

typedef struct {
#define DRIVER_FIELD(routine) __typeof__(routine) *routine; // NOLINT: a name, not an expression
  DRIVER_ROUTINES(DRIVER_FIELD)
#undef DRIVER_FIELD
} driver_t;

extern driver_t driver;

// Fills `driver`. False, with driver_problem() set, where there is no usable loader.
bool driver_open(void);
const char *driver_path(void);
const char *driver_problem(void);

#endif
