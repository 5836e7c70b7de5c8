// What lowerings that are written in R work with: buffers, and launches.
#include "../graph/dry_run.h"
#include "../graph/launch.h"
#include "../graph/schedule.h"
#include "../runtime/objects/handle.h"
#include "../runtime/system/argument.h"
#include "../runtime/system/count.h"
#include "../runtime/system/error.h"
#include "../runtime/system/fields.h"
#include "../runtime/transfers/fill.h"
#include "array.h"
#include "entries.h"

// The work for each element: a kernel's own, and the most that its chunks are short enough for.
enum { KERNEL_WORK = 4, MAX_ELEMENT_WORK = 256 };

// Does the work of launch_config(). The context keeps the list, since every lowering asks for it.
SEXP ffi_launch_config(SEXP context) {
  array_context(context);
  return context_cached(context, "launch_config", launch_config_describe);
}

// Does the work of work_buffer().
SEXP ffi_work_buffer(SEXP context_, SEXP type_, SEXP length, SEXP is_zeroed) {
  context_t *context = array_context(context_);
  type_t type = {SCALAR_UCHAR, 1};
  if (!type_parse(as_string(type_, "`type`"), &type)) {
    fail("argument", "`type` must be a type of OpenCL C, but got %s.", describe(type_));
  }
  buffer_t *buffer = work_buffer_new(context, type, as_count(length, "The length", 0));
  if (!is_dry_run && Rf_asLogical(is_zeroed)) {
    buffer_zero(buffer, context->queue);
  }
  return handle_new_child(buffer, context_);
}

// Gives the name of a member of a list, or raises an error if it has none.
static const char *name_at(SEXP list, R_xlen_t i, const char *label) {
  SEXP names = Rf_getAttrib(list, R_NamesSymbol);
  if (names == R_NilValue || STRING_ELT(names, i) == R_BlankString) {
    fail("argument", "%s of a kernel must have names.", label);
  }
  return CHAR(STRING_ELT(names, i));
}

// Reads what kernel_spec() made. The list protects its strings.
static kernel_spec_t read_spec(SEXP kernel) {
  kernel_spec_t spec = {.file = field_text(kernel, "file"), .name = field_text(kernel, "name")};
  SEXP options = field(kernel, "options");
  if (XLENGTH(options) > MAX_OPTIONS) {
    fail("argument", "Kernel `%s` got too many options.", spec.name);
  }
  for (R_xlen_t i = 0; i < XLENGTH(options); i++) {
    spec.options[i] =
        (option_t){name_at(options, i, "The options"), Rf_asInteger(VECTOR_ELT(options, i))};
  }
  return spec;
}

// Reads one argument, and computes it if it is an array.
static argument_t read_argument(const char *name, SEXP x, const context_t *context) {
  if (is_array(x)) {
    SEXP node = array_node(x);
    if (node_context(node) != context) {
      fail_contexts();
    }
    schedule_compute(node);
    argument_t argument = buffer_argument(name, node_buffer(node));
    argument.is_constant = true;
    return argument;
  }
  if (x == R_NilValue || handle_kind(x) == KIND_BUFFER) {
    return buffer_argument(
        name, x == R_NilValue ? NULL : handle_get_in(x, KIND_BUFFER, "An array's memory", context));
  }
  if (!Rf_isNumeric(x) || XLENGTH(x) != 1) {
    fail("argument", "Argument `%s` of a kernel must be one number, but got %s.", name,
         describe(x));
  }
  return number_argument(name, Rf_asReal(x));
}

// Does the work of launch_kernel(). `grid` is from launch_grid().
SEXP ffi_launch_kernel(SEXP kernel, SEXP grid, SEXP fused, SEXP epilogue, SEXP arguments_) {
  SEXP context_ = field(grid, "context");
  const context_t *context = array_context(context_);
  if (Rf_xlength(fused) > 2 || XLENGTH(arguments_) > MAX_PARAMETERS) {
    fail("argument", "Kernel `%s` got too many arguments.", field_text(kernel, "name"));
  }
  const uint64_t n_groups = as_count(field(grid, "n_groups"), "A grid's `n_groups`", 0);
  if (n_groups == 0) {
    return R_NilValue;
  }
  argument_t arguments[MAX_PARAMETERS + 1] = {0};
  for (R_xlen_t i = 0; i < XLENGTH(arguments_); i++) {
    arguments[i] =
        read_argument(name_at(arguments_, i, "The arguments"), VECTOR_ELT(arguments_, i), context);
  }
  SEXP nodes[] = {R_NilValue, R_NilValue};
  for (R_xlen_t i = 0; i < Rf_xlength(fused); i++) {
    nodes[i] = array_node(VECTOR_ELT(fused, i));
    if (node_context(nodes[i]) != context) {
      fail_contexts();
    }
  }
  variant_t variant;
  variant_start(&variant, context_, read_spec(kernel), 0);
  if (nodes[0] != R_NilValue) {
    schedule_fuse(&variant, nodes[0], nodes[1], MAX_ELEMENT_WORK);
  }
  if (epilogue != R_NilValue) {
    schedule_fuse_around(&variant, nodes[0], field(epilogue, "given"), field(epilogue, "node"));
  }
  const uint64_t max_position = (uint64_t)field_number(grid, "max_position");
  const size_t group_items = (size_t)field_number(grid, "group_items");
  variant.plan.tally.max_position = larger(variant.plan.tally.max_position, max_position);
  if (!variant.config.cpu) {
    variant.config.lanes = (size_t)field_number(grid, "lanes");
    if (group_items <= queue_traits(context->queue)->max_group_items) {
      variant.config.group_items = group_items;
    }
  }
  const uint64_t work =
      field(grid, "group_work") == R_NilValue
          ? divide_up(max_position, n_groups) * (KERNEL_WORK + plan_work(&variant.plan))
          : (uint64_t)field_number(grid, "group_work");
  launch_kernel(&variant, n_groups, work, arguments);
  return R_NilValue;
}
