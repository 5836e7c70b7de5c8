// The part of OpenCL 1.2 that the package calls, for systems that have no OpenCL headers.
// tools/check-declarations compares each entry with Khronos' headers.
#ifndef ROPENCL_OPENCL_H
#define ROPENCL_OPENCL_H

#include <stddef.h>
#include <stdint.h>

#ifdef _WIN32
#define CL_API_CALL __stdcall
#define CL_CALLBACK __stdcall
#else
#define CL_API_CALL
#define CL_CALLBACK
#endif

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the standard's own tags
typedef struct _cl_command_queue *cl_command_queue;
typedef struct _cl_context *cl_context;
typedef struct _cl_device_id *cl_device_id;
typedef struct _cl_event *cl_event;
typedef struct _cl_kernel *cl_kernel;
typedef struct _cl_mem *cl_mem;
typedef struct _cl_platform_id *cl_platform_id;
typedef struct _cl_program *cl_program;
typedef struct _cl_sampler *cl_sampler;
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

typedef int32_t cl_int;
typedef uint32_t cl_addressing_mode, cl_bool, cl_channel_order, cl_channel_type, cl_filter_mode,
    cl_mem_object_type, cl_uint;
typedef uint64_t cl_command_queue_properties, cl_device_type, cl_map_flags, cl_mem_flags;
typedef intptr_t cl_context_properties, cl_device_partition_property;

typedef struct {
  size_t origin;
  size_t size;
} cl_buffer_region;

typedef struct {
  cl_channel_order image_channel_order;
  cl_channel_type image_channel_data_type;
} cl_image_format;

typedef struct {
  cl_mem_object_type image_type;
  size_t image_width;
  size_t image_height;
  size_t image_depth;
  size_t image_array_size;
  size_t image_row_pitch;
  size_t image_slice_pitch;
  cl_uint num_mip_levels;
  cl_uint num_samples;
  cl_mem buffer;
} cl_image_desc;

// Statuses.
#define CL_SUCCESS 0
#define CL_DEVICE_NOT_FOUND (-1)
#define CL_DEVICE_NOT_AVAILABLE (-2)
#define CL_COMPILER_NOT_AVAILABLE (-3)
#define CL_MEM_OBJECT_ALLOCATION_FAILURE (-4)
#define CL_OUT_OF_RESOURCES (-5)
#define CL_OUT_OF_HOST_MEMORY (-6)
#define CL_PROFILING_INFO_NOT_AVAILABLE (-7)
#define CL_BUILD_PROGRAM_FAILURE (-11)
#define CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST (-14)
#define CL_COMPILE_PROGRAM_FAILURE (-15)
#define CL_LINK_PROGRAM_FAILURE (-17)
#define CL_KERNEL_ARG_INFO_NOT_AVAILABLE (-19)
#define CL_INVALID_VALUE (-30)
#define CL_INVALID_COMMAND_QUEUE (-36)
#define CL_INVALID_BUILD_OPTIONS (-43)
#define CL_INVALID_WORK_GROUP_SIZE (-54)
#define CL_INVALID_GLOBAL_OFFSET (-56)
#define CL_INVALID_GLOBAL_WORK_SIZE (-63)
#define CL_INVALID_COMPILER_OPTIONS (-66)
#define CL_INVALID_LINKER_OPTIONS (-67)

