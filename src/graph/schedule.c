#include "schedule.h"

#include "../runtime/memory/allocator.h"
#include "../runtime/objects/handle.h"
#include "../runtime/system/count.h"
#include "../runtime/system/error.h"
#include "../runtime/system/scope.h"
#include "../runtime/transfers/fill.h"
#include "call.h"
#include "dry_run.h"
#include "launch.h"
#include "waiting.h"

enum { MAX_CUT_BUILDS = 3, MAX_CALL_DEPTH = 16 };

// Storing this much is never a concern.
enum { SMALL_BYTES = 16 * 1024 * 1024 };

static bool defers_all;

// How many calls are being run, one within another.
static size_t n_running;

// Counts a call that is no longer being run.
static void end_running(void *unused) {
  (void)unused;
  n_running--;
}

// NOLINTBEGIN(misc-no-recursion): MAX_WEIGHT and MAX_CALL_DEPTH bound a graph's depth

// Computes the sources of the steps that pass a test, from the bottom up. Gives false for none.
static bool compute_steps(const plan_t *plan, bool (*is_chosen)(const step_t *, const node_t *)) {
  SEXP chosen = PROTECT(Rf_allocVector(VECSXP, (R_xlen_t)plan->n_steps));
  R_xlen_t count = 0;
  for (size_t i = 0; i < plan->n_steps; i++) {
    if (is_chosen(&plan->steps[i], node_data(plan->sources[i]))) {
      SET_VECTOR_ELT(chosen, count++, plan->sources[i]);
    }
  }
  for (R_xlen_t i = 0; i < count; i++) {
    schedule_compute(VECTOR_ELT(chosen, i));
  }
  UNPROTECT(1);
  return count > 0;
}

// Tells whether a step is an operation whose node has had several uses.
static bool is_shared(const step_t *step, const node_t *data) {
  return step->kind == STEP_OPERATION && data->notes.n_uses > 1;
}

// Tells whether a step reads the result of a call that has not run.
static bool is_waiting(const step_t *step, const node_t *data) {
  (void)step;
  return data->kind == NODE_RESULT && !data->is_stored;
}

// Finds the fusing operand that makes the most code, or gives R_NilValue.
static SEXP heaviest_operand(SEXP node) {
  SEXP heaviest = R_NilValue;
  for (size_t i = 0; i < node_data(node)->n_operands; i++) {
    SEXP operand = node_operand(node, i);
    if (operand != R_NilValue && !node_is_loaded(node_data(operand)) &&
        (heaviest == R_NilValue ||
         node_data(operand)->notes.cost.weight > node_data(heaviest)->notes.cost.weight)) {
      heaviest = operand;
    }
  }
  return heaviest;
}

static void plan_alone(plan_t *plan, SEXP node);

// Makes a node's graph smaller, by computing one of its operands or parts of that.
//
// A simple loop soon cuts its graph in the same way each time, with many rounds in one kernel. One
// that updates several arrays from each other does not. Its shared nodes are then computed one by
// one, since the graphs between those are the same in every round.
static void cut(SEXP node, SEXP operand) {
  variant_t map;
  map_start(&map, VECTOR_ELT(operand, NODE_CONTEXT));
  plan_alone(&map.plan, operand);
  variant_fit_plan(&map, node_data(operand)->type);
  const bool is_new = !variant_is_built(&map);
  notes_t *notes = &node_data(node)->notes;
  if (is_new && notes->n_cut_builds < MAX_CUT_BUILDS) {
    notes->n_cut_builds++;
  } else if (is_new && compute_steps(&map.plan, is_shared)) {
    return;
  }
  schedule_compute(operand);
}

// Plans a node, after computing parts of it until the rest fits one kernel.
static void plan_alone(plan_t *plan, SEXP node) {
  while (!plan_build(plan, node, R_NilValue)) {
    SEXP operand = heaviest_operand(node);
    if (operand == R_NilValue) {
      fail("unsupported", "An array of so many dimensions cannot be rearranged on the device.");
    }
    cut(node, operand);
  }
}

// Plans one node or two so that the kernel can be launched: the calls that it reads have run.
static void plan_ready(plan_t *plan, SEXP node, SEXP other) {
  do {
    if (other == R_NilValue) {
      plan_alone(plan, node);
    }
    while (other != R_NilValue && !plan_build(plan, node, other)) {
      const bool is_heavier =
          node_data(node)->notes.cost.weight > node_data(other)->notes.cost.weight;
      schedule_compute(is_heavier || node_is_loaded(node_data(other)) ? node : other);
    }
  } while (plan->cost.call_depth > 0 && compute_steps(plan, is_waiting));
}

