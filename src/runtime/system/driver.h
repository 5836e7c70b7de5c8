// The ICD loader, opened at first use and called through one table. Nothing here calls R.
#ifndef ROPENCL_DRIVER_H
#define ROPENCL_DRIVER_H

#define CL_TARGET_OPENCL_VERSION 120
#define CL_SILENCE_DEPRECATION

#if defined(ROPENCL_OWN_DECLARATIONS)
#include "opencl.h"
#elif defined(ROPENCL_FRAMEWORK)
#include <OpenCL/cl.h>
#else
#include <CL/cl.h>
#endif

#include <stdbool.h>

// The routines that a loader must have.
#define DRIVER_ROUTINES(X) \
  X(clBuildProgram) \
  X(clCompileProgram) \
  X(clCreateBuffer) \
  X(clCreateCommandQueue) \
  X(clCreateContext) \
  X(clCreateImage) \
  X(clCreateKernel) \
  X(clCreateProgramWithBinary) \
  X(clCreateProgramWithSource) \
  X(clCreateSampler) \
  X(clCreateSubBuffer) \
  X(clCreateSubDevices) \
  X(clCreateUserEvent) \
  X(clEnqueueBarrierWithWaitList) \
  X(clEnqueueCopyBuffer) \
  X(clEnqueueCopyBufferRect) \
  X(clEnqueueCopyBufferToImage) \
  X(clEnqueueCopyImage) \
  X(clEnqueueCopyImageToBuffer) \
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
  X(clGetImageInfo) \
  X(clGetKernelArgInfo) \
  X(clGetKernelInfo) \
  X(clGetKernelWorkGroupInfo) \
  X(clGetMemObjectInfo) \
  X(clGetPlatformIDs) \
  X(clGetPlatformInfo) \
  X(clGetProgramBuildInfo) \
  X(clGetProgramInfo) \
  X(clGetSamplerInfo) \
  X(clGetSupportedImageFormats) \
  X(clLinkProgram) \
  X(clReleaseCommandQueue) \
  X(clReleaseContext) \
  X(clReleaseEvent) \
  X(clReleaseKernel) \
  X(clReleaseMemObject) \
  X(clReleaseProgram) \
  X(clReleaseSampler) \
  X(clRetainEvent) \
  X(clRetainProgram) \
  X(clSetEventCallback) \
  X(clSetKernelArg) \
  X(clSetUserEventStatus) \
  X(clWaitForEvents)

// A pointer to each routine, under its own name.
typedef struct {
#define DRIVER_FIELD(routine) __typeof__(routine) *routine; // NOLINT: a name, not an expression
  DRIVER_ROUTINES(DRIVER_FIELD)
#undef DRIVER_FIELD
  // From OpenCL 2.1, and NULL with an older loader.
  cl_program(CL_API_CALL *clCreateProgramWithIL)(cl_context, const void *, size_t, cl_int *);
} driver_t;

// The loader's routines, which may be called once driver_open() has succeeded.
extern driver_t driver;

// Opens the loader and fills `driver`, once. Gives false where there is no usable loader.
bool driver_open(void);

// Gives the loader that driver_open() last tried, for messages.
const char *driver_path(void);

// Gives the reason why driver_open() failed, or NULL once it has succeeded.
const char *driver_problem(void);

#endif