// Queries, and the members of enumerations.
#define CL_PLATFORM_NAME 0x0902
#define CL_DEVICE_TYPE 0x1000
#define CL_DEVICE_VENDOR_ID 0x1001
#define CL_DEVICE_MAX_COMPUTE_UNITS 0x1002
#define CL_DEVICE_MAX_WORK_GROUP_SIZE 0x1004
#define CL_DEVICE_MAX_WORK_ITEM_SIZES 0x1005
#define CL_DEVICE_ADDRESS_BITS 0x100D
#define CL_DEVICE_MAX_MEM_ALLOC_SIZE 0x1010
#define CL_DEVICE_MEM_BASE_ADDR_ALIGN 0x1019
#define CL_DEVICE_GLOBAL_MEM_SIZE 0x101F
#define CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE 0x1020
#define CL_DEVICE_LOCAL_MEM_SIZE 0x1023
#define CL_DEVICE_QUEUE_PROPERTIES 0x102A
#define CL_DEVICE_NAME 0x102B
#define CL_DEVICE_VENDOR 0x102C
#define CL_DEVICE_EXTENSIONS 0x1030
#define CL_DEVICE_HOST_UNIFIED_MEMORY 0x1035
#define CL_CONTEXT_PLATFORM 0x1084
#define CL_SIGNED_INT8 0x10D7
#define CL_SIGNED_INT32 0x10D9
#define CL_UNSIGNED_INT8 0x10DA
#define CL_UNSIGNED_INT32 0x10DC
#define CL_MEM_OBJECT_IMAGE2D 0x10F1
#define CL_MEM_OBJECT_IMAGE3D 0x10F2
#define CL_MEM_OBJECT_IMAGE2D_ARRAY 0x10F3
#define CL_MEM_OBJECT_IMAGE1D 0x10F4
#define CL_MEM_OBJECT_IMAGE1D_ARRAY 0x10F5
#define CL_PROGRAM_BINARY_SIZES 0x1165
#define CL_PROGRAM_BINARIES 0x1166
#define CL_KERNEL_NUM_ARGS 0x1191
#define CL_KERNEL_WORK_GROUP_SIZE 0x11B0
#define CL_KERNEL_COMPILE_WORK_GROUP_SIZE 0x11B1
#define CL_KERNEL_LOCAL_MEM_SIZE 0x11B2
#define CL_EVENT_COMMAND_QUEUE 0x11D0
#define CL_EVENT_COMMAND_EXECUTION_STATUS 0x11D3
#define CL_BUFFER_CREATE_TYPE_REGION 0x1220
#define CL_PROFILING_COMMAND_QUEUED 0x1280
#define CL_PROFILING_COMMAND_SUBMIT 0x1281
#define CL_PROFILING_COMMAND_START 0x1282
#define CL_PROFILING_COMMAND_END 0x1283

// Bits, and the stages of a command.
#define CL_COMPLETE 0
#define CL_DEVICE_TYPE_ALL 0xFFFFFFFF
#define CL_DEVICE_TYPE_CPU 2
#define CL_DEVICE_TYPE_CUSTOM 16
#define CL_DEVICE_TYPE_DEFAULT 1
#define CL_FALSE 0
#define CL_MAP_READ 1
#define CL_MAP_WRITE 2
#define CL_MEM_ALLOC_HOST_PTR 16
#define CL_MEM_READ_ONLY 4
#define CL_MEM_READ_WRITE 1
#define CL_MEM_WRITE_ONLY 2
#define CL_QUEUED 3
#define CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE 1
#define CL_QUEUE_PROFILING_ENABLE 2
#define CL_SUBMITTED 2

// These take a query's code, the room for its answer, where that goes, and where its size goes.
cl_int CL_API_CALL clGetCommandQueueInfo(cl_command_queue, cl_uint, size_t, void *, size_t *);
cl_int CL_API_CALL clGetContextInfo(cl_context, cl_uint, size_t, void *, size_t *);
cl_int CL_API_CALL clGetDeviceInfo(cl_device_id, cl_uint, size_t, void *, size_t *);
cl_int CL_API_CALL clGetEventInfo(cl_event, cl_uint, size_t, void *, size_t *);
cl_int CL_API_CALL clGetEventProfilingInfo(cl_event, cl_uint, size_t, void *, size_t *);
cl_int CL_API_CALL clGetImageInfo(cl_mem, cl_uint, size_t, void *, size_t *);
cl_int CL_API_CALL clGetKernelArgInfo(cl_kernel, cl_uint, cl_uint, size_t, void *, size_t *);
cl_int CL_API_CALL clGetKernelInfo(cl_kernel, cl_uint, size_t, void *, size_t *);
cl_int CL_API_CALL clGetKernelWorkGroupInfo(cl_kernel, cl_device_id, cl_uint, size_t, void *,
                                            size_t *);
