#include "queues.h"

#include "../objects/handle.h"
#include "../objects/query.h"
#include "../system/argument.h"
#include "../system/entries.h"
#include "../system/error.h"
#include "failure.h"

// Frees what a queue holds, when its last reference goes.
static void queue_destroy(void *self) {
  queue_t *queue = self;
  watch_clear(&queue->watch);
  if (queue->id) {
    driver.clReleaseCommandQueue(queue->id);
  }
}

queue_t *queue_new(context_t *context, device_state_t *device_state,
                   cl_command_queue_properties properties) {
  queue_t *queue = resource_new(sizeof *queue, KIND_QUEUE, context, queue_destroy);
  queue->device_state = device_state;
  queue->in_order = (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
  queue->profiling = (properties & CL_QUEUE_PROFILING_ENABLE) != 0;
  cl_int status = CL_SUCCESS;
  queue->id =
      driver.clCreateCommandQueue(context->id, device_state->device->id, properties, &status);
  context_check(context, status, "clCreateCommandQueue");
  return queue;
}

queue_t *queue_get(SEXP x, const char *label, context_t *context) {
  return x == R_NilValue ? context->queue : handle_get_in(x, KIND_QUEUE, label, context);
}

SEXP queue_handle(SEXP x, const queue_t *queue) {
  SEXP handle = x != R_NilValue ? x : queue->resource.handle;
  if (!handle) {
    fail_context_released();
  }
  return handle;
}

queue_t *queue_for_transfers(const queue_t *queue) {
  device_state_t *device_state = queue->device_state;
  if (!device_state->transfer_queue) {
    device_state->transfer_queue =
        object_retain(queue_new(queue->resource.context, device_state, 0));
  }
  return device_state->transfer_queue;
}

// Gives the context's state for the user's `device`, or for NULL that of its first device.
static device_state_t *find_device_state(context_t *context, SEXP device_) {
  if (device_ == R_NilValue) {
    return &context->device_states[0];
  }
  const device_t *device = handle_get(device_, KIND_DEVICE, "`device`");
  for (size_t i = 0; i < context->n_devices; i++) {
    if (context->device_states[i].device == device) {
      return &context->device_states[i];
    }
  }
  fail("argument", "`device` is not a device of `context`. See `cl_devices(context)`.");
}

// Makes a queue, and gives its handle. `device` is one of the context's, or NULL for the first.
SEXP ffi_queue_new(SEXP context_, SEXP device, SEXP profiling, SEXP out_of_order) {
  context_t *context = handle_get(context_, KIND_CONTEXT, "`context`");
  device_state_t *device_state = find_device_state(context, device);
  cl_command_queue_properties properties =
      as_flag(profiling, "`profiling`") ? CL_QUEUE_PROFILING_ENABLE : 0;
  if (as_flag(out_of_order, "`out_of_order`")) {
    const query_t query = {.routine = QUERY_DEVICE, .id = device_state->device->id};
    properties |= CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    if (!(query_number(&query, CL_DEVICE_QUEUE_PROPERTIES) &
          CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)) {
      fail("device", "This device has no out-of-order queues. Use `out_of_order = FALSE`.");
    }
  }
  return handle_new_child(queue_new(context, device_state, properties), context_);
}
