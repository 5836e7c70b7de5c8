#include "schedule.h"

#include "../runtime/memory/allocator.h"
#include "../runtime/objects/handle.h"
#include "../runtime/system/error.h"
#include "../runtime/system/scope.h"
#include "../runtime/transfers/fill.h"
#include "call.h"
#include "dry_run.h"
#include "epilogue.h"
#include "launch.h"
#include "plan.h"
#include "revisit.h"
#include "sweep.h"
#include "waiting.h"

enum { MAX_CUT_KINDS = 3 };

// Elements that are more work than this are stored before they are reduced.
enum { MAX_REDUCED_WORK = 1 << 15 };

// How many nodes are being computed, one for another.
static size_t n_running;

// How many sweeps are computing what they want. Those below them want nothing, or two could wait
// for each other.
static size_t n_wanting;

// Takes one from a counter.
static void count_down(void *counter) {
  --*(size_t *)counter;
}

// Adds one to a counter, until the scope ends.
static void count_until_scope_ends(size_t *counter) {
  scope_defer(count_down, counter);
  ++*counter;
}

// In these, `goal` is the node or the list of nodes that is wanted in the end, or R_NilValue.
static void advance(SEXP node, SEXP goal);

void schedule_start_dry_run(SEXP context, bool looks_ahead) {
  dry_run_start(looks_ahead);
  waiting_restore_later(context);
  scope_defer(nodes_undo_stores, NULL);
}

// NOLINTBEGIN(misc-no-recursion): admit.c bounds a graph's depth

