#include "kernel.h"

#include "../graph/dry_run.h"
#include "../runtime/system/count.h"
#include "../runtime/system/scope.h"

int64_t group_items_for(const target_t *target, int64_t wanted) {
  // Elsewhere, a kernel's registers may not allow as many as the device does.
  const traits_t *traits = queue_traits(target->context->queue);
  const size_t limit =
      traits->nvidia && !target->config.cpu ? traits->max_group_items : target->config.group_items;
  return smaller(wanted, (int64_t)limit);
}

kernel_spec_t with_option(kernel_spec_t spec, const char *name, int value) {
  option_t *next = spec.options;
  while (next->name) {
    next++;
  }
  *next = (option_t){name, value};
  return spec;
}

bool launch_on(const target_t *target, kernel_spec_t spec, groups_t groups,
               const argument_t *arguments) {
  const size_t mark = scope_mark();
  variant_t variant;
  variant_start(&variant, target->handle, spec, target->type);
  variant.config.group_items = (size_t)group_items_for(target, groups.items);
  const bool is_launched =
      launch_kernel(&variant, (uint64_t)groups.count, (uint64_t)groups.work, arguments);
  scope_unwind(mark);
  return is_launched;
}

bool is_only_reported(const char *routine, const matrix_t *matrices, size_t count) {
  if (is_dry_run) {
    kernel_arg_t *args = scope_allocate(count, sizeof *args);
    for (size_t i = 0; i < count; i++) {
      args[i] = (kernel_arg_t){.buffer = matrices[i].buffer, .is_written = i == 0};
    }
    dry_run_report(Rf_mkString(routine), args, count);
  }
  return is_dry_run;
}
