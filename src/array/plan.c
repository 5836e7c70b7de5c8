#include "plan.h"

#include "../runtime/system/count.h"
#include "../runtime/system/scalar.h"
#include "operation.h"

#include <math.h>

enum { SCALAR_BYTES = 8, TERM_BYTES = 32 };

static uint64_t pass;

bool cost_fits(const cost_t *cost) {
  return cost->weight <= MAX_WEIGHT && cost->argument_bytes <= MAX_ARGUMENT_BYTES &&
         cost->n_buffers <= MAX_BUFFERS;
}

static void add_cost(cost_t *total, cost_t more) {
  total->weight += more.weight;
  total->argument_bytes += more.argument_bytes;
  total->n_buffers += more.n_buffers;
  total->retained_bytes += more.retained_bytes;
}

static const cost_t CONSTANT_COST = {1, SCALAR_BYTES, 0, 0};

static cost_t own_cost(const node_t *data) {
  if (data->kind == NODE_VIEW) {
    // The offset is padded to the alignment of a term.
    return (cost_t){1 + data->n_terms, (1 + data->n_terms) * TERM_BYTES, 0, 0};
  }
  if (data->kind == NODE_GATHER) {
    return CONSTANT_COST;
  }
  if (data->kind == NODE_OPERATION) {
    const operation_t *operation = operation_at(data->operation);
    uint64_t n_lengths = operation->positional;
    for (size_t i = 0; i < operation->arity; i++) {
      n_lengths += is_table(operation, i);
    }
    return (cost_t){operation->weight, n_lengths * SCALAR_BYTES, 0, 0};
  }
  return data->cost;
}

cost_t cost_estimate(SEXP node) {
  const node_t *data = node_data(node);
  cost_t cost = own_cost(data);
  for (size_t i = 0; i < data->n_operands; i++) {
    SEXP operand = node_operand(node, i);
    add_cost(&cost, operand == R_NilValue ? CONSTANT_COST : node_data(operand)->cost);
  }
  return cost;
}

// This and the next two give a step's number, or 0 once the plan is too large.
static uint8_t add_step(plan_t *plan, SEXP node, step_t step, cost_t cost) {
  add_cost(&plan->cost, cost);
  if (!cost_fits(&plan->cost)) {
    return 0;
  }
  plan->has_doubles |= step.type == VALUE_DOUBLE || step.domain == VALUE_DOUBLE;
  plan->sources[plan->n_steps] = node;
  plan->steps[plan->n_steps++] = step;
  return (uint8_t)plan->n_steps;
}

static uint8_t visit(plan_t *plan, SEXP node, uint8_t position);

// NOLINTNEXTLINE(misc-no-recursion): a graph is no deeper than MAX_WEIGHT
static uint8_t visit_operation(plan_t *plan, SEXP node, uint8_t position) {
  const node_t *data = node_data(node);
  const operation_t *operation = operation_at(data->operation);
  step_t step = {STEP_OPERATION,
                 (uint8_t)data->type,
                 operation->positional ? position : 0,
                 (uint8_t)data->operation,
                 data->domain,
                 {0},
                 (uint8_t)(data->operation >> 8)};
  for (size_t i = 0; i < data->n_operands; i++) {
    SEXP operand = node_operand(node, i);
    const value_type_t type =
        operation->fixed[i] == VALUE_TYPES ? (value_type_t)data->domain : operation->fixed[i];
    if (operand == R_NilValue) {
      step.operands[i] =
          add_step(plan, node, (step_t){STEP_CONSTANT, (uint8_t)type, 0, (uint8_t)i, 0, {0}, 0},
                   CONSTANT_COST);
    } else if (is_table(operation, i)) {
      const node_t *table = node_data(operand);
      plan->reach = larger(table->length, plan->reach);
      step.operands[i] = add_step(
          plan, operand, (step_t){STEP_TABLE, (uint8_t)table->type, 0, 0, 0, {0}, 0}, table->cost);
    } else {
      step.operands[i] = visit(plan, operand, position);
    }
    if (step.operands[i] == 0) {
      return 0;
    }
  }
  plan->loop_work += data->loop_work;
  plan->has_pairs |= operation->paired && position == 0;
  return add_step(plan, node, step, own_cost(data));
}

