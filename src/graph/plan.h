// Plans: the part of a graph that one kernel works out, as a list of steps.
//
// The steps hold no value and no length, so they are also the key under which the kernel is cached.
#ifndef ROPENCL_PLAN_H
#define ROPENCL_PLAN_H

#include "../runtime/programs/direct.h"
#include "operation.h"

// These bound a kernel's compile time, and keep its arguments within the 1024 bytes that every
// device takes.
enum { MAX_WEIGHT = 128, MAX_ARGUMENT_BYTES = 896, MAX_BUFFERS = 24 };

typedef enum {
  STEP_LOAD,
  STEP_CONSTANT,
  STEP_VIEW,
  STEP_OPERATION,
  STEP_GATHER,
  STEP_TABLE
} step_kind_t;

// Steps are numbered from 1. A view's or gather's step gives a position, and position 0 is the
// element's own. There is no padding, since steps are compared as bytes.
typedef struct {
  // The key of an operation, as a CHARSXP, or NULL.
  SEXP key;
  uint8_t kind;
  element_t type;
  element_t domain;
  uint8_t position;
  // A view's number of terms, or which of its node's constants a constant is.
  uint32_t detail;
  uint8_t operands[MAX_OPERANDS];
} step_t;

typedef struct {
  step_t steps[MAX_WEIGHT];
  // The node that each step came from, which the root keeps alive.
  SEXP sources[MAX_WEIGHT];
  size_t n_steps;
  // The steps that give the results. The second is 0 if there is only one.
  uint8_t results[2];
  cost_t cost;
  // What loops add to the weight, for one element at most.
  uint64_t loop_work;
  uint64_t longest_buffer;
  // The largest position that the kernel may compute.
  uint64_t max_position;
  // Whether any step is paired, and whether any is in double precision.
  bool has_pairs;
  bool has_doubles;
} plan_t;

// Makes it the plan of no steps.
void plan_clear(plan_t *plan);

// Plans a node, with R_NilValue or another of its length. Gives false if they are too large for
// one kernel. Runs no R code. While `cost.call_depth` is above 0, some loads have no buffer yet.
bool plan_build(plan_t *plan, SEXP node, SEXP other);

// Tells whether positions need 64 bits.
static inline bool plan_is_wide(const plan_t *plan) {
  return plan->max_position > INT32_MAX;
}

// Gives about how many operations one element takes at most, with the kernel's own.
static inline uint64_t plan_work(const plan_t *plan) {
  return 4 + plan->cost.weight + plan->loop_work;
}

// Makes the argument for a `position_t`.
kernel_arg_t plan_position(const plan_t *plan, uint64_t position);

// Makes the argument for one element of a type, from R's double.
kernel_arg_t element_argument(double value, element_t type);

// Writes the steps' arguments and gives their number. The scope holds their buffers.
size_t plan_arguments(const plan_t *plan, kernel_arg_t *args);

// Describes the steps to R code, as a list of named lists.
SEXP plan_describe(const plan_t *plan);

// Tells whether the bounds in `cost` show that a graph fits one kernel.
bool cost_fits(const cost_t *cost);

// Gives the bounds for a fusing node whose operands are set.
cost_t cost_estimate(SEXP node);

// Adds a cost to another.
void cost_add(cost_t *total, cost_t more);

#endif
