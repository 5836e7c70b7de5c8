#include "plan.h"

#include "../runtime/system/count.h"
#include "../runtime/system/fields.h"
#include "../runtime/system/scalar.h"

#include <math.h>

enum { SCALAR_BYTES = 8, TERM_BYTES = 32 };

// What R code calls each kind of step.
static const char *const step_names[] = {
    [STEP_LOAD] = "load",           [STEP_CONSTANT] = "constant", [STEP_VIEW] = "view",
    [STEP_OPERATION] = "operation", [STEP_GATHER] = "gather",     [STEP_TABLE] = "table"};

static uint64_t pass;

bool cost_fits(const cost_t *cost) {
  return cost->weight <= MAX_WEIGHT && cost->argument_bytes <= MAX_ARGUMENT_BYTES &&
         cost->n_buffers <= MAX_BUFFERS;
}

void cost_add(cost_t *total, cost_t more) {
  total->weight += more.weight;
  total->argument_bytes += more.argument_bytes;
  total->n_buffers += more.n_buffers;
  total->call_depth = (uint32_t)larger(total->call_depth, more.call_depth);
  total->retained_bytes += more.retained_bytes;
}

static const cost_t CONSTANT_COST = {.weight = 1, .argument_bytes = SCALAR_BYTES};

// Gives the cost of a fusing node without its operands.
static cost_t own_cost(SEXP node) {
  const node_t *data = node_data(node);
  if (data->kind == NODE_VIEW) {
    // The offset is padded to the alignment of a term.
    return (cost_t){.weight = 1 + data->n_terms,
                    .argument_bytes = (1 + data->n_terms) * TERM_BYTES};
  }
  if (data->kind == NODE_GATHER) {
    return CONSTANT_COST;
  }
  const operation_t *operation = node_operation(node);
  uint32_t n_lengths = operation->positional;
  for (size_t i = 0; i < operation->arity; i++) {
    n_lengths += operation->is_table[i];
  }
  return (cost_t){.weight = operation->weight, .argument_bytes = n_lengths * SCALAR_BYTES};
}

cost_t cost_estimate(SEXP node) {
  cost_t cost = own_cost(node);
  for (size_t i = 0; i < node_data(node)->n_operands; i++) {
    SEXP operand = node_operand(node, i);
    cost_add(&cost, operand == R_NilValue ? CONSTANT_COST : node_data(operand)->notes.cost);
  }
  return cost;
}

// Adds a step. This and the next two give a step's number, or 0 once the plan is too large.
static uint8_t add_step(plan_t *plan, SEXP node, step_t step, cost_t cost) {
  cost_add(&plan->cost, cost);
  if (!cost_fits(&plan->cost)) {
    return 0;
  }
  plan->has_doubles |= element_needs_fp64(step.type) || element_needs_fp64(step.domain);
  plan->sources[plan->n_steps] = node;
  plan->steps[plan->n_steps++] = step;
  return (uint8_t)plan->n_steps;
}

static uint8_t visit(plan_t *plan, SEXP node, uint8_t position);

// NOLINTBEGIN(misc-no-recursion): a graph is no deeper than MAX_WEIGHT

// Adds the steps of an operation's operands, and then its own.
static uint8_t visit_operation(plan_t *plan, SEXP node, uint8_t position) {
  const node_t *data = node_data(node);
  const operation_t *operation = node_operation(node);
  step_t step = {.key = STRING_ELT(VECTOR_ELT(VECTOR_ELT(node, NODE_DEFINITION), OPERATION_KEY), 0),
                 .kind = STEP_OPERATION,
                 .type = data->type,
                 .domain = data->domain,
                 .position = operation->positional ? position : 0};
  for (uint32_t i = 0; i < data->n_operands; i++) {
    SEXP operand = node_operand(node, i);
    if (operand == R_NilValue) {
      const element_t type = operation->fixed[i] == NO_ELEMENT ? data->domain : operation->fixed[i];
      step.operands[i] = add_step(
          plan, node, (step_t){.kind = STEP_CONSTANT, .type = type, .detail = i}, CONSTANT_COST);
    } else if (operation->is_table[i]) {
      const node_t *table = node_data(operand);
      plan->max_position = larger(table->length, plan->max_position);
      step.operands[i] = add_step(plan, operand, (step_t){.kind = STEP_TABLE, .type = table->type},
                                  table->notes.cost);
    } else {
      step.operands[i] = visit(plan, operand, position);
    }
    if (step.operands[i] == 0) {
      return 0;
    }
  }
  plan->loop_work += data->loop_work;
  plan->has_pairs |= operation->paired && position == 0;
  return add_step(plan, node, step, own_cost(node));
}

