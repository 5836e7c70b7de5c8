#include "step.h"

#include "../runtime/system/count.h"
#include "../runtime/system/fields.h"
#include "../runtime/system/scalar.h"

#include <math.h>

// What R code calls each kind of step.
#define STEP_NAME(constant, name) name,
static const char *const step_names[] = {STEP_KINDS(STEP_NAME)};

bool cost_fits(const cost_t *cost) {
  return cost->weight <= MAX_WEIGHT && cost->argument_bytes <= MAX_ARGUMENT_BYTES &&
         cost->n_buffers <= MAX_BUFFERS;
}

void cost_add(cost_t *total, cost_t more) {
  total->weight += more.weight;
  total->argument_bytes += more.argument_bytes;
  total->n_buffers += more.n_buffers;
  total->depth = (uint16_t)larger(total->depth, more.depth);
  total->n_views = (uint16_t)smaller(total->n_views + more.n_views, MAX_WEIGHT);
  total->retained_bytes += more.retained_bytes;
}

void plan_clear(plan_t *plan, space_t space) {
  plan->root = R_NilValue;
  plan->given = NULL;
  plan->space = space;
  plan->tally = (tally_t){.n_positions = 1, .max_position = space.n_lines};
  plan->steps[0] = (step_t){0};
  plan->bindings[0] = (binding_t){.source = R_NilValue, .extent = space.n_lines, .place = 1};
  plan->positions[0] = (affine_t){.strides = {1}, .n_axes = 1};
  plan->results[0] = plan->results[1] = 0;
}

uint8_t plan_add(plan_t *plan, step_t step, binding_t binding, const uint64_t *numbers,
                 cost_t cost) {
  tally_t *tally = &plan->tally;
  cost.argument_bytes += binding.n_numbers * SCALAR_BYTES;
  cost_add(&tally->cost, cost);
  tally->is_too_large |= !cost_fits(&tally->cost);
  if (tally->is_too_large) {
    return 0;
  }
  tally->has_doubles |=
      element_needs_fp64(step.type) || element_needs_fp64(step.domain) || step.method.is_wide;
  binding.source = binding.source ? binding.source : R_NilValue;
  binding.first_number = (uint8_t)tally->n_numbers;
  for (size_t i = 0; i < binding.n_numbers; i++) {
    plan->numbers[tally->n_numbers++] = numbers[i];
  }
  plan->steps[++tally->n_steps] = step;
  plan->bindings[tally->n_steps] = binding;
  return (uint8_t)tally->n_steps;
}

uint32_t plan_hash(const plan_t *plan) {
  uint32_t hash = 0;
  for (size_t k = 1; k <= plan->tally.n_steps; k++) {
    const step_t *step = &plan->steps[k];
    hash = hash * 65599 + step->kind + 16U * step->operands[0] + 4096U * step->operands[1];
  }
  return hash;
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

// Writes the two arguments that stand for a divisor. A device divides slowly, so they are Granlund
// and Montgomery's multiplier and shift: see quotient_of() in lanes.h.
static void divisor_arguments(const plan_t *plan, uint64_t divisor, kernel_arg_t *args) {
  uint64_t shift = 0;
  while (((uint64_t)1 << shift) < divisor) {
    shift++;
  }
  uint64_t remainder = ((uint64_t)1 << shift) - divisor;
  uint64_t quotient = plan_is_wide(plan) ? 0 : (remainder << 32) / divisor;
  for (size_t bit = 0; plan_is_wide(plan) && bit < 64; bit++) {
    remainder *= 2;
    quotient = 2 * quotient + (remainder >= divisor);
    remainder -= remainder >= divisor ? divisor : 0;
  }
  args[0] = plan_position(plan, quotient + 1);
  args[1] = plan_position(plan, shift);
}

size_t plan_arguments(const plan_t *plan, kernel_arg_t *args) {
  kernel_arg_t *next = args;
  for (size_t k = 1; k <= plan->tally.n_steps; k++) {
    const step_t *step = &plan->steps[k];
    const binding_t *binding = &plan->bindings[k];
    if (step->kind == STEP_LOAD || step->kind == STEP_TABLE || step->kind == STEP_MERGE) {
      *next++ = (kernel_arg_t){.buffer = node_buffer(binding->source)};
    } else if (step->kind == STEP_CONSTANT) {
      *next++ = element_argument(node_constants(binding->source)[binding->constant], step->type);
    }
    if (step_writes(step)) {
      *next++ = (kernel_arg_t){.buffer = plan->outputs[k], .is_written = true};
    }
    const uint64_t *numbers = &plan->numbers[binding->first_number];
    if (step->kind == STEP_QUOTIENT) {
      divisor_arguments(plan, numbers[0], next);
      next += 2;
    }
    for (size_t i = 0; step->kind != STEP_QUOTIENT && i < binding->n_numbers; i++) {
      *next++ = plan_position(plan, numbers[i]);
    }
  }
  return (size_t)(next - args);
}

// Describes one step.
static SEXP describe_step(const step_t *step, const binding_t *binding) {
  SEXP described = PROTECT(FIELDS("kind", "type", "domain", "position", "member", "is_spread",
                                  "n_numbers", "operands", "operation", "method"));
  set_field(described, "kind", Rf_mkString(step_names[step->kind]));
  set_field(described, "type", element_types[step->type].name);
  set_field(described, "domain", element_types[step->domain].name);
  set_field(described, "position", Rf_ScalarInteger(step->position));
  set_field(described, "member", Rf_ScalarInteger(step->member));
  set_field(described, "is_spread", Rf_ScalarLogical(step->is_spread));
  set_field(described, "n_numbers",
            Rf_ScalarInteger(step->kind == STEP_QUOTIENT ? 2 : binding->n_numbers));
  SEXP operands = set_field(described, "operands", Rf_allocVector(INTSXP, step->n_operands));
  for (size_t i = 0; i < step->n_operands; i++) {
    INTEGER(operands)[i] = step->operands[i];
  }
  if (step->kind == STEP_OPERATION) {
    set_field(described, "operation",
              VECTOR_ELT(VECTOR_ELT(binding->source, NODE_DEFINITION), OPERATION_DEFINITION));
  } else if (step->kind > STEP_STORE) {
    set_field(described, "method", method_describe(step->method));
  }
  UNPROTECT(1);
  return described;
}

SEXP plan_describe(const plan_t *plan) {
  SEXP steps = PROTECT(Rf_allocVector(VECSXP, (R_xlen_t)plan->tally.n_steps));
  for (size_t k = 1; k <= plan->tally.n_steps; k++) {
    SET_VECTOR_ELT(steps, (R_xlen_t)k - 1, describe_step(&plan->steps[k], &plan->bindings[k]));
  }
  UNPROTECT(1);
  return steps;
}
