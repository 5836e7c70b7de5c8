// Makes and destroys contexts, with their memory and their queues.
#include "../commands/pending.h"
#include "../commands/queues.h"
#include "../objects/handle.h"
#include "../system/argument.h"
#include "../system/entries.h"
#include "../system/error.h"
#include "../system/os.h"
#include "../system/scope.h"
#include "allocator.h"
#include "pinned.h"

#include <stdlib.h>

// Frees a context with its memory and its queues. No command is pending by then.
static void context_destroy(void *self) {
  context_t *context = self;
  list_remove(&context->among_contexts);
  commands_forget_failures(context);
  allocator_destroy(context);
  for (size_t i = 0; i < context->n_devices; i++) {
    pinned_free_spares(&context->device_states[i]);
    object_release(context->device_states[i].staging);
    object_release(context->device_states[i].transfer_queue);
  }
  object_release(context->queue);
  context_release_retired(context);
  if (context->id) {
    driver.clReleaseContext(context->id);
  }
  free(context->device_states);
}

// Makes a context with its allocator, but with no queue or handle yet. It belongs to the scope.
static context_t *context_new(SEXP devices) {
  context_t *context = resource_new(sizeof *context, KIND_CONTEXT, NULL, context_destroy);
  list_init(&context->children);
  list_init(&context->pending);
  list_init(&context->failed);
  list_append(&all_contexts, &context->among_contexts);
  const size_t count = (size_t)XLENGTH(devices);
  context->device_states = allocate(count, sizeof *context->device_states);
  context->n_devices = count;
  context->fp64 = true;
  context->fast_fp64 = true;
  context->shares_host_memory = true;
  context->created = os_clock();

  cl_device_id *ids = scope_allocate(count, sizeof(cl_device_id));
  for (size_t i = 0; i < count; i++) {
    device_t *device = handle_get(VECTOR_ELT(devices, (R_xlen_t)i), KIND_DEVICE, "`devices`");
    device->traits = traits_of(device->id, device->platform->id);
    context->device_states[i].device = device;
    context->fp64 &= device->traits.fp64;
    context->fast_fp64 &= device->traits.fast_fp64;
    context->shares_host_memory &= device->traits.shares_host_memory;
    ids[i] = device->id;
    if (device->platform != context->device_states[0].device->platform) {
      fail("argument", "`devices` must all belong to one platform. Make a context for each.");
    }
  }

  const cl_context_properties properties[] = {
      CL_CONTEXT_PLATFORM, (cl_context_properties)context->device_states[0].device->platform->id,
      0};
  cl_int status = CL_SUCCESS;
  os_save_signal_handlers();
  context->id = driver.clCreateContext(properties, (cl_uint)count, ids, NULL, NULL, &status);
  os_restore_signal_handlers();
  check_status(status, "clCreateContext");
  allocator_init(context);
  return context;
}

// Makes a context with its default queue, and gives its handle. `devices` is a list of at least one
// device, without repeats.
SEXP ffi_context_new(SEXP devices, SEXP profiling) {
  const bool timed = as_flag(profiling, "`profiling`");
  contexts_poll();
  context_t *context = context_new(devices);
  context->queue = object_retain(
      queue_new(context, &context->device_states[0], timed ? CL_QUEUE_PROFILING_ENABLE : 0));

  const char *names[] = {[CONTEXT_DEVICES] = "devices", [CONTEXT_STORE] = "store", ""};
  SEXP fields = PROTECT(Rf_mkNamed(VECSXP, names));
  SET_VECTOR_ELT(fields, CONTEXT_DEVICES, devices);
  SEXP store = SET_VECTOR_ELT(fields, CONTEXT_STORE, R_NewEnv(R_EmptyEnv, FALSE, 0));
  SEXP handle = PROTECT(handle_new(context, fields));
  SEXP queue = PROTECT(handle_new_child(context->queue, handle));
  Rf_defineVar(Rf_install("queue"), queue, store);
  UNPROTECT(3);
  return handle;
}
