#include "launch.h"

#include "../runtime/objects/queue.h"
#include "../runtime/system/count.h"
#include "../runtime/system/error.h"
#include "../runtime/system/scope.h"
#include "dry_run.h"

#include <string.h>

// A CPU's work-item maps this many elements: fewer if they are more work than this, and more if
// there would be more items than its square.
enum { CPU_CHUNK = 16384, CPU_CHUNK_WORK = 1 << 22 };

// Finds the argument for a parameter. It is most likely in the parameter's own place.
static const argument_t *find_argument(const argument_t *arguments, size_t count, size_t place,
                                       const char *name) {
  for (size_t i = 0; i < count; i++) {
    const argument_t *argument = &arguments[(place + i) % count];
    if (strcmp(argument->name, name) == 0) {
      return argument;
    }
  }
  return NULL;
}

// Writes the one or two OpenCL arguments for a parameter, and gives their number. That is 0 if the
// argument is of another kind.
static size_t bind(const variant_t *variant, const declared_t *parameter,
                   const argument_t *argument, kernel_arg_t *args) {
  if (argument->gives == GIVES_NUMBER) {
    const int64_t integer = parameter->takes == TAKES_ELEMENT ? 0 : (int64_t)argument->number;
    args[0] = parameter->takes == TAKES_ELEMENT ? element_argument(argument->number, variant->type)
              : parameter->takes == TAKES_POSITION
                  ? plan_position(&variant->plan, (uint64_t)integer)
                  : (kernel_arg_t){.size = sizeof integer, .value.wide = {(uint64_t)integer}};
    return parameter->takes != TAKES_BUFFER && parameter->takes != TAKES_MATRIX;
  }
  args[0] = (kernel_arg_t){
      .buffer = argument->buffer, .is_written = parameter->is_written, .size = sizeof(cl_mem)};
  args[0].value.wide[0] = 0;
  if (argument->gives == GIVES_BUFFER) {
    return parameter->takes == TAKES_BUFFER && !(parameter->is_written && argument->is_constant);
  }
  args[1] = (kernel_arg_t){.size = sizeof argument->place};
  memcpy(&args[1].value, argument->place, sizeof argument->place);
  return parameter->takes == TAKES_MATRIX ? 2 : 0;
}

// Writes the OpenCL arguments for all of a kernel's own parameters, and gives their number.
static size_t bind_all(const variant_t *variant, const built_t *built, const argument_t *arguments,
                       kernel_arg_t *args) {
  size_t count = 0;
  while (arguments[count].name) {
    count++;
  }
  size_t n_args = 0;
  for (size_t i = 0; i < built->n_parameters; i++) {
    const declared_t *parameter = &built->parameters[i];
    const argument_t *argument = find_argument(arguments, count, i, parameter->name);
    const size_t added = argument ? bind(variant, parameter, argument, args + n_args) : 0;
    if (added == 0) {
      fail("argument", "Parameter `%s` of kernel `%s` got %s.", parameter->name, variant->spec.name,
           !argument                                        ? "no argument"
           : parameter->is_written && argument->is_constant ? "an array, but is written"
                                                            : "an argument of another kind");
    }
    n_args += added;
  }
  if (count > built->n_parameters) {
    fail("argument", "Kernel `%s` got more arguments than it has parameters.", variant->spec.name);
  }
  return n_args;
}

bool launch_kernel(const variant_t *variant, uint64_t n_groups, uint64_t group_work,
                   const argument_t *arguments) {
  const size_t mark = scope_mark();
  const plan_t *plan = &variant->plan;
  kernel_arg_t args[MAX_WEIGHT + 2 * MAX_PARAMETERS];
  size_t count = plan_arguments(plan, args);
  const built_t built = variant_build(variant);
  count += bind_all(variant, &built, arguments, args + count);
  if (is_dry_run) {
    dry_run_report(variant_describe(variant), args, count);
  } else if (built.kernel) {
    const traits_t *traits = queue_traits(built.kernel->resource.context->queue);
    // The elements that were timed may have left their loops early, and the next ones may not.
    const double min_seconds_per_op =
        plan->tally.loop_work > 0 ? 1 / traits_unit_rate(traits, plan->tally.has_doubles) : 0;
    launch_direct(
        built.kernel, args, count,
        (grid_t){n_groups, variant->config.group_items, (double)group_work, min_seconds_per_op});
  }
  scope_unwind(mark);
  return is_dry_run || built.kernel;
}

void map_start(variant_t *variant, SEXP context) {
  variant_start(variant, context, (kernel_spec_t){.file = "array/map.cl", .name = "map"}, 0);
}

void launch_map(const variant_t *variant, const buffer_t *out) {
  const uint64_t length = out->length;
  const uint64_t work = plan_work(&variant->plan);
  uint64_t chunk = variant->config.lanes * variant->config.group_items;
  if (variant->config.cpu) {
    const uint64_t usual = smaller(divide_up(CPU_CHUNK_WORK, work * chunk) * chunk, CPU_CHUNK);
    chunk = divide_up(length, usual * CPU_CHUNK * CPU_CHUNK) * usual;
  }
  launch_kernel(variant, divide_up(length, chunk), smaller(chunk, length) * work,
                ARGUMENTS(buffer_argument("out", out), number_argument("length", length),
                          number_argument("chunk", chunk)));
}
