#include "plan.h"

#include "../runtime/memory/allocator.h"
#include "../runtime/system/count.h"
#include "position.h"

// Up to this weight, a node that reads no buffer is as quick to work out as to load.
enum { CHEAP_WEIGHT = 4 };

// Each line may work out the same number for itself, if they are so few. It may merge the same
// total if that makes no more steps than this in all.
enum { MAX_SHARING_LINES = 1 << 12, MAX_SHARED_MERGE = 1 << 17 };

// What a term of a view may take: a quotient, a remainder and a stride.
enum { TERM_WEIGHT = 2, TERM_BYTES = 4 * SCALAR_BYTES };

static const cost_t CONSTANT_COST = {.weight = 1, .argument_bytes = SCALAR_BYTES};
static const cost_t BUFFER_COST = {.weight = 1, .argument_bytes = SCALAR_BYTES, .n_buffers = 1};

// Numbers the plans, so that a node can tell whether the present one has met it.
static uint64_t pass;

cost_t cost_of_loading(cost_t own) {
  cost_t cost = BUFFER_COST;
  cost.depth = own.depth + 1;
  cost.retained_bytes = own.retained_bytes;
  return cost;
}

bool is_as_quick_as_loading(const node_t *data) {
  return data->notes.cost.weight <= CHEAP_WEIGHT && data->notes.cost.n_buffers == 0;
}

bool repeats_work(SEXP node) {
  const node_t *data = node_data(node);
  if (data->kind != NODE_VIEW && data->kind != NODE_GATHER) {
    return false;
  }
  SEXP operand = node_operand(node, 0);
  const node_t *source = node_data(operand);
  const bool only_loads =
      node_is_loaded(source) ||
      (source->kind == NODE_VIEW && node_is_loaded(node_data(node_operand(operand, 0))));
  return data->length / 2 >= source->length && !only_loads && !is_as_quick_as_loading(source) &&
         allocator_has_room(node_context(node), 2 * node_bytes(source));
}

// Tells whether a view, a gather or an update reads each element of its operand about once at most.
static bool is_shifted(SEXP node) {
  return node_data(node)->length / 2 < node_data(node_operand(node, 0))->length;
}

// Gives a bound on the cost of a fusing node without its operands.
static cost_t own_cost(SEXP node) {
  const node_t *data = node_data(node);
  if (data->kind == NODE_OPERATION) {
    const operation_t *operation = node_operation(node);
    uint32_t n_lengths = operation->positional;
    for (size_t i = 0; i < operation->arity; i++) {
      n_lengths += operation->is_table[i];
    }
    return (cost_t){.weight = operation->weight, .argument_bytes = n_lengths * SCALAR_BYTES};
  }
  const uint32_t n_terms = data->n_terms * (data->kind == NODE_UPDATE ? 2 : 1);
  return (cost_t){.weight = 1 + n_terms * TERM_WEIGHT,
                  .argument_bytes = 2 * SCALAR_BYTES + n_terms * TERM_BYTES,
                  .n_views = is_shifted(node)};
}

cost_t cost_estimate(SEXP node) {
  cost_t cost = own_cost(node);
  for (size_t i = 0; i < node_data(node)->n_operands; i++) {
    SEXP operand = node_operand(node, i);
    cost_add(&cost, operand == R_NilValue          ? CONSTANT_COST
                    : i == 0 && repeats_work(node) ? cost_of_loading(node_data(operand)->notes.cost)
                                                   : node_data(operand)->notes.cost);
  }
  return cost;
}

// Notes a node that a step reads from its buffer, and gives what that costs.
static cost_t note_load(plan_t *plan, SEXP node) {
  const node_t *data = node_data(node);
  tally_t *tally = &plan->tally;
  tally->longest_buffer = larger(data->length, tally->longest_buffer);
  tally->max_position = larger(data->length, tally->max_position);
  size_t i = 0;
  while (!data->is_stored && i < tally->n_needs && plan->needs[i] != node) {
    i++;
  }
  if (!data->is_stored && i == tally->n_needs && i < MAX_BUFFERS) {
    plan->needs[tally->n_needs++] = node;
  }
  cost_t cost = node_is_loaded(data) ? data->notes.cost : cost_of_loading(data->notes.cost);
  cost.retained_bytes *= data->notes.seen_pass != pass;
  return cost;
}

// Adds the step that reads a node's buffer at a position.
static uint8_t add_load(plan_t *plan, SEXP node, uint8_t position) {
  const node_t *data = node_data(node);
  const step_t step = {.kind = STEP_LOAD,
                       .type = data->type,
                       .position = position_step(plan, position, data->length)};
  return plan_add(plan, step, (binding_t){.source = node}, NULL, note_load(plan, node));
}

