#include "direct.h"

typedef struct {
  cl_kernel kernel;
  const actual_t *actuals;
  size_t count;
  size_t global;
  size_t local;
} direct_t;

static cl_int enqueue_direct(ticket_t *ticket, void *data) {
  const direct_t *launch = data;
  ticket->routine = "clSetKernelArg";
  for (cl_uint i = 0; i < launch->count; i++) {
    const actual_t *actual = &launch->actuals[i];
    const cl_int status =
        actual->buffer
            ? driver.clSetKernelArg(launch->kernel, i, sizeof(cl_mem), &actual->buffer->id)
            : driver.clSetKernelArg(launch->kernel, i, actual->size, &actual->value);
    if (status != CL_SUCCESS) {
      return status;
    }
  }
  return ENQUEUE(ticket, clEnqueueNDRangeKernel, launch->kernel, 1, NULL, &launch->global,
                 &launch->local);
}

void launch_direct(kernel_t *kernel, const actual_t *actuals, size_t count, size_t n_groups,
                   size_t group_items) {
  use_t uses[MOST_DIRECT_BUFFERS];
  request_t request = {
      .queue = kernel->resource.context->queue,
      .enqueue = enqueue_direct,
      .data = &(direct_t){kernel->id, actuals, count, n_groups * group_items, group_items},
      .uses = uses,
      .subject = kernel,
      .name = kernel->name,
      .may_share_event = true};
  for (size_t i = 0; i < count; i++) {
    if (actuals[i].buffer) {
      uses[request.n_uses++] = (use_t){actuals[i].buffer->block, actuals[i].mode};
    }
  }
  command_submit(&request);
}
