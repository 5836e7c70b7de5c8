// Turns part of a graph into a plan's steps. Nothing here runs R code or changes a value.
#ifndef ROPENCL_PLAN_H
#define ROPENCL_PLAN_H

#include "step.h"

// Plans a node for `evaluate()`, with R_NilValue or another of its length. Gives false if they are
// too large for one kernel. It cannot be launched while it has needs.
bool plan_build(plan_t *plan, SEXP node, SEXP other);

// Does the same for a kernel that reads a node, works out the values of `given`, and stores an
// epilogue of those: see epilogue.h.
bool plan_around(plan_t *plan, SEXP node, SEXP given, SEXP epilogue);

// Starts a plan whose steps write their own results.
void plan_start(plan_t *plan, space_t space);

// Each of these adds the steps that write a node's values, and gives false if the plan is then too
// large. This one stores a node whose length is a multiple of the number of lines.
bool plan_store(plan_t *plan, SEXP node);

// This one finishes a reduction that has a result for each line.
bool plan_reduce(plan_t *plan, SEXP node);

// This one reduces across the lines: to one result, or to one for each of their members.
bool plan_accumulate(plan_t *plan, SEXP node);

// Tells whether the plan can merge the partial results that a reduction has.
bool plan_takes_merge(const plan_t *plan, SEXP node);

// Tells whether the plan has a step that writes a node.
bool plan_writes(const plan_t *plan, SEXP node);

// Gives the bounds for a fusing node whose operands are set.
cost_t cost_estimate(SEXP node);

// Gives the cost of reading a node from a buffer, once kernels of its own have filled that.
cost_t cost_of_loading(cost_t own);

// Tells whether a view or gather would work out each element of a costly operand many times.
bool repeats_work(SEXP node);

// Tells whether storing a node would gain nothing: it reads no buffer, and is little work.
bool is_as_quick_as_loading(const node_t *data);

#endif