// Tells whether the plan's line is the only position that a node can be read at there.
static bool is_of_line(const plan_t *plan, const node_t *data, uint8_t position) {
  return data->length == plan->space.n_lines && (position == 0 || data->length == 1);
}

bool plan_takes_merge(const plan_t *plan, SEXP node) {
  const node_t *data = node_data(node);
  const uint64_t n_lines = plan->space.n_lines;
  return plan->space.max_extent > 0 &&
         (data->length == n_lines ||
          (data->length == 1 && n_lines * data->n_parts <= MAX_SHARED_MERGE));
}

// Tells whether a reduction can be finished by the work-items of the line that reads it.
static bool can_inline(const plan_t *plan, SEXP node, uint8_t position) {
  const node_t *data = node_data(node);
  const reduction_t *reduction = node_reduction(node);
  const space_t *space = &plan->space;
  if (data->n_parts > 0 && data->length == 1) {
    return plan_takes_merge(plan, node);
  }
  return is_of_line(plan, data, position) && space->max_extent > 0 &&
         (data->n_parts > 0 || (reduction->extent <= space->max_extent &&
                                (reduction->of_rows == space->by_row || data->length == 1)));
}

static uint8_t visit(plan_t *plan, SEXP node, uint8_t position, bool is_loaded);

// NOLINTBEGIN(misc-no-recursion): each level adds to the plan, which is bounded

// Adds the steps of an operation's operands, and then its own.
static uint8_t visit_operation(plan_t *plan, SEXP node, uint8_t position) {
  const node_t *data = node_data(node);
  const operation_t *operation = node_operation(node);
  step_t step = {.key = STRING_ELT(VECTOR_ELT(VECTOR_ELT(node, NODE_DEFINITION), OPERATION_KEY), 0),
                 .kind = STEP_OPERATION,
                 .type = data->type,
                 .domain = data->domain,
                 .position =
                     operation->positional ? position_step(plan, position, data->length) : 0,
                 .n_operands = (uint8_t)data->n_operands};
  for (uint8_t i = 0; i < step.n_operands; i++) {
    SEXP operand = node_operand(node, i);
    if (operand == R_NilValue) {
      const element_t type = operation->fixed[i] == NO_ELEMENT ? data->domain : operation->fixed[i];
      step.operands[i] =
          plan_add(plan, (step_t){.kind = STEP_CONSTANT, .type = element_types[type].part},
                   (binding_t){.source = node, .constant = i}, NULL, CONSTANT_COST);
    } else if (operation->is_table[i]) {
      const node_t *table = node_data(operand);
      step.operands[i] = plan_add(plan, (step_t){.kind = STEP_TABLE, .type = table->type},
                                  (binding_t){.source = operand, .n_numbers = 1}, &table->length,
                                  note_load(plan, operand));
    } else {
      step.operands[i] = visit(plan, operand, position, false);
    }
  }
  plan->tally.loop_work += data->loop_work;
  plan->tally.has_pairs |= operation->paired && position == 0;
  return plan_add(plan, step, (binding_t){.source = node, .n_numbers = operation->positional},
                  &data->length, (cost_t){.weight = operation->weight});
}

// Adds the steps of the operand that a view or gather reads at a position.
static uint8_t visit_source(plan_t *plan, SEXP node, uint8_t position) {
  SEXP source = node_operand(node, 0);
  const bool repeats = repeats_work(node);
  const bool is_scalar = node_data(source)->length == 1 && plan->space.n_lines <= MAX_SHARING_LINES;
  const bool hoists =
      repeats && plan->space.hoists && (is_scalar || is_of_line(plan, node_data(source), position));
  plan->tally.n_hoisted += hoists;
  plan->tally.cost.n_views += is_shifted(node);
  return visit(plan, source, position, repeats && !hoists);
}

// Adds the steps of a gather.
static uint8_t visit_gather(plan_t *plan, SEXP node, uint8_t position) {
  const uint64_t extent = node_data(node_operand(node, 0))->length;
  const uint8_t index = visit(plan, node_operand(node, 1), position, false);
  plan->tally.max_position = larger(extent, plan->tally.max_position);
  const uint8_t step =
      plan_add(plan, (step_t){.kind = STEP_GATHER, .n_operands = 1, .operands = {index}},
               (binding_t){.extent = extent, .n_numbers = 1}, &extent, (cost_t){.weight = 1});
  return visit_source(plan, node, position_of_step(plan, step));
}

