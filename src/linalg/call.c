#include "call.h"

#include "../runtime/system/count.h"
#include "../runtime/system/scope.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

int64_t group_items_for(const site_t *site, int64_t wanted) {
  // Elsewhere, a kernel's registers may not allow as many as the device does.
  const traits_t *traits = queue_traits(site->context->queue);
  const size_t limit =
      traits->nvidia && !site->style.cpu ? traits->max_group_items : site->style.group_items;
  return smaller(wanted, (int64_t)limit);
}

void call_start(call_t *call, const site_t *site, int64_t group_items, const char *format, ...) {
  static const char folder[] = "linalg/";
  memcpy(call->template, folder, sizeof folder);
  va_list arguments;
  va_start(arguments, format);
  // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it has just been started
  (void)vsnprintf(call->template + strlen(folder), sizeof call->template - strlen(folder), format,
                  arguments);
  va_end(arguments);
  call->mark = scope_mark();
  job_start(&call->job, site->handle, call->template, R_NilValue, R_NilValue, 0);
  call->job.type = site->type;
  call->job.fp64 |= site->type == VALUE_DOUBLE;
  call->job.style.group_items = (size_t)group_items_for(site, group_items);
}

static void add(call_t *call, kernel_arg_t arg) {
  call->job.args[call->job.n_args++] = arg;
}

void call_buffer(call_t *call, const buffer_t *buffer, use_mode_t mode) {
  add(call, (kernel_arg_t){.buffer = buffer, .is_written = mode != USE_READ});
}

void call_matrix(call_t *call, matrix_t m, use_mode_t mode, int64_t layer_step) {
  call_buffer(call, m.buffer, mode);
  call_numbers(call, m.offset, m.row_step, m.column_step, layer_step);
}

void call_number(call_t *call, int64_t number) {
  add(call, (kernel_arg_t){.size = sizeof number, .value.wide = {(uint64_t)number}});
}

void call_numbers(call_t *call, int64_t x, int64_t y, int64_t z, int64_t w) {
  add(call, (kernel_arg_t){.size = 4 * sizeof x,
                           .value.wide = {(uint64_t)x, (uint64_t)y, (uint64_t)z, (uint64_t)w}});
}

void call_reals(call_t *call, double x, double y) {
  const double doubles[] = {x, y};
  const float floats[] = {(float)x, (float)y};
  const bool is_double = call->job.type == VALUE_DOUBLE;
  kernel_arg_t arg = {.size = is_double ? sizeof doubles : sizeof floats};
  memcpy(&arg.value, is_double ? (const void *)doubles : (const void *)floats, arg.size);
  add(call, arg);
}

bool call_launch(call_t *call, int64_t n_groups, int64_t group_work) {
  const bool is_launched = job_launch(&call->job, (uint64_t)n_groups, (uint64_t)group_work);
  scope_unwind(call->mark);
  return is_launched;
}