cl_int CL_API_CALL clGetMemObjectInfo(cl_mem, cl_uint, size_t, void *, size_t *);
cl_int CL_API_CALL clGetPlatformInfo(cl_platform_id, cl_uint, size_t, void *, size_t *);
cl_int CL_API_CALL clGetProgramBuildInfo(cl_program, cl_device_id, cl_uint, size_t, void *,
                                         size_t *);
cl_int CL_API_CALL clGetProgramInfo(cl_program, cl_uint, size_t, void *, size_t *);
cl_int CL_API_CALL clGetSamplerInfo(cl_sampler, cl_uint, size_t, void *, size_t *);

// These end with the room for a list, where that goes, and where its length goes.
cl_int CL_API_CALL clCreateSubDevices(cl_device_id, const cl_device_partition_property *, cl_uint,
                                      cl_device_id *, cl_uint *);
cl_int CL_API_CALL clGetDeviceIDs(cl_platform_id, cl_device_type, cl_uint, cl_device_id *,
                                  cl_uint *);
cl_int CL_API_CALL clGetPlatformIDs(cl_uint, cl_platform_id *, cl_uint *);
cl_int CL_API_CALL clGetSupportedImageFormats(cl_context, cl_mem_flags, cl_mem_object_type, cl_uint,
                                              cl_image_format *, cl_uint *);

// These make an object, and end with where the status goes.
cl_mem CL_API_CALL clCreateBuffer(cl_context, cl_mem_flags, size_t, void *, cl_int *);
cl_command_queue CL_API_CALL clCreateCommandQueue(cl_context, cl_device_id,
                                                  cl_command_queue_properties, cl_int *);
cl_context CL_API_CALL clCreateContext(const cl_context_properties *, cl_uint, const cl_device_id *,
                                       void(CL_CALLBACK *)(const char *, const void *, size_t,
                                                           void *),
                                       void *, cl_int *);
cl_mem CL_API_CALL clCreateImage(cl_context, cl_mem_flags, const cl_image_format *,
                                 const cl_image_desc *, void *, cl_int *);
cl_kernel CL_API_CALL clCreateKernel(cl_program, const char *, cl_int *);
cl_program CL_API_CALL clCreateProgramWithBinary(cl_context, cl_uint, const cl_device_id *,
                                                 const size_t *, const unsigned char **, cl_int *,
                                                 cl_int *);
cl_program CL_API_CALL clCreateProgramWithSource(cl_context, cl_uint, const char **, const size_t *,
                                                 cl_int *);
cl_sampler CL_API_CALL clCreateSampler(cl_context, cl_bool, cl_addressing_mode, cl_filter_mode,
                                       cl_int *);
cl_mem CL_API_CALL clCreateSubBuffer(cl_mem, cl_mem_flags, cl_uint, const void *, cl_int *);
cl_event CL_API_CALL clCreateUserEvent(cl_context, cl_int *);
cl_program CL_API_CALL clLinkProgram(cl_context, cl_uint, const cl_device_id *, const char *,
                                     cl_uint, const cl_program *,
                                     void(CL_CALLBACK *)(cl_program, void *), void *, cl_int *);

// These queue a command. They take the number of events to wait for, those, and where the command's
// own event goes.
cl_int CL_API_CALL clEnqueueBarrierWithWaitList(cl_command_queue, cl_uint, const cl_event *,
                                                cl_event *);
cl_int CL_API_CALL clEnqueueCopyBuffer(cl_command_queue, cl_mem, cl_mem, size_t, size_t, size_t,
                                       cl_uint, const cl_event *, cl_event *);
