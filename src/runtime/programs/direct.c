#include "direct.h"

#include "../commands/wait.h"
#include "../system/count.h"
#include "../system/os.h"
#include "../system/scope.h"

#include <math.h>

// A slice may take three times as long as expected, and still be well within any watchdog's limit.
// A GPU with none gets longer ones, since it needs several waves at once to hide its latency.
static const double SLICE_SECONDS = 0.15;
static const double UNWATCHED_SLICE_SECONDS = 0.4;

// Until a kernel has been timed, the device is taken to be slow, and the slice is a short one.
static const double ASSUMED_SECONDS_PER_OP = 4e-9;
static const double TRIAL_SECONDS = 0.02;

typedef struct {
  kernel_t *kernel;
  const kernel_arg_t *args;
  size_t count;
  grid_t grid;
  // The work-groups before the slice, and those in it.
  uint64_t done;
  uint64_t size;
} slice_t;

// Sets the slice's place and the other arguments, and queues its work-groups.
static cl_int enqueue_slice(enqueue_t *call, void *data) {
  const slice_t *slice = data;
  cl_kernel kernel = slice->kernel->id;
  const uint32_t place[] = {(uint32_t)slice->done, (uint32_t)slice->grid.n_groups};
  call->routine = "clSetKernelArg";
  cl_int status = driver.clSetKernelArg(kernel, 0, sizeof place, place);
  for (cl_uint i = 0; status == CL_SUCCESS && i < slice->count; i++) {
    const kernel_arg_t *arg = &slice->args[i];
    status = arg->buffer ? driver.clSetKernelArg(kernel, i + 1, sizeof(cl_mem), &arg->buffer->id)
                         : driver.clSetKernelArg(kernel, i + 1, arg->size, &arg->value);
  }
  const size_t global = slice->size * slice->grid.group_items;
  return status != CL_SUCCESS ? status
                              : ENQUEUE(call, clEnqueueNDRangeKernel, kernel, 1, NULL, &global,
                                        &slice->grid.group_items);
}

// Submits a slice that is expected to take `seconds`. The scope holds its command.
static command_t *submit_slice(slice_t *slice, double seconds) {
  use_t uses[MAX_DIRECT_BUFFERS];
  request_t request = {.queue = slice->kernel->resource.context->queue,
                       .enqueue = enqueue_slice,
                       .data = slice,
                       .uses = uses,
                       .keep_alive = slice->kernel,
                       .name = slice->kernel->name,
                       .microseconds = (uint64_t)(fmin(seconds, 1e3) * 1e6),
                       .may_share_event = true,
                       .continues = slice->done > 0};
  for (size_t i = 0; i < slice->count; i++) {
    const kernel_arg_t *arg = &slice->args[i];
    if (arg->buffer) {
      uses[request.n_uses++] = (use_t){arg->buffer->block, arg->is_written ? USE_UPDATE : USE_READ};
    }
  }
  return command_submit(&request);
}

// Runs the slice alone on its queue, and gives the seconds that it took.
static double time_slice(slice_t *slice, double expected) {
  const size_t mark = scope_mark();
  context_t *context = slice->kernel->resource.context;
  wait_for_queue(context->queue, 0);
  const double start = os_clock();
  wait_and_check(context, submit_slice(slice, expected));
  const double seconds = os_clock() - start;
  scope_unwind(mark);
  return seconds;
}

// A wave is one work-group for each compute unit. The slowest slice so far sizes the next.
void launch_direct(kernel_t *kernel, const kernel_arg_t *args, size_t count, grid_t grid) {
  const context_t *context = kernel->resource.context;
  const traits_t *traits = queue_traits(context->queue);
  const uint64_t units = traits->compute_units;
  const double usual =
      traits->cpu || traits->has_watchdog ? SLICE_SECONDS : UNWATCHED_SLICE_SECONDS;
  const double work = fmax(grid.group_work, 1);
  slice_t slice = {kernel, args, count, grid, 0, 0};
  double slowest = 0;
  while (slice.done < grid.n_groups) {
    const bool is_timed = kernel->seconds_per_op > 0;
    const double wave_seconds =
        work *
        fmax(is_timed ? kernel->seconds_per_op : ASSUMED_SECONDS_PER_OP, grid.min_seconds_per_op);
    const uint64_t rest = grid.n_groups - slice.done;
    const double fitting = (is_timed ? usual : TRIAL_SECONDS) / wave_seconds;
    const uint64_t waves = (uint64_t)fmin(fmax(fitting, 1), (double)divide_up(rest, units));
    const double expected = (double)waves * wave_seconds;
    slice.size = smaller(waves * units, rest);
    // A wait behind a user event might never end.
    if ((slice.size == rest && fitting >= 1) || context->n_user_events > 0) {
      submit_slice(&slice, expected);
    } else {
      slowest = fmax(slowest, time_slice(&slice, expected) / ((double)waves * work));
      kernel->seconds_per_op = slowest;
    }
    slice.done += slice.size;
  }
}
