#include "discovery.h"

#include "../system/entries.h"
#include "../system/error.h"
#include "../system/os.h"
#include "../system/process.h"
#include "../system/scope.h"
#include "../system/status.h"
#include "handle.h"

#include <string.h>

static link_t platforms = {&platforms, &platforms};
static link_t devices = {&devices, &devices};

// Makes a handle that is never collected, and adds its resource to a list of the known ones.
static SEXP make_permanent(resource_t *resource, SEXP parent, link_t *known) {
  SEXP handle = PROTECT(handle_new_child(resource, parent));
  R_PreserveObject(handle);
  list_append(known, &resource->sibling);
  UNPROTECT(1);
  return handle;
}

SEXP platform_handle(cl_platform_id id) {
  for (link_t *link = platforms.next; link != &platforms; link = link->next) {
    const platform_t *platform = LIST_OWNER(link, platform_t, resource.sibling);
    if (platform->id == id) {
      return platform->resource.handle;
    }
  }
  platform_t *platform = resource_new(sizeof *platform, KIND_PLATFORM, NULL, NULL);
  platform->id = id;
  return make_permanent(&platform->resource, R_NilValue, &platforms);
}

SEXP device_handle(cl_device_id id) {
  for (link_t *link = devices.next; link != &devices; link = link->next) {
    const device_t *device = LIST_OWNER(link, device_t, resource.sibling);
    if (device->id == id) {
      return device->resource.handle;
    }
  }
  return R_NilValue;
}

// Gives the device's one handle, which is made at first use. `parent` is the handle of its
// platform, or of the device that it is part of.
static SEXP register_device(cl_device_id id, const platform_t *platform, SEXP parent) {
  SEXP known = device_handle(id);
  if (known != R_NilValue) {
    return known;
  }
  device_t *device = resource_new(sizeof *device, KIND_DEVICE, NULL, NULL);
  device->id = id;
  device->platform = platform;
  return make_permanent(&device->resource, parent, &devices);
}

// Gives an unprotected list of the handles of some devices.
static SEXP register_devices(const cl_device_id *ids, cl_uint count, const platform_t *platform,
                             SEXP parent) {
  SEXP handles = PROTECT(Rf_allocVector(VECSXP, count));
  for (cl_uint i = 0; i < count; i++) {
    SET_VECTOR_ELT(handles, i, register_device(ids[i], platform, parent));
  }
  UNPROTECT(1);
  return handles;
}

// Calls clGetPlatformIDs(), and keeps R's signal handlers. Any discovery call may be the one that
// starts a driver and replaces them.
static cl_int list_platforms(cl_uint capacity, cl_platform_id *ids, cl_uint *count) {
  os_save_signal_handlers();
  const cl_int status = driver.clGetPlatformIDs(capacity, ids, count);
  os_restore_signal_handlers();
  return status;
}

// Calls clGetDeviceIDs(), and keeps R's signal handlers.
static cl_int list_devices(cl_platform_id platform, cl_device_type type, cl_uint capacity,
                           cl_device_id *ids, cl_uint *count) {
  os_save_signal_handlers();
  const cl_int status = driver.clGetDeviceIDs(platform, type, capacity, ids, count);
  os_restore_signal_handlers();
  return status;
}

// Opens the loader, and gives a list of its `path` and of the `problem` with it, or NULL for none.
SEXP ffi_loader(void) {
  const char *names[] = {"path", "problem", ""};
  const bool opened = driver_open();
  SEXP loader = PROTECT(Rf_mkNamed(VECSXP, names));
  SET_VECTOR_ELT(loader, 0, Rf_mkString(driver_path()));
  SET_VECTOR_ELT(loader, 1, opened ? R_NilValue : Rf_mkString(driver_problem()));
  UNPROTECT(1);
  return loader;
}

// Lists the platforms. There are none without a loader.
SEXP ffi_platforms(void) {
  process_check();
  cl_uint count = 0;
  if (driver_open()) {
    process_claim();
    const cl_int status = list_platforms(0, NULL, &count);
    count = status == STATUS_NO_PLATFORM ? 0 : count;
    check_status(status == STATUS_NO_PLATFORM ? CL_SUCCESS : status, "clGetPlatformIDs");
  }
  cl_platform_id *ids = scope_allocate(count, sizeof(cl_platform_id));
  if (count > 0) {
    check_status(list_platforms(count, ids, NULL), "clGetPlatformIDs");
  }
  SEXP handles = PROTECT(Rf_allocVector(VECSXP, count));
  for (cl_uint i = 0; i < count; i++) {
    SET_VECTOR_ELT(handles, i, platform_handle(ids[i]));
  }
  UNPROTECT(1);
  return handles;
}

// Lists a platform's devices. `which` is "all", or one of the two types that "all" does not reveal.
// Drivers refuse those two in many ways, as Apple's does with CL_INVALID_VALUE, and then have none.
SEXP ffi_devices(SEXP platform_, SEXP which) {
  const platform_t *platform = handle_get(platform_, KIND_PLATFORM, "`x`");
  const char *name = CHAR(STRING_ELT(which, 0));
  cl_device_type type = CL_DEVICE_TYPE_ALL;
  if (strcmp(name, "all") != 0) {
    type = strcmp(name, "custom") == 0 ? CL_DEVICE_TYPE_CUSTOM : CL_DEVICE_TYPE_DEFAULT;
  }
  cl_uint count = 0;
  cl_int status = list_devices(platform->id, type, 0, NULL, &count);
  cl_device_id *ids = scope_allocate(status == CL_SUCCESS ? count : 0, sizeof(cl_device_id));
  if (status == CL_SUCCESS && count > 0) {
    status = list_devices(platform->id, type, count, ids, NULL);
  }
  if (status != CL_SUCCESS && (status == CL_DEVICE_NOT_FOUND || type != CL_DEVICE_TYPE_ALL)) {
    return Rf_allocVector(VECSXP, 0);
  }
  check_status(status, "clGetDeviceIDs");
  return register_devices(ids, count, platform, platform_);
}

// Splits a device, and lists the parts. `scheme` is a double vector of OpenCL's partition
// properties, without the final zero.
SEXP ffi_sub_devices(SEXP device_, SEXP scheme) {
  const device_t *device = handle_get(device_, KIND_DEVICE, "`device`");
  cl_device_partition_property *properties =
      scope_allocate((size_t)XLENGTH(scheme) + 1, sizeof *properties);
  for (R_xlen_t i = 0; i < XLENGTH(scheme); i++) {
    properties[i] = (cl_device_partition_property)REAL_ELT(scheme, i);
  }
  cl_uint count = 0;
  check_status(driver.clCreateSubDevices(device->id, properties, 0, NULL, &count),
               "clCreateSubDevices");
  cl_device_id *ids = scope_allocate(count, sizeof(cl_device_id));
  check_status(driver.clCreateSubDevices(device->id, properties, count, ids, NULL),
               "clCreateSubDevices");
  return register_devices(ids, count, device->platform, device_);
}