// Adds the steps that give a node's values at a position, unless the plan has them already.
static uint8_t visit(plan_t *plan, SEXP node, uint8_t position) {
  node_t *data = node_data(node);
  notes_t *notes = &data->notes;
  if (notes->seen_pass == pass && notes->seen_position == position) {
    return notes->seen_step;
  }
  plan->max_position = larger(data->length, plan->max_position);
  uint8_t step = 0;
  if (node_is_loaded(data)) {
    plan->longest_buffer = larger(data->length, plan->longest_buffer);
    cost_t cost = notes->cost;
    cost.retained_bytes *= notes->seen_pass != pass;
    step = add_step(plan, node,
                    (step_t){.kind = STEP_LOAD, .type = data->type, .position = position}, cost);
  } else if (data->kind == NODE_VIEW) {
    step = add_step(plan, node,
                    (step_t){.kind = STEP_VIEW, .position = position, .detail = data->n_terms},
                    own_cost(node));
    step = step ? visit(plan, node_operand(node, 0), step) : 0;
  } else if (data->kind == NODE_GATHER) {
    step = visit(plan, node_operand(node, 1), position);
    step = step ? add_step(plan, node, (step_t){.kind = STEP_GATHER, .operands = {step}},
                           own_cost(node))
                : 0;
    step = step ? visit(plan, node_operand(node, 0), step) : 0;
  } else {
    step = visit_operation(plan, node, position);
  }
  notes->seen_pass = pass;
  notes->seen_position = position;
  notes->seen_step = step;
  return step;
}

// NOLINTEND(misc-no-recursion)

void plan_clear(plan_t *plan) {
  plan->n_steps = 0;
  plan->results[0] = plan->results[1] = 0;
  plan->cost = (cost_t){0};
  plan->loop_work = 0;
  plan->longest_buffer = 0;
  plan->max_position = 0;
  plan->has_pairs = false;
  plan->has_doubles = false;
}

bool plan_build(plan_t *plan, SEXP node, SEXP other) {
  pass++;
  plan_clear(plan);
  plan->results[0] = visit(plan, node, 0);
  plan->results[1] = other != R_NilValue && plan->results[0] ? visit(plan, other, 0) : 0;
  return plan->results[other != R_NilValue] != 0;
}

kernel_arg_t plan_position(const plan_t *plan, uint64_t position) {
  return plan_is_wide(plan)
             ? (kernel_arg_t){.size = sizeof(uint64_t), .value.wide = {position}}
             : (kernel_arg_t){.size = sizeof(uint32_t), .value.narrow = {(uint32_t)position}};
}

kernel_arg_t element_argument(double value, element_t type) {
  const element_type_t *element = &element_types[type];
  kernel_arg_t arg = {.size = type_bytes(element->device)};
  if (element_needs_fp64(type)) {
    arg.value.real = value;
  } else if (!element->is_real) {
    arg.value.integer = isnan(value)                ? NA_INTEGER
                        : element->r_type == LGLSXP ? value != 0
                                                    : (int32_t)value;
  } else if (scalars_convert(SCALAR_DOUBLE, &value, SCALAR_FLOAT, &arg.value, 1) == 0) {
    arg.value.single = value > 0 ? INFINITY : -INFINITY;
  }
  return arg;
}

// Makes the argument for a view's term. A device divides slowly, so that carries Granlund and
// Montgomery's multiplier and shift for its extent: see take_digit() in lanes.h.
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
      *next++ = element_argument(node_constants(plan->sources[i])[step->detail], step->type);
    } else if (step->kind == STEP_VIEW) {
      *next++ = plan_position(plan, data->offset);
      for (size_t j = 0; j < data->n_terms; j++) {
        *next++ = term_argument(data->terms[j], plan_is_wide(plan));
      }
    } else if (node_operation(plan->sources[i])->positional) {
      *next++ = plan_position(plan, data->length);
    }
  }
  return (size_t)(next - args);
}

// Describes one step, which came from that node.
static SEXP describe_step(const step_t *step, SEXP node) {
  SEXP described =
      PROTECT(FIELDS("kind", "type", "domain", "position", "n_terms", "operands", "operation"));
  set_field(described, "kind", Rf_mkString(step_names[step->kind]));
  set_field(described, "type", element_types[step->type].name);
  set_field(described, "domain", element_types[step->domain].name);
  set_field(described, "position", Rf_ScalarInteger(step->position));
  set_field(described, "n_terms", Rf_ScalarInteger((int)node_data(node)->n_terms));
  R_xlen_t count = 0;
  while (count < MAX_OPERANDS && step->operands[count] != 0) {
    count++;
  }
  SEXP operands = set_field(described, "operands", Rf_allocVector(INTSXP, count));
  for (R_xlen_t i = 0; i < count; i++) {
    INTEGER(operands)[i] = step->operands[i];
  }
  if (step->kind == STEP_OPERATION) {
    set_field(described, "operation",
              VECTOR_ELT(VECTOR_ELT(node, NODE_DEFINITION), OPERATION_DEFINITION));
  }
  UNPROTECT(1);
  return described;
}

SEXP plan_describe(const plan_t *plan) {
  SEXP steps = PROTECT(Rf_allocVector(VECSXP, (R_xlen_t)plan->n_steps));
  for (size_t i = 0; i < plan->n_steps; i++) {
    SET_VECTOR_ELT(steps, (R_xlen_t)i, describe_step(&plan->steps[i], plan->sources[i]));
  }
  UNPROTECT(1);
  return steps;
}