// Computes the operations of a plan whose nodes have had several uses, from the bottom up. Gives
// false if there is none.
static bool compute_shared(const plan_t *plan) {
  SEXP chosen = PROTECT(Rf_allocVector(VECSXP, (R_xlen_t)plan->tally.n_steps));
  R_xlen_t count = 0;
  for (size_t k = 1; k <= plan->tally.n_steps; k++) {
    SEXP source = plan->bindings[k].source;
    if (plan->steps[k].kind == STEP_OPERATION && node_data(source)->notes.n_uses > 1) {
      SET_VECTOR_ELT(chosen, count++, source);
    }
  }
  for (R_xlen_t i = 0; i < count; i++) {
    schedule_compute(VECTOR_ELT(chosen, i));
  }
  UNPROTECT(1);
  return count > 0;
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

// Notes that a plan is cut off, and tells whether an earlier cut worked out most of it too.
static bool repeats_cut(const plan_t *plan) {
  int balance = 0;
  for (size_t k = 1; k <= plan->tally.n_steps && !is_dry_run; k++) {
    if (plan->steps[k].kind == STEP_OPERATION) {
      notes_t *notes = &node_data(plan->bindings[k].source)->notes;
      balance += notes->was_cut ? 1 : -1;
      notes->was_cut = true;
    }
  }
  return balance > 0;
}

// Makes a node's graph smaller, by computing one of its operands or parts of that.
//
// A simple loop soon cuts its graph in the same way each time, with many rounds in one kernel. One
// that updates several arrays from each other does not, and would redo those rounds for each
// array. Its shared nodes are then computed one by one, since the graphs between those are the same
// in every round.
static void cut(SEXP node) {
  SEXP operand = heaviest_operand(node);
  if (operand == R_NilValue) {
    fail("unsupported", "An array of so many dimensions cannot be rearranged on the device.");
  }
  plan_t plan;
  schedule_fit(&plan, operand);
  notes_t *notes = &node_data(node)->notes;
  notes->cut_kinds |= repeats_cut(&plan) ? UINT32_MAX : (uint32_t)1 << plan_hash(&plan) % 31;
  if (__builtin_popcount(notes->cut_kinds) <= MAX_CUT_KINDS || !compute_shared(&plan)) {
    schedule_compute(operand);
  }
}

void schedule_fit(plan_t *plan, SEXP node) {
  while (!plan_build(plan, node, R_NilValue)) {
    cut(node);
  }
}

// Takes each of a list of nodes one step on. Reductions of rows and columns go first, since the
// others can go along with those.
static void advance_all(SEXP nodes, SEXP goal) {
  const size_t mark = scope_mark();
  const size_t count = (size_t)XLENGTH(nodes);
  bool *had_parts = scope_allocate(count, sizeof(bool));
  for (size_t i = 0; i < count; i++) {
    SEXP node = VECTOR_ELT(nodes, (R_xlen_t)i);
    const node_t *data = node_data(node);
    had_parts[i] = node_has_parts(data);
    if (count > 1 && !data->is_stored && data->kind != NODE_RESULT) {
      waiting_add(node);
    }
  }
  for (size_t i = 0; i < 2 * count; i++) {
    SEXP node = VECTOR_ELT(nodes, (R_xlen_t)(i % count));
    const node_t *data = node_data(node);
    const bool is_margin = data->kind == NODE_REDUCTION && data->length > 1;
    if (is_margin == (i < count) && node_has_parts(data) == had_parts[i % count]) {
      advance(node, goal);
    }
  }
  scope_unwind(mark);
}

// Takes the nodes that a plan needs one step on. Gives false if it needs none.
static bool meet_needs(const plan_t *plan, SEXP goal) {
  if (plan->tally.n_needs == 0) {
    return false;
  }
  SEXP needs = PROTECT(Rf_allocVector(VECSXP, (R_xlen_t)plan->tally.n_needs));
  for (size_t i = 0; i < plan->tally.n_needs; i++) {
    SET_VECTOR_ELT(needs, (R_xlen_t)i, plan->needs[i]);
  }
  advance_all(needs, goal);
  UNPROTECT(1);
  return true;
}

// Plans one node or two so that the kernel can be launched.
static void plan_ready(plan_t *plan, SEXP node, SEXP other) {
  do {
    if (other == R_NilValue) {
      schedule_fit(plan, node);
    }
    while (other != R_NilValue && !plan_build(plan, node, other)) {
      const bool is_heavier =
          node_data(node)->notes.cost.weight > node_data(other)->notes.cost.weight;
      schedule_compute(is_heavier || node_is_loaded(node_data(other)) ? node : other);
    }
  } while (meet_needs(plan, R_NilValue));
}

// Stores a node if there is room, and tells whether that was new.
static bool store_if_room(SEXP node) {
  const node_t *data = node_data(node);
  const bool stores =
      !data->is_stored && allocator_has_room(node_context(node), 2 * node_bytes(data));
  if (stores) {
    schedule_compute(node);
  }
  return stores;
}

// Stores an operand of a reduction whose plan is too much work. Gives false if there is none.
static bool store_heavy(const plan_t *plan, SEXP node) {
  const size_t n_operands = node_data(node)->n_operands;
  for (size_t i = 0; plan_work(plan) > MAX_REDUCED_WORK && i < n_operands; i++) {
    if (store_if_room(node_operand(node, i))) {
      return true;
    }
  }
  return false;
}

// Stores the last node of a plan that is revisited and has room. Gives false if there is none.
static bool store_revisited(const plan_t *plan, SEXP top, bool consumes) {
  for (size_t k = plan->tally.n_steps; k > 0; k--) {
    if (is_revisited(plan, k, top, consumes) && store_if_room(plan->bindings[k].source)) {
      return true;
    }
  }
  return false;
}

// Readies a call's operands: runs the calls below them, so that lowerings do not nest, and stores
// what is revisited in them.
static void ready_operands(SEXP call) {
  for (size_t i = 0; i < node_data(call)->n_operands && !node_data(call)->is_stored; i++) {
    SEXP operand = PROTECT(node_operand(call, i));
    if (node_data(operand)->notes.cost.depth > 0 || !node_is_loaded(node_data(operand))) {
      plan_t plan;
      do {
        plan_ready(&plan, operand, R_NilValue);
      } while (store_revisited(&plan, operand, true));
      note_pass(&plan, true);
    }
    UNPROTECT(1);
  }
}

// Runs a call's lowering.
static void run_call(SEXP call) {
  ready_operands(call);
  if (!node_data(call)->is_stored) {
    waiting_remove(call);
    SEXP buffers = call_lower(call);
    // R code that ran meanwhile, such as a handler, may have needed the results too.
    if (!node_data(call)->is_stored) {
      node_store(call, buffers);
    }
  }
}

// Does one thing towards a map that a call can take as its epilogue: another of its needs, or that
// call. Gives false if it is no such map.
static bool run_as_epilogue(const plan_t *plan, SEXP goal) {
  SEXP result = plan->results[0] > 0 ? epilogue_source(plan) : R_NilValue;
  SEXP node = plan->root;
  if (result == R_NilValue) {
    return false;
  }
  if (plan->tally.n_needs > 1) {
    advance(plan->needs[plan->needs[0] == result], goal);
    return true;
  }
  PROTECT(result);
  ready_operands(PROTECT(node_operand(result, 0)));
  if (!node_data(result)->is_stored && !node_data(node)->is_stored) {
    waiting_remove(node);
    SEXP buffer = call_lower_into(result, node);
    node_data(result)->notes.was_cut = !is_dry_run;
    if (!node_data(node)->is_stored) {
      node_store(node, buffer);
    }
  }
  UNPROTECT(2);
  return true;
}

// Runs a waiting node, unless there is no room for it. It is off the list afterwards.
static void run_waiting(SEXP node) {
  const node_t *data = node_data(node);
  PROTECT(node);
  waiting_remove(node);
  const uint64_t bytes =
      data->kind == NODE_CALL ? data->notes.cost.retained_bytes : node_bytes(data);
  if (!data->is_stored && allocator_has_room(node_context(node), bytes)) {
    schedule_compute(node);
  }
  UNPROTECT(1);
}

// Runs waiting nodes, the newest first since the others may fuse into those: all if memory is
// short, and else those that hold about as much as `bytes`. It leaves those that a plan writes, if
// one is given. Gives false if it ran none.
static bool release_memory(SEXP context, uint64_t bytes, const plan_t *plan) {
  const size_t mark = scope_mark();
  const bool runs_all = !plan && waiting_lacks_room(context, bytes);
  SEXP list = waiting_nodes(context);
  bool ran = false;
  count_until_scope_ends(&n_running);
  for (R_xlen_t i = MAX_WAITING; i-- > 0;) {
    SEXP node = VECTOR_ELT(list, i);
    if (node != R_NilValue && (runs_all || waiting_holds_much(node, bytes)) &&
        !(plan && (node == plan->root || plan_writes(plan, node)))) {
      run_waiting(node);
      ran = true;
      if (plan) {
        break;
      }
      i = MAX_WAITING;
    }
  }
  scope_unwind(mark);
  return ran;
}

void schedule_make_room(context_t *context, uint64_t bytes) {
  if (n_running == 0 && !is_dry_run && context->resource.handle) {
    release_memory(context->resource.handle, bytes, NULL);
  }
}

// Computes those of the nodes that a sweep has wanted which need no pass of their own. Gives false
// if there is none.
static bool compute_wanted(const sweep_t *sweep) {
  SEXP ready = PROTECT(Rf_allocVector(VECSXP, (R_xlen_t)sweep->n_wanted));
  R_xlen_t count = 0;
  for (size_t i = 0; i < sweep->n_wanted; i++) {
    plan_t plan;
    bool is_ready = plan_build(&plan, sweep->wanted[i], R_NilValue);
    for (size_t k = 0; k < plan.tally.n_needs; k++) {
      is_ready = is_ready && node_has_parts(node_data(plan.needs[k]));
    }
    if (is_ready) {
      SET_VECTOR_ELT(ready, count++, sweep->wanted[i]);
    }
  }
  if (count > 0) {
    const size_t mark = scope_mark();
    count_until_scope_ends(&n_wanting);
    advance_all(PROTECT(Rf_xlengthgets(ready, count)), R_NilValue);
    UNPROTECT(1);
    scope_unwind(mark);
  }
  UNPROTECT(1);
  return count > 0;
}

// Starts the builds of all new kernels on the way to a goal, so that they run side by side.
static void build_ahead(SEXP goal, SEXP context) {
  const size_t mark = scope_mark();
  schedule_start_dry_run(context, true);
  if (TYPEOF(VECTOR_ELT(goal, NODE_DATA)) == RAWSXP) {
    schedule_compute(goal);
  } else {
    schedule_compute_all(goal);
  }
  scope_unwind(mark);
}

// Does one thing towards a node that a sweep writes: what its kernel needs first, or that kernel.
static void sweep_towards(SEXP node, SEXP goal) {
  SEXP context = VECTOR_ELT(node, NODE_CONTEXT);
  const node_t *data = node_data(node);
  const bool reduces = data->kind == NODE_REDUCTION && data->n_parts == 0;
  sweep_t sweep;
  const plan_t *plan = &sweep.variant.plan;
  if (!sweep_plan(&sweep, node)) {
    cut(node);
    return;
  }
  const bool is_new_pass = !data->notes.is_further_pass;
  if (run_as_epilogue(plan, goal) || meet_needs(plan, goal) ||
      (reduces && store_heavy(plan, node)) ||
      (is_new_pass && store_revisited(plan, reduces ? node_operand(node, 0) : node, reduces))) {
    return;
  }
  SEXP waiting = waiting_nodes(context);
  for (R_xlen_t i = 0; VECTOR_ELT(waiting, i) != R_NilValue; i++) {
    sweep_join(&sweep, VECTOR_ELT(waiting, i));
  }
  if (sweep.n_wanted > 0 && n_wanting == 0 && compute_wanted(&sweep)) {
    return;
  }
  if (n_running == 1 && !is_dry_run && node_bytes(data) > SMALL_BYTES / 16 &&
      release_memory(context, node_bytes(data), plan)) {
    return;
  }
  sweep_finish(&sweep);
  if (sweep.variant.config.builds_ahead && !is_dry_run && goal != R_NilValue &&
      variant_is_new(&sweep.variant)) {
    build_ahead(goal, context);
  }
  if (is_new_pass) {
    note_pass(plan, reduces);
  }
  sweep_launch(&sweep);
}

// Takes a node one step on: to its values, or for a reduction perhaps to its partial results.
static void advance(SEXP node, SEXP goal) {
  const node_t *data = node_data(node);
  const size_t mark = scope_mark();
  context_t *context = node_context(node);
  const bool had_parts = node_has_parts(data);
  PROTECT(node);
  count_until_scope_ends(&n_running);
  while (!data->is_stored && node_has_parts(data) == had_parts) {
    if (data->kind == NODE_CALL) {
      run_call(node);
    } else if (data->kind == NODE_RESULT) {
      SEXP call = PROTECT(node_operand(node, 0));
      run_call(call);
      node_store(node, VECTOR_ELT(VECTOR_ELT(call, NODE_BUFFER), (R_xlen_t)data->result));
      UNPROTECT(1);
    } else if (data->length == 0) {
      const type_t type = element_types[data->type].device;
      buffer_t *out = is_dry_run ? work_buffer_new(context, type, 0)
                                 : buffer_of_zeros(type, 0, CL_MEM_READ_WRITE, context->queue);
      waiting_remove(node);
      node_store(node, handle_new_child(out, VECTOR_ELT(node, NODE_CONTEXT)));
    } else {
      sweep_towards(node, goal);
    }
  }
  UNPROTECT(1);
  scope_unwind(mark);
}

// Runs what waits in a node's context, if memory is too short for that to wait any longer.
static void make_room_for(SEXP node) {
  SEXP context = VECTOR_ELT(node, NODE_CONTEXT);
  if (n_running == 0 && !is_dry_run && waiting_lacks_room(context, node_bytes(node_data(node)))) {
    release_memory(context, UINT64_MAX, NULL);
  }
}

void schedule_compute(SEXP node) {
  if (!node_data(node)->is_stored) {
    PROTECT(node);
    make_room_for(node);
    while (!node_data(node)->is_stored) {
      advance(node, node);
    }
    UNPROTECT(1);
  }
}

void schedule_fuse(variant_t *variant, SEXP node, SEXP other, uint64_t max_work) {
  plan_ready(&variant->plan, node, other);
  if (plan_work(&variant->plan) > max_work) {
    store_if_room(node);
    if (other != R_NilValue) {
      store_if_room(other);
    }
    plan_ready(&variant->plan, node, other);
  }
  variant_fit_plan(variant, node_data(node)->type);
}

void schedule_fuse_around(variant_t *variant, SEXP node, SEXP given, SEXP epilogue) {
  plan_t *plan = &variant->plan;
  do {
    if (!plan_around(plan, node, given, epilogue)) {
      schedule_compute(node);
      plan_around(plan, node, given, epilogue);
    }
  } while (meet_needs(plan, R_NilValue));
  variant_fit_plan(variant, node_data(node)->type);
}

void schedule_compute_all(SEXP nodes) {
  for (R_xlen_t i = 0; i < XLENGTH(nodes); i++) {
    make_room_for(VECTOR_ELT(nodes, i));
  }
  // No node takes more than two steps.
  advance_all(nodes, nodes);
  advance_all(nodes, nodes);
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

void schedule_shorten(SEXP node) {
  node_t *data = node_data(node);
  sweep_t sweep;
  const plan_t *plan = &sweep.variant.plan;
  bool is_ready = false;
  while (!is_ready && !data->is_stored && !node_has_parts(data)) {
    if (!sweep_plan(&sweep, node)) {
      cut(node);
    } else if (!meet_needs(plan, R_NilValue)) {
      data->notes.cost.depth = (uint16_t)(plan->tally.n_hoisted + (data->kind == NODE_REDUCTION));
      is_ready = true;
    }
  }
}

void schedule_later(SEXP node) {
  while (!node_data(node)->is_stored && !waiting_add(node)) {
    run_waiting(VECTOR_ELT(waiting_nodes(VECTOR_ELT(node, NODE_CONTEXT)), 0));
  }
}