cl_int CL_API_CALL clEnqueueCopyBufferRect(cl_command_queue, cl_mem, cl_mem, const size_t *,
                                           const size_t *, const size_t *, size_t, size_t, size_t,
                                           size_t, cl_uint, const cl_event *, cl_event *);
cl_int CL_API_CALL clEnqueueCopyBufferToImage(cl_command_queue, cl_mem, cl_mem, size_t,
                                              const size_t *, const size_t *, cl_uint,
                                              const cl_event *, cl_event *);
cl_int CL_API_CALL clEnqueueCopyImage(cl_command_queue, cl_mem, cl_mem, const size_t *,
                                      const size_t *, const size_t *, cl_uint, const cl_event *,
                                      cl_event *);
cl_int CL_API_CALL clEnqueueCopyImageToBuffer(cl_command_queue, cl_mem, cl_mem, const size_t *,
                                              const size_t *, size_t, cl_uint, const cl_event *,
                                              cl_event *);
cl_int CL_API_CALL clEnqueueFillBuffer(cl_command_queue, cl_mem, const void *, size_t, size_t,
                                       size_t, cl_uint, const cl_event *, cl_event *);
void *CL_API_CALL clEnqueueMapBuffer(cl_command_queue, cl_mem, cl_bool, cl_map_flags, size_t,
                                     size_t, cl_uint, const cl_event *, cl_event *, cl_int *);
cl_int CL_API_CALL clEnqueueMarkerWithWaitList(cl_command_queue, cl_uint, const cl_event *,
                                               cl_event *);
cl_int CL_API_CALL clEnqueueNDRangeKernel(cl_command_queue, cl_kernel, cl_uint, const size_t *,
                                          const size_t *, const size_t *, cl_uint, const cl_event *,
                                          cl_event *);
cl_int CL_API_CALL clEnqueueReadBuffer(cl_command_queue, cl_mem, cl_bool, size_t, size_t, void *,
                                       cl_uint, const cl_event *, cl_event *);
cl_int CL_API_CALL clEnqueueUnmapMemObject(cl_command_queue, cl_mem, void *, cl_uint,
                                           const cl_event *, cl_event *);
cl_int CL_API_CALL clEnqueueWriteBuffer(cl_command_queue, cl_mem, cl_bool, size_t, size_t,
                                        const void *, cl_uint, const cl_event *, cl_event *);

cl_int CL_API_CALL clBuildProgram(cl_program, cl_uint, const cl_device_id *, const char *,
                                  void(CL_CALLBACK *)(cl_program, void *), void *);
cl_int CL_API_CALL clCompileProgram(cl_program, cl_uint, const cl_device_id *, const char *,
                                    cl_uint, const cl_program *, const char **,
                                    void(CL_CALLBACK *)(cl_program, void *), void *);
cl_int CL_API_CALL clFinish(cl_command_queue);
cl_int CL_API_CALL clFlush(cl_command_queue);
cl_int CL_API_CALL clSetEventCallback(cl_event, cl_int,
                                      void(CL_CALLBACK *)(cl_event, cl_int, void *), void *);
cl_int CL_API_CALL clSetKernelArg(cl_kernel, cl_uint, size_t, const void *);
cl_int CL_API_CALL clSetUserEventStatus(cl_event, cl_int);
cl_int CL_API_CALL clWaitForEvents(cl_uint, const cl_event *);

cl_int CL_API_CALL clReleaseCommandQueue(cl_command_queue);
cl_int CL_API_CALL clReleaseContext(cl_context);
cl_int CL_API_CALL clReleaseEvent(cl_event);
cl_int CL_API_CALL clReleaseKernel(cl_kernel);
cl_int CL_API_CALL clReleaseMemObject(cl_mem);
cl_int CL_API_CALL clReleaseProgram(cl_program);
cl_int CL_API_CALL clReleaseSampler(cl_sampler);
cl_int CL_API_CALL clRetainEvent(cl_event);
cl_int CL_API_CALL clRetainProgram(cl_program);

#endif