// Adds the step that finds a digit's place in a slice, and whether it has one.
static uint8_t add_slice(plan_t *plan, uint8_t digit, const slice_t *slice) {
  // With a shift that makes the first element a multiple of the step, one division serves.
  const uint64_t shift = (slice->by - slice->first % slice->by) % slice->by;
  step_t step = {.kind = STEP_SLICE, .is_spread = slice->by > 1, .n_operands = 1};
  step.operands[0] = position_step(plan, digit, slice->extent);
  if (step.is_spread) {
    const term_t whole = {slice->extent, 1};
    const uint8_t shifted = position_through(plan, digit, slice->extent, shift, &whole, 1);
    step.operands[1] = position_step(plan, shifted, slice->extent + shift);
    step.operands[0] = quotient_step(plan, step.operands[1], slice->by);
    step.n_operands = 2;
  }
  const uint64_t numbers[] = {(slice->first + shift) / slice->by, slice->count, slice->by};
  return plan_add(plan, step, (binding_t){.extent = slice->count, .n_numbers = 2 + step.is_spread},
                  numbers, (cost_t){.weight = 1});
}

// Adds the steps of an update, which choose between the old element and a new one.
static uint8_t visit_update(plan_t *plan, SEXP node, uint8_t position) {
  const node_t *data = node_data(node);
  const slice_t *slices = node_slices(node);
  term_t terms[MAX_SLICES];
  uint64_t stride = 1;
  for (size_t d = 0; d < data->n_terms; stride *= slices[d++].count) {
    terms[d] = (term_t){slices[d].extent, slices[d].count == slices[d].extent ? stride : 0};
  }
  uint8_t inner = position_through(plan, position, data->length, 0, terms, data->n_terms);
  step_t step = {.kind = STEP_SELECT, .type = data->type, .n_operands = 2};
  stride = 1;
  for (size_t d = 0; d < data->n_terms; stride *= slices[d++].count) {
    if (slices[d].count < slices[d].extent) {
      for (size_t other = 0; other <= d; other++) {
        terms[other].stride = other == d;
      }
      const uint8_t place = add_slice(
          plan, position_through(plan, position, data->length, 0, terms, d + 1), &slices[d]);
      step.operands[step.n_operands++] = place;
      inner = position_plus(plan, inner, place, (int64_t)stride);
    }
  }
  step.operands[0] = visit(plan, node_operand(node, 0), position, false);
  step.operands[1] = visit(plan, node_operand(node, 1), inner, false);
  return plan_add(plan, step, (binding_t){.source = node}, NULL,
                  (cost_t){.weight = 1, .n_views = 1});
}

// Adds a step of a reduction. It loops over so many members, or with 0 takes one value of each
// line.
static uint8_t add_reduction(plan_t *plan, SEXP node, step_kind_t kind, uint64_t n_members) {
  const node_t *data = node_data(node);
  const reduction_t *reduction = node_reduction(node);
  step_t step = {.kind = (uint8_t)kind,
                 .type = data->type,
                 .domain = reduction->domain,
                 .member = n_members > 0 ? member_step(plan, n_members) : 0,
                 .method = reduction->method,
                 .is_spread = kind != STEP_REDUCE && data->length > 1};
  cost_t cost = BUFFER_COST;
  if (kind == STEP_MERGE) {
    cost_add(&cost, BUFFER_COST);
    plan->tally.max_position = larger(data->length * n_members, plan->tally.max_position);
  } else {
    const uint8_t position = step.member ? position_of_member(plan, step.member) : 0;
    for (; step.n_operands < data->n_operands; step.n_operands++) {
      step.operands[step.n_operands] =
          visit(plan, node_operand(node, step.n_operands), position, false);
    }
  }
  // A mean divides by this, which may not fit a position.
  const uint64_t halves[] = {reduction->extent >> 31, reduction->extent & INT32_MAX};
  return plan_add(plan, step, (binding_t){.source = node, .n_numbers = 2}, halves, cost);
}

// Adds the step that finishes a reduction for the plan's line.
static uint8_t visit_reduction(plan_t *plan, SEXP node) {
  const uint64_t n_parts = node_data(node)->n_parts;
  return n_parts > 0 ? add_reduction(plan, node, STEP_MERGE, n_parts)
                     : add_reduction(plan, node, STEP_REDUCE, node_reduction(node)->extent);
}

// Finds the step that the plan has for a node at a position, or gives 0.
static uint8_t visited_step(plan_t *plan, SEXP node, uint8_t position) {
  const node_t *data = node_data(node);
  for (size_t i = data->notes.seen_pass == pass ? plan->tally.n_visits : 0; i-- > 0;) {
    if (plan->visits[i].node == node) {
      plan->tally.longest_shared = larger(data->length, plan->tally.longest_shared);
      if (plan->visits[i].position == position) {
        SEXP heaviest = plan->tally.heaviest_shared;
        if (position == 0 && data->length == plan->space.n_lines &&
            i < plan->tally.n_earlier_visits &&
            (!heaviest || data->notes.cost.weight > node_data(heaviest)->notes.cost.weight)) {
          plan->tally.heaviest_shared = node;
        }
        return plan->visits[i].step;
      }
    }
  }
  return 0;
}