// Runs a call's lowering, after the calls below it, so that lowerings do not nest.
static void run_call(SEXP call) {
  const size_t mark = scope_mark();
  scope_defer(end_running, NULL);
  n_running++;
  for (size_t i = 0; i < node_data(call)->n_operands && !node_data(call)->is_stored; i++) {
    if (node_data(node_operand(call, i))->notes.cost.call_depth > 0) {
      plan_t plan;
      plan_ready(&plan, node_operand(call, i), R_NilValue);
    }
  }
  if (!node_data(call)->is_stored) {
    if (!is_dry_run) {
      waiting_remove(call);
    }
    SEXP buffers = call_lower(call);
    // R code that ran meanwhile, such as a handler, may have needed the results too.
    if (!node_data(call)->is_stored) {
      node_store(call, buffers);
    }
  }
  scope_unwind(mark);
}

void schedule_make_room(context_t *context, uint64_t bytes) {
  if (n_running == 0 && !is_dry_run && waiting_lacks_room(context, bytes)) {
    SEXP calls = PROTECT(waiting_calls(context));
    for (SEXP rest = calls; rest != R_NilValue; rest = CDR(rest)) {
      run_call(CAR(rest));
    }
    UNPROTECT(1);
  }
}

// Gives the handle of a new buffer with the values of a fusing node.
static SEXP map_to_new_buffer(SEXP node, context_t *context) {
  const node_t *data = node_data(node);
  const type_t type = element_types[data->type].device;
  buffer_t *out = NULL;
  if (data->length == 0) {
    out = is_dry_run ? work_buffer_new(context, type, 0)
                     : buffer_of_zeros(type, 0, CL_MEM_READ_WRITE, context->queue);
  } else {
    variant_t map;
    map_start(&map, VECTOR_ELT(node, NODE_CONTEXT));
    schedule_fuse(&map, node, R_NilValue, UINT64_MAX);
    out = work_buffer_new(context, type, data->length);
    launch_map(&map, out);
  }
  return handle_new_child(out, VECTOR_ELT(node, NODE_CONTEXT));
}

void schedule_compute(SEXP node) {
  const node_t *data = node_data(node);
  if (data->is_stored) {
    return;
  }
  const size_t mark = scope_mark();
  context_t *context = node_context(node);
  PROTECT(node);
  schedule_make_room(context, node_bytes(data));
  SEXP call = PROTECT(data->kind == NODE_RESULT ? node_operand(node, 0) : R_NilValue);
  if (call != R_NilValue) {
    run_call(call);
  }
  node_store(node, call != R_NilValue
                       ? VECTOR_ELT(VECTOR_ELT(call, NODE_BUFFER), (R_xlen_t)data->result)
                       : map_to_new_buffer(node, context));
  UNPROTECT(2);
  scope_unwind(mark);
}

void schedule_fuse(variant_t *variant, SEXP node, SEXP other, uint64_t max_work) {
  plan_ready(&variant->plan, node, other);
  if (plan_work(&variant->plan) > max_work) {
    const SEXP nodes[] = {node, other};
    for (size_t i = 0; i < 2 && nodes[i] != R_NilValue; i++) {
      if (allocator_has_room(node_context(node), 2 * node_bytes(node_data(nodes[i])))) {
        schedule_compute(nodes[i]);
      }
    }
    plan_ready(&variant->plan, node, other);
  }
  variant_fit_plan(variant, node_data(node)->type);
}

// NOLINTEND(misc-no-recursion)

void schedule_compute_into(SEXP node, const buffer_t *out) {
  if (out->length > 0) {
    variant_t map;
    map_start(&map, VECTOR_ELT(node, NODE_CONTEXT));
    schedule_fuse(&map, node, R_NilValue, UINT64_MAX);
    launch_map(&map, out);
  }
}

// Tells whether a node keeps so much memory in use that it should be computed. A loop such as
// `total <- total + cl_array(x)` would otherwise keep every `x`.
static bool retains_too_much(SEXP node, const cost_t *cost) {
  if (cost->n_buffers <= 2) {
    return false;
  }
  const context_t *context = node_context(node);
  const uint64_t limit = allocator_limit(context);
  const uint64_t bytes = node_bytes(node_data(node));
  return cost->retained_bytes > limit / 3 && cost->retained_bytes > 2 * bytes &&
         allocator_has_room(context, bytes);
}

