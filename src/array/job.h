// One launch of a generated kernel: the plan, the template that it is put in, and the arguments.
#ifndef ROPENCL_JOB_H
#define ROPENCL_JOB_H

#include "plan.h"

// How work is laid out on a device. On a CPU a work-item is a thread that loops over neighbouring
// elements. Elsewhere neighbouring work-items take neighbouring elements.
typedef struct {
  bool cpu;
  // Elements that a work-item evaluates at once.
  size_t lanes;
  // Whether a work-item's lanes are neighbours on a GPU too, because they share work.
  bool adjacent;
  size_t group_items;
  uint64_t compute_units;
} style_t;

typedef struct {
  // A handle, which the caller protects.
  SEXP context;
  style_t style;
  // Words: a file of inst/kernels/array, or another folder's as `linalg/name`, its kernel, and
  // macros to define.
  const char *template;
  value_type_t type;
  // Whether the template keeps its totals in doubles. Where those are slow, only work in doubles
  // does.
  bool fp64;
  plan_t plan;
  kernel_arg_t args[MAX_WEIGHT + MAX_OWN_ARGUMENTS];
  size_t n_args;
} job_t;

style_t style_of(const context_t *context);

// Plans one node or two, as in plan_build(), computing parts first if they are too large. With
// neither, the job has no steps. The template's own positions stay below twice `reach`.
void job_start(job_t *job, SEXP context, const char *template, SEXP node, SEXP other,
               uint64_t reach);

// The same, but it first stores nodes whose elements take more than `most_work`, if there is room.
// That is for templates whose work-groups take so many elements that one would run for too long.
void job_start_light(job_t *job, SEXP context, const char *template, SEXP node, SEXP other,
                     uint64_t reach, uint64_t most_work);

// For a template that only stores the node.
void job_start_map(job_t *job, SEXP node);

// Makes the job one with no steps and no arguments.
void job_clear(job_t *job, const char *template);

// The template's own arguments follow those of the steps.
void job_add_output(job_t *job, const buffer_t *buffer);
void job_add_input(job_t *job, const buffer_t *buffer);
void job_add_positions(job_t *job, const uint64_t *positions, size_t count);

bool job_is_built(const job_t *job);

// Builds the kernel if it is new to the context. False if that fails, and its template has the
// macro OPTIONAL. Otherwise a failure is an error. `group_work` is as in grid_t.
bool job_launch(const job_t *job, uint64_t n_groups, uint64_t group_work);

// The list from which R code writes the kernel.
SEXP job_describe(const job_t *job);

#endif
