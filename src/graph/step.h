// Plans: the part of a graph that one kernel works out, as a list of steps. plan.h makes them.
//
// The steps hold no value and no length, so they are also the key under which the kernel is cached.
#ifndef ROPENCL_STEP_H
#define ROPENCL_STEP_H

#include "../runtime/programs/direct.h"
#include "operation.h"
#include "reduction.h"

// These bound a kernel's compile time, and keep its arguments within the 1024 bytes that every
// device takes.
enum { MAX_WEIGHT = 128, MAX_ARGUMENT_BYTES = 896, MAX_BUFFERS = 24, SCALAR_BYTES = 8 };

enum { MAX_AXES = 8, MAX_POSITIONS = 96, MAX_VISITS = 2 * MAX_WEIGHT };

// R/graph-steps.R has the code of the kinds that give values, R/graph-positions.R of those that
// give positions, and R/graph-sweep.R of the last four, which write to buffers.
#define STEP_KINDS(X) \
  X(STEP_LOAD, "load") \
  X(STEP_CONSTANT, "constant") \
  X(STEP_TABLE, "table") \
  X(STEP_GIVEN, "given") \
  X(STEP_OPERATION, "operation") \
  X(STEP_SELECT, "select") \
  X(STEP_MEMBER, "member") \
  X(STEP_QUOTIENT, "quotient") \
  X(STEP_REMAINDER, "remainder") \
  X(STEP_POSITION, "position") \
  X(STEP_SLICE, "slice") \
  X(STEP_GATHER, "gather") \
  X(STEP_STORE, "store") \
  X(STEP_REDUCE, "reduce") \
  X(STEP_MERGE, "merge") \
  X(STEP_ACCUMULATE, "accumulate")

#define STEP_CONSTANT_OF(constant, name) constant,
typedef enum { STEP_KINDS(STEP_CONSTANT_OF) } step_kind_t;

// Steps are numbered from 1. Step 0 stands for the position of the element or line that is being
// worked out. There is no padding, since steps are compared as bytes.
typedef struct {
  // The key of an operation, as a CHARSXP, or NULL.
  SEXP key;
  uint8_t kind;
  element_t type;
  element_t domain;
  // The step that gives the position which it works at.
  uint8_t position;
  // For a step that writes: the member that it loops over, or 0.
  uint8_t member;
  method_t method;
  // Whether a slice skips elements, or whether an accumulator or a merge has several results.
  bool is_spread;
  uint8_t n_operands;
  uint8_t operands[MAX_OPERANDS];
} step_t;

// What a step stands for in one launch.
typedef struct {
  // The node that it came from, which the root keeps alive. R_NilValue if it gives a position.
  SEXP source;
  // For a position: a bound above it, or 0 if none is known.
  uint64_t extent;
  // For a digit of step 0: what that moves by when this does by one. Else 0.
  uint64_t place;
  // Its arguments among the plan's `numbers`.
  uint8_t first_number;
  uint8_t n_numbers;
  // Which of its node's constants a constant is.
  uint8_t constant;
} binding_t;

// A position, as an offset plus a multiple of each of some steps, which are in order.
typedef struct {
  int64_t offset;
  int64_t strides[MAX_AXES];
  uint8_t axes[MAX_AXES];
  uint8_t n_axes;
} affine_t;

// A sweep goes through `n_lines` lines: the rows of matrices, or else their columns.
typedef struct {
  uint64_t n_lines;
  bool by_row;
  // The longest line that the kernel may reduce for other steps to use. With 0 there are none.
  uint64_t max_extent;
  // Whether a line's own values may be worked out in the kernel, however many elements read them.
  bool hoists;
} space_t;

// All that grows as steps are added, so that those can be taken back.
typedef struct {
  size_t n_steps;
  size_t n_numbers;
  size_t n_positions;
  size_t n_visits;
  size_t n_needs;
  cost_t cost;
  // What loops add to the weight, for one element at most.
  uint64_t loop_work;
  uint64_t longest_buffer;
  // The largest position that the kernel may compute.
  uint64_t max_position;
  // How many values it works out once for a line, for all of that line's elements.
  size_t n_hoisted;
  // The length of the longest node that it has met twice.
  uint64_t longest_shared;
  // Of the lines' own nodes among the first so many visits, the costliest that it has met again.
  size_t n_earlier_visits;
  SEXP heaviest_shared;
  // Whether any step is paired, and whether any is in double precision.
  bool has_pairs;
  bool has_doubles;
  // Whether it has outgrown one kernel. Its steps then mean nothing.
  bool is_too_large;
} tally_t;

typedef struct {
  // The first node that `evaluate()` gives, or R_NilValue.
  SEXP root;
  // The node whose values the kernel has itself worked out, and hands to an epilogue. Or NULL.
  SEXP given;
  space_t space;
  tally_t tally;
  // Both by the step's number. The first of `steps` is not used.
  step_t steps[1 + MAX_WEIGHT];
  binding_t bindings[1 + MAX_WEIGHT];
  uint64_t numbers[MAX_ARGUMENT_BYTES / SCALAR_BYTES];
  affine_t positions[MAX_POSITIONS];
  struct {
    SEXP node;
    uint8_t position;
    uint8_t step;
  } visits[MAX_VISITS];
  // The nodes that it loads, but that have no values yet.
  SEXP needs[MAX_BUFFERS];
  // The steps that give the results of `evaluate()`, or 0 for none.
  uint8_t results[2];
  // What each step that writes has been given to write to.
  buffer_t *outputs[1 + MAX_WEIGHT];
} plan_t;

// Makes it the plan of no steps.
void plan_clear(plan_t *plan, space_t space);

// Adds a step and gives its number, which is 0 if the plan is too large. `cost` is apart from that
// of the `binding`'s numbers, which are copied from `numbers`.
uint8_t plan_add(plan_t *plan, step_t step, binding_t binding, const uint64_t *numbers,
                 cost_t cost);

// Tells whether a step writes to a buffer.
static inline bool step_writes(const step_t *step) {
  return step->kind >= STEP_STORE;
}

// Tells whether positions need 64 bits.
static inline bool plan_is_wide(const plan_t *plan) {
  return plan->tally.max_position > INT32_MAX;
}

// Gives about how many operations one element takes at most, with the kernel's own.
static inline uint64_t plan_work(const plan_t *plan) {
  return 4 + plan->tally.cost.weight + plan->tally.loop_work;
}

// Gives a number that mostly differs between plans of other shapes, and is the same in every
// process.
uint32_t plan_hash(const plan_t *plan);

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

// Adds a cost to another.
void cost_add(cost_t *total, cost_t more);

#endif
