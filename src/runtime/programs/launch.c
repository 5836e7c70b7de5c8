// Launches users' kernels, with every argument checked.
#include "../commands/queues.h"
#include "../commands/submit.h"
#include "../objects/handle.h"
#include "../system/entries.h"
#include "../system/error.h"
#include "../system/scope.h"
#include "event.h"
#include "range.h"

#include <inttypes.h>

// The arguments that every kernel's function has after the kernel's own.
enum { GLOBAL, LOCAL, OFFSET, QUEUE, AFTER, N_CONTROLS };

// Up to this many stay on the stack: a CPU driver's threads contend for malloc().
enum { FEW_PARAMETERS = 16 };

typedef struct {
  kernel_t *kernel;
  queue_t *queue;
  binding_t *bindings;
  range_t range;
} launch_t;

// Gives the kernel's limits on the device of the launch's queue.
static const kernel_limits_t *limits_of(const launch_t *launch) {
  return &launch->kernel->limits[launch->queue->device_state -
                                 launch->queue->resource.context->device_states];
}

// Sets the arguments, and queues the kernel. Kernels do not retain their arguments, so all are set
// anew for each launch.
static cl_int enqueue_kernel(enqueue_t *call, void *data) {
  const launch_t *launch = data;
  const range_t *range = &launch->range;
  call->routine = "clSetKernelArg";
  for (size_t i = 0; i < launch->kernel->n_parameters; i++) {
    const cl_int status = binding_set(&launch->bindings[i], launch->kernel->id, (cl_uint)i);
    if (status != CL_SUCCESS) {
      return status;
    }
  }
  return ENQUEUE(call, clEnqueueNDRangeKernel, launch->kernel->id, range->rank,
                 range->has_offset ? range->offset : NULL, range->global,
                 range->has_local ? range->local : NULL);
}

// Raises an argument error if the driver refused the launch for its sizes. NVIDIA's driver reports
// a limit of 256 for kernels that run with 1024, so the kernel's limit is not checked beforehand.
static void explain_refusal(cl_int status, const char *routine, void *data) {
  const launch_t *launch = data;
  const uint64_t items = range_group_items(&launch->range);
  const uint64_t limit = limits_of(launch)->max_group_items;
  if ((status == CL_INVALID_WORK_GROUP_SIZE || status == CL_OUT_OF_RESOURCES) && items > limit) {
    fail_status("argument", status, routine,
                format_text("`.local` makes %" PRIu64 " work-items, but kernel `%s` is sure of "
                            "only %" PRIu64 " on this device.",
                            items, launch->kernel->name, limit));
  }
  if (status == CL_INVALID_GLOBAL_WORK_SIZE || status == CL_INVALID_GLOBAL_OFFSET) {
    fail_status("argument", status, routine,
                "`.global` or `.offset` is too large for this device.");
  }
}

// Raises an error if a work-group needs more local memory than the device has. PoCL would abort.
static void check_local_memory(const launch_t *launch) {
  const uint64_t limit = queue_traits(launch->queue)->local_bytes;
  uint64_t bytes = limits_of(launch)->own_local_bytes;
  const char *culprit = NULL;
  for (size_t i = 0; i < launch->kernel->n_parameters && bytes <= limit; i++) {
    const binding_t *binding = &launch->bindings[i];
    if (binding->given == GIVEN_LOCAL) {
      bytes += binding->length * type_bytes(binding->type);
      culprit = binding->parameter->label;
    }
  }
  if (bytes > limit) {
    fail("argument", "%s brings a work-group's local memory to %s, but this device has %s.",
         culprit ? culprit : format_text("Kernel `%s`", launch->kernel->name), format_bytes(bytes),
         format_bytes(limit));
  }
}

// Evaluates an argument in the frame of the kernel's function, which keeps the value protected.
static SEXP argument_in(SEXP frame, const parameter_t *parameter) {
  if (LOGICAL_ELT(Rf_eval(parameter->missing_call, frame), 0)) {
    fail("argument", "%s is missing. Give every argument in every call: this one is `%s`.",
         parameter->label, parameter->declared);
  }
  return Rf_eval(CADR(parameter->missing_call), frame);
}

// Gives what stands for NULL among stored arguments, where NULL itself means that none was set.
static SEXP stored_null(void) {
  return Rf_install("NULL");
}

// Gives a stored argument, or raises an error if it has not been set.
static SEXP argument_among(SEXP stored, size_t index, const parameter_t *parameter) {
  SEXP value = VECTOR_ELT(stored, (R_xlen_t)index);
  if (value == R_NilValue) {
    fail("argument", "%s has not been set. It is `%s`.", parameter->label, parameter->declared);
  }
  return value == stored_null() ? R_NilValue : value;
}

// Refuses to go without `.global` where only null pointers could have given a length.
static void check_default_range(const launch_t *launch) {
  for (size_t i = 0; launch->range.rank == 0 && i < launch->kernel->n_parameters; i++) {
    const parameter_t *parameter = &launch->kernel->parameters[i];
    if (parameter->writable) {
      fail("argument", "%s is NULL, which has no length. Give `.global`.", parameter->label);
    }
  }
}

