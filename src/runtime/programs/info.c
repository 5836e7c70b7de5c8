// One query of any handle, as an R value. Which queries there are, and what their numbers mean,
// is in inst/tables.
#include "../memory/buffer.h"
#include "../objects/discovery.h"
#include "../objects/handle.h"
#include "../objects/query.h"
#include "../system/argument.h"
#include "../system/entries.h"
#include "../system/error.h"
#include "../system/scope.h"
#include "../system/status.h"
#include "event.h"
#include "sampler.h"

#include <string.h>

typedef enum {
  AS_TEXT,
  AS_NUMBER,
  AS_SIGNED,
  AS_SIZES,
  AS_BYTES,
  AS_BINARIES,
  AS_PLATFORM,
  AS_DEVICES,
  AS_OWNER
} reading_t;

static const char *const readings[] = {
    [AS_TEXT] = "text",         [AS_NUMBER] = "number",
    [AS_SIGNED] = "signed",     [AS_SIZES] = "sizes",
    [AS_BYTES] = "bytes",       [AS_BINARIES] = "binaries",
    [AS_PLATFORM] = "platform", [AS_DEVICES] = "devices",
    [AS_OWNER] = "owner",       NULL,
};

#define AS_TABLE_NAME(constant, name, routine) name,
static const char *const routines[] = {QUERY_ROUTINES(AS_TABLE_NAME) NULL};

// Gives the driver's object behind a resource, or NULL for an event that has none of its own.
static void *driver_id(const resource_t *resource) {
  switch (resource->kind) {
  case KIND_PLATFORM:
    return ((const platform_t *)resource)->id;
  case KIND_DEVICE:
    return ((const device_t *)resource)->id;
  case KIND_CONTEXT:
    return ((const context_t *)resource)->id;
  case KIND_QUEUE:
    return ((const queue_t *)resource)->id;
  case KIND_BUFFER:
  case KIND_IMAGE:
    return ((const buffer_t *)resource)->id;
  case KIND_SAMPLER:
    return ((const sampler_t *)resource)->id;
  case KIND_PROGRAM:
    return ((const program_t *)resource)->id;
  case KIND_KERNEL:
    return ((const kernel_t *)resource)->id;
  default: {
    const command_t *command = ((const event_t *)resource)->command;
    return command && command->has_own_event ? command->event : NULL;
  }
  }
}

// Tells whether the driver refused the query, and did not just run short of something. The object
// is known to be good, but Intel's CPU runtime calls a library an invalid program for one query.
static bool means_lacking(cl_int status) {
  return (status <= CL_INVALID_VALUE && status > STATUS_GPU_HANG) ||
         status == CL_PROFILING_INFO_NOT_AVAILABLE;
}

// Reads an answer of `size_t` values as a double vector.
static SEXP as_sizes(const answer_t *answer) {
  SEXP sizes = Rf_allocVector(REALSXP, (R_xlen_t)(answer->size / sizeof(size_t)));
  for (R_xlen_t i = 0; i < XLENGTH(sizes); i++) {
    REAL(sizes)[i] = (double)((const size_t *)answer->data)[i];
  }
  return sizes;
}

// Copies an answer into a raw vector.
static SEXP as_bytes(const answer_t *answer) {
  SEXP bytes = Rf_allocVector(RAWSXP, (R_xlen_t)answer->size);
  if (answer->size > 0) {
    memcpy(RAW(bytes), answer->data, answer->size);
  }
  return bytes;
}

// Reads an answer of device ids as a list of handles.
static SEXP as_devices(const answer_t *answer) {
  SEXP devices = PROTECT(Rf_allocVector(VECSXP, (R_xlen_t)(answer->size / sizeof(cl_device_id))));
  for (R_xlen_t i = 0; i < XLENGTH(devices); i++) {
    SET_VECTOR_ELT(devices, i, device_handle(((const cl_device_id *)answer->data)[i]));
  }
  UNPROTECT(1);
  return devices;
}

// Gives a program's binaries as a list of raw vectors. Unlike other queries, this one writes
// through pointers that the caller provides.
static SEXP binaries_of(const query_t *query) {
  const answer_t sizes = query_bytes(query, CL_PROGRAM_BINARY_SIZES);
  const size_t count = sizes.size / sizeof(size_t);
  unsigned char **targets = scope_allocate(count, sizeof(unsigned char *));
  SEXP binaries = PROTECT(Rf_allocVector(VECSXP, (R_xlen_t)count));
  for (size_t i = 0; i < count; i++) {
    const size_t size = ((const size_t *)sizes.data)[i];
    SEXP binary = SET_VECTOR_ELT(binaries, (R_xlen_t)i, Rf_allocVector(RAWSXP, (R_xlen_t)size));
    targets[i] = size > 0 ? RAW(binary) : NULL;
  }
  check_status(driver.clGetProgramInfo(query->id, CL_PROGRAM_BINARIES,
                                       count * sizeof(unsigned char *), targets, NULL),
               "clGetProgramInfo");
  UNPROTECT(1);
  return binaries;
}

// Turns an answer into an unprotected R value, in the way that `reading` names.
static SEXP read_answer(const answer_t *answer, reading_t reading) {
  switch (reading) {
  case AS_TEXT:
    return Rf_ScalarString(Rf_mkCharCE(answer->data, CE_UTF8));
  case AS_NUMBER:
    return Rf_ScalarReal((double)answer_number(answer));
  case AS_SIGNED:
    return Rf_ScalarReal(*(const cl_int *)answer->data);
  case AS_SIZES:
    return as_sizes(answer);
  case AS_PLATFORM:
    return platform_handle(*(const cl_platform_id *)answer->data);
  case AS_DEVICES:
    return as_devices(answer);
  case AS_OWNER:
    return Rf_ScalarLogical(answer_number(answer) != 0);
  default:
    return as_bytes(answer);
  }
}

// Asks one query of a handle, or gives NULL if the object lacks it. `position` picks the device or
// the argument, from 1.
SEXP ffi_query(SEXP x, SEXP routine, SEXP code, SEXP reading_, SEXP position) {
  const resource_t *resource = handle_get_any(x, "`x`");
  const reading_t reading = (reading_t)as_choice(reading_, "`reading`", readings);
  query_t query = {.routine = (query_routine_t)as_choice(routine, "`routine`", routines),
                   .id = driver_id(resource),
                   .index = (cl_uint)Rf_asInteger(position) - 1};
  if (query.routine == QUERY_BUILD || query.routine == QUERY_WORK_GROUP) {
    query.device = resource->context->device_states[query.index].device->id;
  }
  if (!query.id) {
    return R_NilValue;
  }
  if (reading == AS_BINARIES) {
    return binaries_of(&query);
  }
  const answer_t answer = query_try(&query, (cl_uint)Rf_asInteger(code));
  if (means_lacking(answer.status)) {
    return R_NilValue;
  }
  check_status(answer.status, query_routine_name(&query));
  return read_answer(&answer, reading);
}
