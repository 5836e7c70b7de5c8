#include "query.h"

#include "../system/error.h"
#include "../system/scope.h"

const char *query_routine_name(const query_t *query) {
#define AS_ROUTINE_NAME(constant, name, routine) #routine,
  static const char *const names[] = {QUERY_ROUTINES(AS_ROUTINE_NAME)};
  return names[query->routine];
}

// Calls the clGet*Info routine of the query once.
static cl_int ask(const query_t *query, cl_uint parameter, size_t size, void *data, size_t *used) {
  void *id = query->id;
  switch (query->routine) {
  case QUERY_PLATFORM:
    return driver.clGetPlatformInfo(id, parameter, size, data, used);
  case QUERY_DEVICE:
    return driver.clGetDeviceInfo(id, parameter, size, data, used);
  case QUERY_CONTEXT:
    return driver.clGetContextInfo(id, parameter, size, data, used);
  case QUERY_QUEUE:
    return driver.clGetCommandQueueInfo(id, parameter, size, data, used);
  case QUERY_MEMORY:
    return driver.clGetMemObjectInfo(id, parameter, size, data, used);
  case QUERY_PROGRAM:
    return driver.clGetProgramInfo(id, parameter, size, data, used);
  case QUERY_BUILD:
    return driver.clGetProgramBuildInfo(id, query->device, parameter, size, data, used);
  case QUERY_KERNEL:
    return driver.clGetKernelInfo(id, parameter, size, data, used);
  case QUERY_WORK_GROUP:
    return driver.clGetKernelWorkGroupInfo(id, query->device, parameter, size, data, used);
  case QUERY_ARGUMENT:
    return driver.clGetKernelArgInfo(id, query->index, parameter, size, data, used);
  case QUERY_EVENT:
    return driver.clGetEventInfo(id, parameter, size, data, used);
  case QUERY_PROFILING:
    return driver.clGetEventProfilingInfo(id, parameter, size, data, used);
  case QUERY_IMAGE:
    return driver.clGetImageInfo(id, parameter, size, data, used);
  case QUERY_SAMPLER:
    return driver.clGetSamplerInfo(id, parameter, size, data, used);
  }
  return CL_INVALID_VALUE;
}

answer_t query_try(const query_t *query, cl_uint parameter) {
  size_t size = 0;
  cl_int status = ask(query, parameter, 0, NULL, &size);
  size = status == CL_SUCCESS ? size : 0;
  void *data = scope_allocate(size + sizeof(uint64_t), 1);
  if (size > 0) {
    status = ask(query, parameter, size, data, NULL);
  }
  return (answer_t){status, size, data};
}

uint64_t query_number_or(const query_t *query, cl_uint parameter, uint64_t otherwise) {
  const answer_t answer = query_try(query, parameter);
  return answer.status == CL_SUCCESS && answer.size > 0 ? answer_number(&answer) : otherwise;
}

const char *query_text_or_empty(const query_t *query, cl_uint parameter) {
  const answer_t answer = query_try(query, parameter);
  return answer.status == CL_SUCCESS ? answer.data : "";
}

answer_t query_bytes(const query_t *query, cl_uint parameter) {
  const answer_t answer = query_try(query, parameter);
  check_status(answer.status, query_routine_name(query));
  return answer;
}

const char *query_text(const query_t *query, cl_uint parameter) {
  return query_bytes(query, parameter).data;
}

uint64_t query_number(const query_t *query, cl_uint parameter) {
  const answer_t answer = query_bytes(query, parameter);
  return answer_number(&answer);
}

uint64_t answer_number(const answer_t *answer) {
  return answer->size == sizeof(uint32_t) ? *(const uint32_t *)answer->data
                                          : *(const uint64_t *)answer->data;
}
