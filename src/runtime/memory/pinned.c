#include "pinned.h"

#include "../commands/failure.h"
#include "../commands/pending.h"
#include "../commands/submit.h"
#include "../commands/wait.h"

// Unmaps the memory, and releases its buffer.
static void pinned_destroy(void *self) {
  const pinned_t *pinned = self;
  if (pinned->memory) {
    driver.clEnqueueUnmapMemObject(pinned->queue->id, pinned->id, pinned->memory, 0, NULL, NULL);
    driver.clFinish(pinned->queue->id);
  }
  if (pinned->id) {
    driver.clReleaseMemObject(pinned->id);
  }
}

// Queues the mapping that gives pinned memory its address on the host.
static cl_int enqueue_pin(enqueue_t *call, void *data) {
  pinned_t *pinned = data;
  cl_int status = CL_SUCCESS;
  call->routine = "clEnqueueMapBuffer";
  void *memory =
      driver.clEnqueueMapBuffer(call->queue, pinned->id, CL_FALSE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                pinned->bytes, 0, NULL, call->event, &status);
  pinned->memory = status == CL_SUCCESS ? memory : NULL;
  return status;
}

pinned_t *pinned_new(queue_t *queue, size_t bytes) {
  context_t *context = queue->resource.context;
  pinned_t *pinned = object_new(sizeof *pinned, pinned_destroy);
  cl_int status = CL_SUCCESS;
  pinned->queue = queue;
  pinned->bytes = bytes;
  pinned->id = driver.clCreateBuffer(context->id, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes,
                                     NULL, &status);
  context_check(context, status, "clCreateBuffer");
  wait_and_check(
      context, command_submit(&(request_t){
                   .queue = queue, .enqueue = enqueue_pin, .data = pinned, .keep_alive = pinned}));
  return pinned;
}

pinned_t *pinned_take(queue_t *queue, size_t bytes) {
  for (pinned_t **link = &queue->device_state->spare_pinned; *link; link = &(*link)->next) {
    pinned_t *pinned = *link;
    if (pinned->bytes >= bytes && pinned->bytes / 4 <= bytes) {
      *link = pinned->next;
      return pinned;
    }
  }
  context_t *context = queue->resource.context;
  commands_poll(context);
  if (list_empty(&context->pending)) {
    pinned_free_spares(queue->device_state);
  }
  return object_retain(pinned_new(queue, bytes));
}

void pinned_give_back(pinned_t *pinned) {
  pinned->next = pinned->queue->device_state->spare_pinned;
  pinned->queue->device_state->spare_pinned = pinned;
}

void pinned_free_spares(device_state_t *device_state) {
  while (device_state->spare_pinned) {
    pinned_t *pinned = device_state->spare_pinned;
    device_state->spare_pinned = pinned->next;
    object_release(pinned);
  }
}
