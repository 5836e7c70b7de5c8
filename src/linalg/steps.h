// Launches of kernels in steps: see steps.h among the kernels.
#ifndef ROPENCL_STEPS_H
#define ROPENCL_STEPS_H

#include "kernel.h"

// Reads what with_gate() in R passes on: a buffer, or NULL if work-groups may not wait for others.
buffer_t *gate_of(SEXP gate, const target_t *target);

// Gives the most work-groups for a kernel in steps. With a gate, all of them are resident at once.
int64_t max_step_groups(const target_t *target, const buffer_t *gate);

// Runs the steps of a kernel: in one launch with a gate or one work-group, and else in a launch
// each. `groups.work` is for one step. This adds the option RESIDENT and the STEP_PARAMETERS.
void launch_steps(const target_t *target, kernel_spec_t spec, groups_t groups, const buffer_t *gate,
                  int64_t n_steps, const argument_t *arguments);

#endif
