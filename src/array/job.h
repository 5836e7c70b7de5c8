// One launch of a generated kernel: the plan, the template that it is put in, and the arguments.
#ifndef ROPENCL_JOB_H
#define ROPENCL_JOB_H

#include "plan.h"

// Both are in the order of their names in R/codegen-kernel.R.
typedef enum { TEMPLATE_MAP, TEMPLATE_ALONG, TEMPLATE_ACROSS, TEMPLATE_MERGE } template_t;
typedef enum { REDUCER_SUM, REDUCER_PRODUCT, REDUCER_EXTREMES, REDUCER_LEAST } reducer_t;

// How work is laid out on a device. On a CPU a work-item is a thread that loops over neighbouring
// elements. Elsewhere neighbouring work-items take neighbouring elements.
typedef struct {
  bool cpu;
  // Elements that a work-item evaluates at once.
  size_t lanes;
  size_t group_items;
  uint64_t compute_units;
} style_t;

typedef struct {
  // A handle, which the caller protects.
  SEXP context;
  style_t style;
  template_t template;
  reducer_t reducer;
  value_type_t type;
  plan_t plan;
  actual_t actuals[MOST_WEIGHT + MOST_OWN_ARGUMENTS];
  size_t n_actuals;
} job_t;

// Plans the node, computing parts of it first if it is too large. `margin` is how far past its
// length, as a factor, the template's positions may run.
void job_start(job_t *job, SEXP node, template_t template, uint64_t margin);

// Makes the job one with no steps and no arguments.
void job_clear(job_t *job, template_t template);

// The template's own arguments follow those of the steps.
void job_add_output(job_t *job, const buffer_t *buffer);
void job_add_input(job_t *job, const buffer_t *buffer);
void job_add_positions(job_t *job, const uint64_t *positions, size_t count);

bool job_is_built(const job_t *job);

// Builds the kernel if it is new to the context.
void job_launch(const job_t *job, uint64_t n_groups);

// The list from which R code writes the kernel.
SEXP job_describe(const job_t *job);

static inline uint64_t divide_up(uint64_t a, uint64_t b) {
  return (a + b - 1) / b;
}

#endif
