// The rule for storing a node that kernels keep working out again.
//
// In a loop that updates an array and reads a summary of it, each round would redo all earlier
// ones, in a kernel of its own. So a plan that `consumes` its values, and does not store them,
// stores a node that two such plans have gone through, unless that is larger than what it is made
// from, or as plain as a sequence. Drawn data are larger, and wait for more passes.
#ifndef ROPENCL_REVISIT_H
#define ROPENCL_REVISIT_H

#include "plan.h"

// Tells whether the node of a plan's step `k` should be stored. The plan's `top` never is.
bool is_revisited(const plan_t *plan, size_t k, SEXP top, bool consumes);

// Counts a pass through each operation and update of a plan.
void note_pass(const plan_t *plan, bool consumes);

#endif
