// Lets R code launch any template, for algorithms that take several passes.
#include "../runtime/objects/handle.h"
#include "../runtime/system/argument.h"
#include "../runtime/system/count.h"
#include "../runtime/transfers/mapping.h"
#include "array.h"
#include "entries.h"
#include "job.h"

#include <string.h>

// The work for each element: a template's own, and the most that its chunks are short enough for.
enum { TEMPLATE_WORK = 4, MAX_ELEMENT_WORK = 256 };

SEXP ffi_array_style(SEXP context_) {
  const context_t *context = array_context(context_);
  const style_t style = style_of(context);
  const char *names[] = {
      "cpu",        "group_items", "compute_units",    "fp64",         "fast_fp64", "nvidia",
      "float_rate", "double_rate", "max_buffer_bytes", "has_watchdog", ""};
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
  SET_VECTOR_ELT(result, 0, Rf_ScalarLogical(style.cpu));
  SET_VECTOR_ELT(result, 1, Rf_ScalarReal((double)style.group_items));
  SET_VECTOR_ELT(result, 2, Rf_ScalarReal((double)style.compute_units));
  SET_VECTOR_ELT(result, 3, Rf_ScalarLogical(context->fp64));
  SET_VECTOR_ELT(result, 4, Rf_ScalarLogical(context->fast_fp64));
  const traits_t *traits = queue_traits(context->queue);
  SET_VECTOR_ELT(result, 5, Rf_ScalarLogical(traits->nvidia));
  SET_VECTOR_ELT(result, 6, Rf_ScalarReal(traits_unit_rate(traits, false)));
  SET_VECTOR_ELT(result, 7, Rf_ScalarReal(traits_unit_rate(traits, true)));
  SET_VECTOR_ELT(result, 8, Rf_ScalarReal((double)traits->max_buffer_bytes));
  SET_VECTOR_ELT(result, 9, Rf_ScalarLogical(traits->has_watchdog));
  UNPROTECT(1);
  return result;
}

// A buffer that holds garbage, for a template to write.
SEXP ffi_array_scratch(SEXP context_, SEXP type_, SEXP length) {
  context_t *context = array_context(context_);
  type_t type = {SCALAR_UCHAR, 1};
  type_parse(as_string(type_, "`type`"), &type);
  buffer_t *buffer = buffer_new(context, type, as_count(length, "The length", 0), CL_MEM_READ_WRITE,
                                context->queue);
  block_prefer_huge_pages(context->queue, buffer->block);
  return handle_new_child(buffer, context_);
}

static void add_arguments(job_t *job, SEXP arguments, const context_t *context) {
  SEXP names = Rf_getAttrib(arguments, R_NamesSymbol);
  for (R_xlen_t i = 0; i < XLENGTH(arguments); i++) {
    SEXP argument = VECTOR_ELT(arguments, i);
    if (handle_kind(argument) != KIND_BUFFER) {
      job_add_positions(job, (uint64_t[]){(uint64_t)Rf_asReal(argument)}, 1);
      continue;
    }
    const char *role = names == R_NilValue ? "" : CHAR(STRING_ELT(names, i));
    job_add_input(job, handle_get_in(argument, KIND_BUFFER, "An array's memory", context));
    if (*role) {
      job->args[job->n_args - 1].is_written = true;
    }
  }
}

// `sources` is a list of up to two arrays of one length. `arguments` is a list of positions and of
// buffers, which are named "out" or "update" if they are written. `layout` is the number of
// work-groups, the lanes on a GPU or 0 for any, the largest position, and the size that a GPU's
// work-groups should have if they can, or 0.
SEXP ffi_array_run(SEXP context_, SEXP template, SEXP sources, SEXP arguments, SEXP layout) {
  const context_t *context = array_context(context_);
  SEXP nodes[] = {R_NilValue, R_NilValue};
  for (R_xlen_t i = 0; i < XLENGTH(sources); i++) {
    nodes[i] = array_node(VECTOR_ELT(sources, i));
    if (node_context(nodes[i]) != context) {
      fail_contexts();
    }
  }
  const uint64_t n_groups = (uint64_t)REAL_ELT(layout, 0);
  const uint64_t reach = (uint64_t)REAL_ELT(layout, 2);
  job_t job;
  job_start_light(&job, context_, CHAR(STRING_ELT(template, 0)), nodes[0], nodes[1], reach,
                  MAX_ELEMENT_WORK);
  if (!job.style.cpu && REAL_ELT(layout, 1) > 0) {
    job.style.lanes = (size_t)REAL_ELT(layout, 1);
  }
  const size_t group_items = (size_t)REAL_ELT(layout, 3);
  if (!job.style.cpu && group_items > 0 &&
      group_items <= queue_traits(context->queue)->max_group_items) {
    job.style.group_items = group_items;
  }
  add_arguments(&job, arguments, context);
  job_launch(&job, n_groups, divide_up(reach, n_groups) * (TEMPLATE_WORK + plan_work(&job.plan)));
  return R_NilValue;
}