// Notes the step that gives a node's values at a position, and gives it back.
static uint8_t note_visit(plan_t *plan, SEXP node, uint8_t position, uint8_t step) {
  tally_t *tally = &plan->tally;
  tally->is_too_large |= tally->n_visits == MAX_VISITS;
  if (!tally->is_too_large) {
    node_data(node)->notes.seen_pass = pass;
    plan->visits[tally->n_visits].node = node;
    plan->visits[tally->n_visits].position = position;
    plan->visits[tally->n_visits++].step = step;
  }
  return step;
}

// Adds the steps that give a node's values at a position, unless the plan has them already. If it
// `is_loaded`, they come from its buffer even if it could fuse.
static uint8_t visit(plan_t *plan, SEXP node, uint8_t position, bool is_loaded) {
  const node_t *data = node_data(node);
  const bool is_inlined = is_open_reduction(data) && can_inline(plan, node, position);
  position = is_inlined || is_of_line(plan, data, position) ? 0 : position;
  uint8_t step = visited_step(plan, node, position);
  if (step > 0 || plan->tally.is_too_large) {
    return step;
  }
  if (is_inlined) {
    plan->tally.n_hoisted++;
    step = visit_reduction(plan, node);
  } else if (node == plan->given) {
    step = plan_add(plan, (step_t){.kind = STEP_GIVEN, .type = data->type},
                    (binding_t){.source = node}, NULL, (cost_t){.weight = 1});
  } else if (is_loaded || node_is_loaded(data)) {
    step = add_load(plan, node, position);
  } else if (data->kind == NODE_VIEW) {
    step = visit_source(
        plan, node,
        position_through(plan, position, data->length, data->offset, data->terms, data->n_terms));
  } else {
    step = data->kind == NODE_GATHER   ? visit_gather(plan, node, position)
           : data->kind == NODE_UPDATE ? visit_update(plan, node, position)
                                       : visit_operation(plan, node, position);
  }
  return note_visit(plan, node, position, step);
}

// NOLINTEND(misc-no-recursion)

void plan_start(plan_t *plan, space_t space) {
  pass++;
  plan_clear(plan, space);
}

bool plan_build(plan_t *plan, SEXP node, SEXP other) {
  plan_start(plan, (space_t){.n_lines = node_data(node)->length, .by_row = true});
  plan->root = node;
  plan->results[0] = visit(plan, node, 0, false);
  plan->results[1] = other != R_NilValue ? visit(plan, other, 0, false) : 0;
  return !plan->tally.is_too_large;
}

bool plan_around(plan_t *plan, SEXP node, SEXP given, SEXP epilogue) {
  const uint64_t length = larger(node_data(node)->length, node_data(given)->length);
  plan_start(plan, (space_t){.n_lines = length, .by_row = true});
  plan->root = node;
  plan->given = given;
  plan->results[0] = visit(plan, node, 0, false);
  plan->results[1] = visit(plan, epilogue, 0, false);
  return !plan->tally.is_too_large;
}

bool plan_store(plan_t *plan, SEXP node) {
  const node_t *data = node_data(node);
  const uint64_t n_members = data->length / plan->space.n_lines;
  step_t step = {.kind = STEP_STORE, .type = data->type, .n_operands = 1};
  step.member = n_members > 1 ? member_step(plan, n_members) : 0;
  const uint8_t position = step.member ? position_of_member(plan, step.member) : 0;
  step.operands[0] = visit(plan, node, position, false);
  step.position = position_step(plan, position, data->length);
  plan_add(plan, step, (binding_t){.source = node}, NULL, BUFFER_COST);
  return !plan->tally.is_too_large;
}

bool plan_reduce(plan_t *plan, SEXP node) {
  note_visit(plan, node, 0, visit_reduction(plan, node));
  return !plan->tally.is_too_large;
}

bool plan_accumulate(plan_t *plan, SEXP node) {
  const uint64_t n_members = node_data(node_operand(node, 0))->length / plan->space.n_lines;
  add_reduction(plan, node, STEP_ACCUMULATE, n_members > 1 ? n_members : 0);
  return !plan->tally.is_too_large;
}

bool plan_writes(const plan_t *plan, SEXP node) {
  for (size_t k = 1; k <= plan->tally.n_steps; k++) {
    if (plan->bindings[k].source == node && step_writes(&plan->steps[k])) {
      return true;
    }
  }
  return false;
}
