// A graph, flattened into the steps of one kernel and the arguments of one launch.
//
// The steps hold no value and no length, so they are also the key under which the kernel is cached.
#ifndef ROPENCL_PLAN_H
#define ROPENCL_PLAN_H

#include "../runtime/programs/direct.h"
#include "node.h"

// These bound a kernel's compile time, and keep its arguments within the 1024 bytes that every
// device takes.
enum { MAX_WEIGHT = 128, MAX_ARGUMENT_BYTES = 896, MAX_BUFFERS = 24 };

// Room for the arguments that a kernel has besides those of its steps.
enum { MAX_OWN_ARGUMENTS = 14 };

// In the order of `step_kinds` in R.
typedef enum {
  STEP_LOAD,
  STEP_CONSTANT,
  STEP_VIEW,
  STEP_OPERATION,
  STEP_GATHER,
  STEP_TABLE
} step_kind_t;

// Steps are numbered from 1. A view's or gather's step gives a position, and position 0 is the
// element's own.
typedef struct {
  uint8_t kind;
  uint8_t type;
  uint8_t position;
  // The low byte of an operation's row in the table, a view's number of terms, or which of its
  // node's constants a constant is.
  uint8_t code;
  uint8_t domain;
  uint8_t operands[MAX_OPERANDS];
  uint8_t high_code;
} step_t;

typedef struct {
  step_t steps[MAX_WEIGHT];
  // The steps that give the results. The second is 0 if there is only one.
  uint8_t results[2];
  bool has_pairs;
  // The node that each step came from, which the root keeps alive.
  SEXP sources[MAX_WEIGHT];
  size_t n_steps;
  cost_t cost;
  // What loops add to the weight, for one element at most.
  uint64_t loop_work;
  // Whether any step is in double precision.
  bool has_doubles;
  uint64_t longest_buffer;
  // The largest position that the kernel may compute.
  uint64_t reach;
} plan_t;

// Makes it the plan of no steps.
void plan_clear(plan_t *plan);

// `other` is R_NilValue, or a node of the same length to evaluate with the first. False if the
// graph is too large for one kernel. Runs no R code.
bool plan_build(plan_t *plan, SEXP node, SEXP other);

// Whether positions need 64 bits.
static inline bool plan_is_wide(const plan_t *plan) {
  return plan->reach > INT32_MAX;
}

// About how many operations one element takes at most, with the kernel's own.
static inline uint64_t plan_work(const plan_t *plan) {
  return 4 + plan->cost.weight + plan->loop_work;
}

kernel_arg_t plan_position(const plan_t *plan, uint64_t position);

// Writes the steps' arguments and returns their number. The scope holds their buffers.
size_t plan_arguments(const plan_t *plan, kernel_arg_t *args);

// Whether the bounds in `cost` show that a graph fits one kernel.
bool cost_fits(const cost_t *cost);

// The bounds for a node whose operands are set.
cost_t cost_estimate(SEXP node);

#endif
