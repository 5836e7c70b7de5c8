// The clGet*Info family behind one call. Answers are sized by the driver and freed by the scope.
#ifndef ROPENCL_QUERY_H
#define ROPENCL_QUERY_H

#include "../system/driver.h"

#include <stdint.h>

// The routines, each with the name that it has in inst/tables/queries.tsv.
#define QUERY_ROUTINES(X) \
  X(QUERY_PLATFORM, "platform", clGetPlatformInfo) \
  X(QUERY_DEVICE, "device", clGetDeviceInfo) \
  X(QUERY_CONTEXT, "context", clGetContextInfo) \
  X(QUERY_QUEUE, "queue", clGetCommandQueueInfo) \
  X(QUERY_MEMORY, "memory", clGetMemObjectInfo) \
  X(QUERY_PROGRAM, "program", clGetProgramInfo) \
  X(QUERY_BUILD, "build", clGetProgramBuildInfo) \
  X(QUERY_KERNEL, "kernel", clGetKernelInfo) \
  X(QUERY_WORK_GROUP, "work_group", clGetKernelWorkGroupInfo) \
  X(QUERY_ARGUMENT, "argument", clGetKernelArgInfo) \
  X(QUERY_EVENT, "event", clGetEventInfo) \
  X(QUERY_PROFILING, "profiling", clGetEventProfilingInfo) \
  X(QUERY_IMAGE, "image", clGetImageInfo) \
  X(QUERY_SAMPLER, "sampler", clGetSamplerInfo)

#define AS_QUERY_CONSTANT(constant, name, routine) constant,
typedef enum { QUERY_ROUTINES(AS_QUERY_CONSTANT) } query_routine_t;

// What is asked about: a routine, and the driver's object that it takes.
typedef struct {
  query_routine_t routine;
  void *id;
  // For QUERY_BUILD and QUERY_WORK_GROUP.
  cl_device_id device;
  // For QUERY_ARGUMENT.
  cl_uint index;
} query_t;

// The driver's status and bytes for one query.
typedef struct {
  cl_int status;
  size_t size;
  // Followed by zero bytes, so that text always ends and a short answer reads as 0.
  void *data;
} answer_t;

// Gives the name of the OpenCL routine that answers the query, for errors.
const char *query_routine_name(const query_t *query);

// Asks a query, and gives the driver's status in the answer in place of an error.
answer_t query_try(const query_t *query, cl_uint parameter);

// Asks an optional query for a number, and gives `otherwise` if the driver fails in any way.
uint64_t query_number_or(const query_t *query, cl_uint parameter, uint64_t otherwise);

// Asks an optional query for text, and gives "" if the driver fails in any way.
const char *query_text_or_empty(const query_t *query, cl_uint parameter);

// Asks a query, and raises an error if the driver fails.
answer_t query_bytes(const query_t *query, cl_uint parameter);

// Does as query_bytes(), for text.
const char *query_text(const query_t *query, cl_uint parameter);

// Does as query_bytes(), for a number.
uint64_t query_number(const query_t *query, cl_uint parameter);

// Reads an answer of 32 or 64 bits as a number.
uint64_t answer_number(const answer_t *answer);

#endif