void schedule_admit(SEXP node) {
  notes_t *notes = &node_data(node)->notes;
  for (size_t i = 0; i < node_data(node)->n_operands; i++) {
    SEXP operand = node_operand(node, i);
    if (operand == R_NilValue) {
      continue;
    }
    if (node_data(node)->kind == NODE_OPERATION && node_operation(node)->is_table[i] &&
        !node_is_loaded(node_data(operand))) {
      schedule_compute(operand);
    }
    notes_t *own = &node_data(operand)->notes;
    own->n_uses = own->n_uses > 0 ? 2 : 1;
    notes->n_cut_builds = (uint8_t)larger(own->n_cut_builds, notes->n_cut_builds);
  }
  notes->cost = cost_estimate(node);
  // The estimate counts a shared node once for each use.
  if (!cost_fits(&notes->cost) || retains_too_much(node, &notes->cost)) {
    plan_t plan;
    plan_alone(&plan, node);
    notes->cost = plan.cost;
    if (retains_too_much(node, &plan.cost)) {
      schedule_compute(node);
    }
  }
}

void schedule_admit_part(SEXP node) {
  const node_t *data = node_data(node);
  SEXP operand = node_operand(node, 0);
  const node_t *source = node_data(operand);
  // Each element of an operand that is read many times would be computed many times over.
  const bool is_cheap = source->notes.cost.weight <= 4 && source->notes.cost.n_buffers == 0;
  if (data->length / 2 >= source->length && !is_cheap && !node_is_loaded(source) &&
      allocator_has_room(node_context(operand), 2 * node_bytes(source))) {
    schedule_compute(operand);
  }
  schedule_admit(node);
  // A small part of an array should not keep all of it in use.
  const uint64_t retained = data->notes.cost.retained_bytes;
  if (retained > SMALL_BYTES && retained / 8 > node_bytes(data)) {
    schedule_compute(node);
  }
}

SEXP schedule_admit_call(SEXP call, SEXP results, bool is_eager) {
  cost_t below = {.retained_bytes = call_result_bytes(call)};
  for (size_t i = 0; i < node_data(call)->n_operands; i++) {
    const node_t *operand = node_data(node_operand(call, i));
    cost_add(&below, operand->notes.cost);
    // A lowering may store an operand that fuses.
    below.retained_bytes += node_is_loaded(operand) ? 0 : node_bytes(operand);
  }
  for (R_xlen_t i = 0; i < XLENGTH(results); i++) {
    node_data(VECTOR_ELT(results, i))->notes.cost =
        (cost_t){1, sizeof(uint64_t), 1, below.call_depth + 1, below.retained_bytes};
  }
  if (!is_eager && below.call_depth < MAX_CALL_DEPTH &&
      (defers_all || waiting_add(call, below.retained_bytes))) {
    return R_NilValue;
  }
  schedule_make_room(node_context(call), below.retained_bytes);
  for (R_xlen_t i = 0; i < XLENGTH(results); i++) {
    schedule_compute(VECTOR_ELT(results, i));
  }
  return VECTOR_ELT(VECTOR_ELT(call, NODE_BUFFER), XLENGTH(results));
}

bool schedule_defer_all(bool defers) {
  const bool old = defers_all;
  defers_all = defers;
  return old;
}

// In a loop that updates an array and tests a summary of it, each round would otherwise redo all
// earlier ones, in a kernel of its own. So a node that two reductions have already gone through is
// stored when it turns up inside another, unless it is larger than what it is made from.
void schedule_note_reduction(SEXP node) {
  plan_t plan;
  plan_alone(&plan, node);
  for (size_t i = plan.n_steps; i-- > 0;) {
    SEXP source = plan.sources[i];
    const node_t *data = node_data(source);
    if (plan.steps[i].kind == STEP_OPERATION && source != node && data->notes.n_reductions >= 2 &&
        (data->length <= plan.longest_buffer || node_bytes(data) <= SMALL_BYTES) &&
        allocator_has_room(node_context(node), 2 * node_bytes(data))) {
      schedule_compute(source);
      plan_alone(&plan, node);
      i = plan.n_steps;
    }
  }
  for (size_t i = 0; i < plan.n_steps && !is_dry_run; i++) {
    notes_t *notes = &node_data(plan.sources[i])->notes;
    if (plan.steps[i].kind == STEP_OPERATION && notes->n_reductions < 2) {
      notes->n_reductions++;
    }
  }
}