// Checks every argument, and takes the default global size from the first writable one. `source` is
// a frame, or a list of stored arguments.
static void bind_arguments(launch_t *launch, SEXP source) {
  const bool stored = TYPEOF(source) == VECSXP;
  for (size_t i = 0; i < launch->kernel->n_parameters; i++) {
    const parameter_t *parameter = &launch->kernel->parameters[i];
    SEXP value = stored ? argument_among(source, i, parameter) : argument_in(source, parameter);
    binding_check(&launch->bindings[i], parameter, value, launch->queue, stored);
    if (parameter->writable && launch->range.rank == 0) {
      launch->range.rank = binding_extent(&launch->bindings[i], launch->range.global);
    }
  }
  check_local_memory(launch);
}

// Checks a launch, uploads its arguments and submits it. Gives the handle of its event.
static SEXP launch_from(SEXP kernel, SEXP controls[N_CONTROLS], SEXP source) {
  launch_t launch = {.kernel = handle_get(kernel, KIND_KERNEL, "This function")};
  context_t *context = launch.kernel->resource.context;
  binding_t few_bindings[FEW_PARAMETERS];
  use_t few_uses[FEW_PARAMETERS];
  const size_t count = launch.kernel->n_parameters;
  launch.bindings =
      count <= FEW_PARAMETERS ? few_bindings : scope_allocate(count, sizeof(binding_t));
  use_t *uses = count <= FEW_PARAMETERS ? few_uses : scope_allocate(count, sizeof(use_t));
  launch.queue = queue_get(controls[QUEUE], "`.queue`", context);
  bind_arguments(&launch, source);
  if (controls[GLOBAL] == R_NilValue) {
    check_default_range(&launch);
  }
  range_read(&launch.range, controls[GLOBAL], controls[LOCAL], controls[OFFSET], launch.kernel,
             queue_traits(launch.queue));

  // A global size of 0 is an error before OpenCL 2.1.
  request_t request = {.queue = launch.queue,
                       .enqueue = range_is_empty(&launch.range) ? enqueue_marker : enqueue_kernel,
                       .data = &launch,
                       .uses = uses,
                       .keep_alive = launch.kernel,
                       .name = launch.kernel->name,
                       .explain = explain_refusal};
  request_after(&request, controls[AFTER], "`.after`");
  for (size_t i = 0; i < count; i++) {
    binding_t *binding = &launch.bindings[i];
    binding_upload(binding, launch.queue);
    if (binding->buffer) {
      uses[request.n_uses++] =
          (use_t){binding->buffer->block, binding->parameter->writable ? USE_UPDATE : USE_READ};
    }
  }
  request.may_share_event = event_starts_dormant(launch.queue, launch.kernel, launch.bindings);
  command_t *command = command_submit(&request);
  return event_new(command, launch.queue, queue_handle(controls[QUEUE], launch.queue),
                   launch.kernel, kernel, launch.bindings);
}

// `frame` is that of the kernel's function, and keeps the arguments protected. Reading them from
// there costs R far fewer allocations than passing them would.
SEXP ffi_launch(SEXP arguments, SEXP frame) {
  static const char *const names[] = {
      [GLOBAL] = ".global", [LOCAL] = ".local", [OFFSET] = ".offset",
      [QUEUE] = ".queue",   [AFTER] = ".after",
  };
  static SEXP symbols[N_CONTROLS];
  SEXP controls[N_CONTROLS];
  for (size_t i = 0; i < N_CONTROLS; i++) {
    symbols[i] = symbols[i] ? symbols[i] : Rf_install(names[i]);
    controls[i] = Rf_eval(symbols[i], frame);
  }
  return launch_from(CADR(arguments), controls, frame);
}

// Checks an argument, and keeps it with the kernel for ffi_launch_stored(). `position` counts the
// kernel's parameters from 1.
SEXP ffi_kernel_store(SEXP kernel_, SEXP position, SEXP value) {
  const kernel_t *kernel = handle_get(kernel_, KIND_KERNEL, "`kernel`");
  const R_xlen_t index = Rf_asInteger(position) - 1;
  binding_t binding;
  binding_check(&binding, &kernel->parameters[index], value, kernel->resource.context->queue, true);
  value = value == R_NilValue ? stored_null() : value;
  // A copy, since ffi_host_overwrite() may change the caller's vector.
  SET_VECTOR_ELT(handle_field(kernel_, KERNEL_STORED), index,
                 binding.given == GIVEN_ELEMENT || binding.given == GIVEN_RECORD
                     ? Rf_duplicate(value)
                     : value);
  return R_NilValue;
}

// Launches a kernel with its stored arguments, and gives the event.
SEXP ffi_launch_stored(SEXP kernel, SEXP global, SEXP local, SEXP queue) {
  SEXP controls[N_CONTROLS] = {
      [GLOBAL] = global, [LOCAL] = local,      [OFFSET] = R_NilValue,
      [QUEUE] = queue,   [AFTER] = R_NilValue,
  };
  handle_get(kernel, KIND_KERNEL, "`kernel`");
  SEXP stored = PROTECT(Rf_shallow_duplicate(handle_field(kernel, KERNEL_STORED)));
  SEXP event = launch_from(kernel, controls, stored);
  UNPROTECT(1);
  return event;
}