// NOLINTNEXTLINE(misc-no-recursion): as above
static uint8_t visit(plan_t *plan, SEXP node, uint8_t position) {
  node_t *data = node_data(node);
  if (data->seen.pass == pass && data->seen.position == position) {
    return data->seen.step;
  }
  plan->reach = larger(data->length, plan->reach);
  uint8_t step = 0;
  if (data->kind == NODE_STORED) {
    plan->longest_buffer = larger(data->length, plan->longest_buffer);
    cost_t cost = data->cost;
    cost.retained_bytes *= data->seen.pass != pass;
    step = add_step(plan, node, (step_t){STEP_LOAD, (uint8_t)data->type, position, 0, 0, {0}, 0},
                    cost);
  } else if (data->kind == NODE_VIEW) {
    step = add_step(plan, node, (step_t){STEP_VIEW, 0, position, (uint8_t)data->n_terms, 0, {0}, 0},
                    own_cost(data));
    step = step ? visit(plan, node_operand(node, 0), step) : 0;
  } else if (data->kind == NODE_GATHER) {
    step = visit(plan, node_operand(node, 1), position);
    step = step ? add_step(plan, node, (step_t){STEP_GATHER, 0, 0, 0, 0, {step}, 0}, own_cost(data))
                : 0;
    step = step ? visit(plan, node_operand(node, 0), step) : 0;
  } else {
    step = visit_operation(plan, node, position);
  }
  data->seen.pass = pass;
  data->seen.position = position;
  data->seen.step = step;
  return step;
}

void plan_clear(plan_t *plan) {
  plan->n_steps = 0;
  plan->results[0] = plan->results[1] = 0;
  plan->cost = (cost_t){0};
  plan->loop_work = 0;
  plan->longest_buffer = 0;
  plan->has_pairs = false;
  plan->has_doubles = false;
}

bool plan_build(plan_t *plan, SEXP node, SEXP other) {
  pass++;
  plan_clear(plan);
  plan->reach = 0;
  plan->results[0] = visit(plan, node, 0);
  plan->results[1] = other != R_NilValue && plan->results[0] ? visit(plan, other, 0) : 0;
  return plan->results[other != R_NilValue] != 0;
}

kernel_arg_t plan_position(const plan_t *plan, uint64_t position) {
  return plan_is_wide(plan)
             ? (kernel_arg_t){.size = sizeof(uint64_t), .value.wide = {position}}
             : (kernel_arg_t){.size = sizeof(uint32_t), .value.narrow = {(uint32_t)position}};
}

static kernel_arg_t constant_argument(double value, value_type_t type) {
  kernel_arg_t arg = {.size = type == VALUE_DOUBLE ? sizeof(double) : sizeof(int32_t)};
  if (type == VALUE_DOUBLE) {
    arg.value.real = value;
  } else if (type != VALUE_FLOAT) {
    arg.value.integer = isnan(value)            ? NA_INTEGER
                        : type == VALUE_LOGICAL ? value != 0
                                                : (int32_t)value;
  } else if (scalars_convert(SCALAR_DOUBLE, &value, SCALAR_FLOAT, &arg.value, 1) == 0) {
    arg.value.single = value > 0 ? INFINITY : -INFINITY;
  }
  return arg;
}

// A device divides slowly, so a term carries Granlund and Montgomery's multiplier and shift for
// its extent: see take_digit() in lanes.h.
static kernel_arg_t term_argument(term_t term, bool wide) {
  uint64_t shift = 0;
  while (((uint64_t)1 << shift) < term.extent) {
    shift++;
  }
  uint64_t remainder = ((uint64_t)1 << shift) - term.extent;
  if (!wide) {
    const uint64_t multiplier = (remainder << 32) / term.extent + 1;
    return (kernel_arg_t){.size = 4 * sizeof(uint32_t),
                          .value.narrow = {(uint32_t)term.extent, (uint32_t)multiplier,
                                           (uint32_t)shift, (uint32_t)term.stride}};
  }
  uint64_t quotient = 0;
  for (size_t bit = 0; bit < 64; bit++) {
    remainder *= 2;
    quotient = 2 * quotient + (remainder >= term.extent);
    remainder -= remainder >= term.extent ? term.extent : 0;
  }
  return (kernel_arg_t){.size = 4 * sizeof(uint64_t),
                        .value.wide = {term.extent, quotient + 1, shift, term.stride}};
}

size_t plan_arguments(const plan_t *plan, kernel_arg_t *args) {
  kernel_arg_t *next = args;
  for (size_t i = 0; i < plan->n_steps; i++) {
    const step_t *step = &plan->steps[i];
    const node_t *data = node_data(plan->sources[i]);
    if (step->kind == STEP_LOAD) {
      *next++ = (kernel_arg_t){.buffer = node_buffer(plan->sources[i])};
    } else if (step->kind == STEP_TABLE) {
      *next++ = (kernel_arg_t){.buffer = node_buffer(plan->sources[i])};
      *next++ = plan_position(plan, data->length);
    } else if (step->kind == STEP_GATHER) {
      *next++ = plan_position(plan, node_data(node_operand(plan->sources[i], 0))->length);
    } else if (step->kind == STEP_CONSTANT) {
      *next++ =
          constant_argument(node_constants(plan->sources[i])[step->code], (value_type_t)step->type);
    } else if (step->kind == STEP_VIEW) {
      *next++ = plan_position(plan, data->offset);
      for (size_t j = 0; j < data->n_terms; j++) {
        *next++ = term_argument(data->terms[j], plan_is_wide(plan));
      }
    } else if (operation_at(data->operation)->positional) {
      *next++ = plan_position(plan, data->length);
    }
  }
  return (size_t)(next - args);
}
