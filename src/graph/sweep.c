#include "sweep.h"

#include "../runtime/memory/allocator.h"
#include "../runtime/objects/handle.h"
#include "../runtime/system/count.h"
#include "dry_run.h"
#include "launch.h"
#include "plan.h"
#include "waiting.h"

// Work on fewer elements than this takes no longer than a launch.
enum { SMALL_LENGTH = 1 << 14 };

// From this weight, working a node out takes longer than to store it and load it.
enum { STORED_WEIGHT = 32 };

// A transpose has tiles if both its sides are at least this long.
enum { MIN_TILED_SIDE = 8 };

// The rows of a large matrix are reduced a column at a time if a CPU has more columns than it reads
// well side by side, or if a GPU has so few rows for each compute unit that teams would read
// little.
enum { LARGE_LENGTH = 1 << 20, CPU_STREAMS = 32, FEW_ROWS = 256 };

uint64_t swept_length(SEXP node) {
  const node_t *data = node_data(node);
  return data->kind != NODE_REDUCTION ? data->length
         : data->n_parts > 0          ? data->length * data->n_parts
                                      : data->length * node_reduction(node)->extent;
}

// Adds the steps that write a node, in the way that the plan's space allows. Gives false if there
// is none. `max_totals` is the most members that may have a total each.
static bool place(plan_t *plan, SEXP node, uint64_t max_totals) {
  const space_t *space = &plan->space;
  const node_t *data = node_data(node);
  const uint64_t length = swept_length(node);
  const uint64_t n_members = length / space->n_lines;
  const bool is_tiled = max_totals == UINT64_MAX;
  if (data->kind == NODE_REDUCTION && data->n_parts > 0) {
    return plan_takes_merge(plan, node) && plan_reduce(plan, node);
  }
  if (length % space->n_lines != 0 || (n_members > larger(space->max_extent, 1) && !is_tiled)) {
    return false;
  }
  if (data->kind != NODE_REDUCTION) {
    return plan_store(plan, node);
  }
  const reduction_t *reduction = node_reduction(node);
  // The position of a minimum is that of its line.
  if (reduction->method.reducer == REDUCE_ARGMIN) {
    return n_members == 1 && plan_accumulate(plan, node);
  }
  if (data->length == space->n_lines && space->max_extent > 0 &&
      (reduction->of_rows == space->by_row || data->length == 1)) {
    return plan_reduce(plan, node);
  }
  return (data->length == 1 || (data->length == n_members && n_members <= max_totals &&
                                reduction->of_rows != space->by_row)) &&
         plan_accumulate(plan, node);
}

// Gives the most members of a sweep that may have a total each.
static uint64_t max_totals_of(const sweep_t *sweep, bool is_tiled) {
  return is_tiled ? UINT64_MAX : max_own_totals(&sweep->variant.config);
}

// Plans a node in a space, and tells whether that gives a kernel which can run.
static bool plan_in(sweep_t *sweep, SEXP node, space_t space, bool is_tiled) {
  plan_t *plan = &sweep->variant.plan;
  plan_start(plan, space);
  if (!place(plan, node, max_totals_of(sweep, is_tiled))) {
    return false;
  }
  sweep->layout = layout_start(&sweep->variant.config, plan, is_tiled);
  return layout_suits(&sweep->layout, &sweep->variant.config, plan);
}

// Tells whether a small node's plan reduces a few long lines, but needs a reduction across those.
// Going across, one pass would do for both.
static bool is_better_across(const sweep_t *sweep, SEXP node) {
  const plan_t *plan = &sweep->variant.plan;
  const uint64_t length = plan->tally.longest_buffer;
  if (swept_length(node) > SMALL_LENGTH || length <= SMALL_LENGTH ||
      plan->space.n_lines > max_own_totals(&sweep->variant.config)) {
    return false;
  }
  for (size_t i = 0; i < plan->tally.n_needs; i++) {
    const node_t *need = node_data(plan->needs[i]);
    if (need->kind != NODE_RESULT && need->length * plan->space.n_lines == length) {
      return true;
    }
  }
  return false;
}

// Looks for a space in which the kernel can itself work out some of the nodes that it needs. It
// tries lines as many as each of `lengths`.
static bool plan_with_needs(sweep_t *sweep, SEXP node, const uint64_t *lengths, size_t count) {
  const tally_t *tally = &sweep->variant.plan.tally;
  for (size_t i = 0; i < 2 * count; i++) {
    const space_t space = space_of_lines(&sweep->variant.config, lengths[i / 2], i % 2 == 0);
    if (space.by_row == (i % 2 == 0) && plan_in(sweep, node, space, false) &&
        tally->n_hoisted > 0 && (tally->loop_work == 0 || sweep->layout.team == 1) &&
        !is_better_across(sweep, node)) {
      return true;
    }
  }
  return false;
}

// Lists the different lengths of a plan's needs that could fuse, and gives their number.
static size_t lengths_of_needs(const plan_t *plan, uint64_t *lengths) {
  size_t count = 0;
  for (size_t i = 0; i < plan->tally.n_needs; i++) {
    const node_t *need = node_data(plan->needs[i]);
    size_t at = 0;
    while (at < count && lengths[at] != need->length) {
      at++;
    }
    if (at == count && need->kind != NODE_RESULT) {
      lengths[count++] = need->length;
    }
  }
  return count;
}

// Finds how many neighbouring elements of a flat plan read far apart, before one reads next to the
// first, as in a transpose. Gives 0 if its loads are in order.
static uint64_t transposed_rows(const plan_t *plan) {
  for (size_t k = 1; k <= plan->tally.n_steps && plan->space.n_lines >= SMALL_LENGTH; k++) {
    const uint8_t position = plan->steps[k].position;
    const step_t *sum = &plan->steps[position];
    const uint64_t *strides = &plan->numbers[plan->bindings[position].first_number + 1];
    uint64_t rows = 0;
    bool moves = false;
    for (size_t i = 0; sum->kind == STEP_POSITION && i < sum->n_operands; i++) {
      const binding_t *digit = &plan->bindings[sum->operands[i]];
      moves |= digit->place == 1;
      rows = strides[i] == 1 && digit->extent >= MIN_TILED_SIDE ? digit->place : rows;
    }
    if (plan->steps[k].kind == STEP_LOAD && moves && rows >= MIN_TILED_SIDE) {
      return rows;
    }
  }
  return 0;
}

// Plans a reduction as it is best done alone.
static bool plan_reduction(sweep_t *sweep, SEXP node) {
  const launch_config_t *config = &sweep->variant.config;
  const reduction_t *reduction = node_reduction(node);
  const uint64_t count = node_data(node)->length;
  if (count == 1) {
    return plan_in(sweep, node, (space_t){.n_lines = reduction->extent, .by_row = true}, false);
  }
  const bool is_large = sweep->variant.plan.tally.longest_buffer > LARGE_LENGTH;
  const bool goes_across =
      is_large && reduction->of_rows &&
      (config->cpu ? reduction->extent > CPU_STREAMS : count < FEW_ROWS * config->compute_units);
  return (!goes_across &&
          plan_in(sweep, node, space_of_lines(config, count, reduction->of_rows), false)) ||
         plan_in(sweep, node,
                 (space_t){.n_lines = reduction->extent, .by_row = !reduction->of_rows}, true);
}

// Plans a node's elements in their own order, with those of its operands if it is a reduction.
static bool plan_flat(plan_t *plan, SEXP node) {
  const node_t *data = node_data(node);
  return data->kind == NODE_REDUCTION
             ? plan_build(plan, node_operand(node, 0),
                          data->n_operands > 1 ? node_operand(node, 1) : R_NilValue)
             : plan_build(plan, node, R_NilValue);
}

bool sweep_plan(sweep_t *sweep, SEXP node) {
  const node_t *data = node_data(node);
  plan_t *plan = &sweep->variant.plan;
  map_start(&sweep->variant, VECTOR_ELT(node, NODE_CONTEXT));
  sweep->n_wanted = 0;
  if (data->kind == NODE_REDUCTION && data->n_parts > 0) {
    plan_in(sweep, node, space_of_lines(&sweep->variant.config, data->length, true), false);
    return true;
  }
  if (!plan_flat(plan, node)) {
    return false;
  }
  uint64_t lengths[MAX_BUFFERS + 1];
  size_t count = lengths_of_needs(plan, lengths);
  if (count > 0 && swept_length(node) <= SMALL_LENGTH) {
    lengths[count++] = swept_length(node);
  }
  if (plan_with_needs(sweep, node, lengths, count)) {
    return true;
  }
  if (count > 0) {
    plan_flat(plan, node);
  }
  if (data->kind == NODE_REDUCTION) {
    return plan_reduction(sweep, node);
  }
  const uint64_t rows = transposed_rows(plan);
  return rows == 0 || plan_in(sweep, node, (space_t){.n_lines = rows, .by_row = true}, true) ||
         plan_flat(plan, node);
}

// Tells whether all loops of a plan have as many members, as those of tiles must.
static bool has_one_extent(const plan_t *plan) {
  size_t count = 0;
  for (size_t k = 1; k <= plan->tally.n_steps; k++) {
    count += plan->steps[k].kind == STEP_MEMBER;
  }
  return count <= 1;
}

// Tells whether a node of a plan, which a later pass will need too, is quicker to load there.
static bool is_worth_storing(const plan_t *plan, SEXP node) {
  const node_t *data = node_data(node);
  return data->notes.cost.weight >= STORED_WEIGHT && data->length <= plan->tally.longest_buffer &&
         !plan_writes(plan, node) && allocator_has_room(node_context(node), 2 * node_bytes(data));
}

// Adds a node to a plan whose steps write their results, as sweep_join() does.
static bool join_writing(sweep_t *sweep, SEXP node) {
  plan_t *plan = &sweep->variant.plan;
  const tally_t before = plan->tally;
  const uint64_t length = swept_length(node);
  const node_t *data = node_data(node);
  // Reductions that only happen to be waiting would make a new kernel each time.
  const bool saves_launch = node_has_parts(data) ? plan->space.n_lines <= SMALL_LENGTH
                                                 : data->kind != NODE_REDUCTION &&
                                                       data->length == plan->space.n_lines &&
                                                       data->length <= SMALL_LENGTH;
  plan->tally.n_earlier_visits = before.n_visits;
  plan->tally.heaviest_shared = NULL;
  plan->tally.longest_shared = 0;
  if (place(plan, node, max_totals_of(sweep, sweep->layout.is_tiled)) && plan->tally.n_needs == 0 &&
      plan->tally.loop_work == before.loop_work &&
      (saves_launch || plan->tally.longest_shared >= smaller(length, before.longest_buffer)) &&
      (saves_launch || plan->tally.longest_shared > 0) &&
      (!sweep->layout.is_tiled || has_one_extent(plan)) &&
      layout_suits(&sweep->layout, &sweep->variant.config, plan)) {
    return true;
  }
  for (size_t i = 0; i < plan->tally.n_needs && plan->tally.longest_shared > SMALL_LENGTH; i++) {
    const node_t *need = node_data(plan->needs[i]);
    if (!node_is_loaded(need) && need->length <= SMALL_LENGTH && sweep->n_wanted < MAX_BUFFERS) {
      sweep->wanted[sweep->n_wanted++] = plan->needs[i];
    }
  }
  SEXP shared = plan->tally.n_needs > 0 ? plan->tally.heaviest_shared : NULL;
  plan->tally = before;
  if (shared && is_worth_storing(plan, shared) && !plan_store(plan, shared)) {
    plan->tally = before;
  }
  return false;
}

bool sweep_join(sweep_t *sweep, SEXP node) {
  plan_t *plan = &sweep->variant.plan;
  const node_t *data = node_data(node);
  if (data->is_stored || data->kind >= NODE_CALL || data->length == 0) {
    return false;
  }
  if (plan->results[0] == 0) {
    return !plan_writes(plan, node) && join_writing(sweep, node);
  }
  SEXP first = plan->root;
  if (node == first || swept_length(node) != plan->space.n_lines) {
    return false;
  }
  // A map's values do not depend on the order, so it goes along with a reduction's own sweep.
  const bool joins =
      data->kind == NODE_REDUCTION
          ? sweep_plan(sweep, node) && plan->tally.n_needs == 0 && join_writing(sweep, first)
          : plan_in(sweep, first, plan->space, false) && join_writing(sweep, node);
  if (!joins) {
    plan_flat(plan, first);
  }
  return joins;
}

// Counts the partial results that a step leaves for each of its node's, or gives 0 if it finishes.
static uint64_t parts_left_by(const step_t *step, const layout_t *layout) {
  const uint64_t count = layout->n_parts * (step->is_spread ? 1 : layout->n_tiles);
  return step->kind == STEP_ACCUMULATE && count > 1 ? count : 0;
}

// Makes the buffer that a step writes.
static buffer_t *output_of(const step_t *step, SEXP node, const layout_t *layout) {
  const node_t *data = node_data(node);
  const uint64_t n_parts = parts_left_by(step, layout);
  if (n_parts == 0 && !step->method.reports) {
    return work_buffer_new(node_context(node), element_types[data->type].device, data->length);
  }
  const bool is_plain = step->method.reducer == REDUCE_DOT && step->method.is_wide;
  return work_buffer_new(node_context(node), (type_t){SCALAR_UCHAR, 1},
                         larger(n_parts, 1) * data->length *
                             (is_plain ? sizeof(double) : MAX_STATE_BYTES));
}

void sweep_finish(sweep_t *sweep) {
  variant_t *variant = &sweep->variant;
  layout_t *layout = &sweep->layout;
  if (variant->plan.results[0] > 0) {
    variant_fit_plan(variant, node_data(variant->plan.root)->type);
    return;
  }
  layout_finish(layout, &variant->config, &variant->plan,
                allocator_limit(array_context(variant->context)));
  variant->spec = (kernel_spec_t){"array/sweep.cl",
                                  "sweep",
                                  {{"BY_ROW", variant->plan.space.by_row},
                                   {"ALONG_LINES", layout->along_lines},
                                   {"TILED", layout->is_tiled},
                                   {"ROUNDS", (int)layout->rounds},
                                   {"PEELS", layout->peels}},
                                  false};
  variant->wide_totals = variant->plan.tally.has_doubles;
  variant->config.lanes = layout->lanes;
  variant->config.adjacent |=
      variant->plan.tally.has_pairs && layout->along_lines && !layout->is_tiled;
}

// Launches a sweep whose outputs have been made.
static void launch_sweep(const variant_t *variant, const layout_t *layout) {
  uint64_t team_bits = 0;
  while ((uint64_t)1 << team_bits < layout->team) {
    team_bits++;
  }
  launch_kernel(variant, layout->n_parts * layout->n_tiles, layout->group_work,
                ARGUMENTS(number_argument("length", variant->plan.space.n_lines),
                          number_argument("chunk", layout->chunk),
                          number_argument("n_tiles", layout->n_tiles),
                          number_argument("team_bits", team_bits)));
}

// Launches the kernel that only stores one node, in the order of its elements.
static void launch_flat(const variant_t *map) {
  SEXP node = map->plan.root;
  const node_t *data = node_data(node);
  waiting_remove(node);
  buffer_t *out =
      work_buffer_new(node_context(node), element_types[data->type].device, data->length);
  launch_map(map, out);
  node_store(node, handle_new_child(out, map->context));
}

void sweep_launch(sweep_t *sweep) {
  plan_t *plan = &sweep->variant.plan;
  if (plan->results[0] > 0) {
    launch_flat(&sweep->variant);
    return;
  }
  SEXP written = PROTECT(Rf_allocVector(VECSXP, (R_xlen_t)plan->tally.n_steps + 1));
  for (size_t k = 1; k <= plan->tally.n_steps; k++) {
    if (step_writes(&plan->steps[k])) {
      SEXP node = SET_VECTOR_ELT(written, (R_xlen_t)k, plan->bindings[k].source);
      waiting_remove(node);
      plan->outputs[k] = output_of(&plan->steps[k], node, &sweep->layout);
      plan->tally.max_position = larger(plan->outputs[k]->length, plan->tally.max_position);
    }
  }
  launch_sweep(&sweep->variant, &sweep->layout);
  for (size_t k = 1; k <= plan->tally.n_steps; k++) {
    SEXP node = VECTOR_ELT(written, (R_xlen_t)k);
    if (node != R_NilValue && !node_data(node)->is_stored) {
      const uint64_t n_parts = parts_left_by(&plan->steps[k], &sweep->layout);
      SEXP handle = handle_new_child(plan->outputs[k], sweep->variant.context);
      if (n_parts > 0) {
        node_store_parts(node, handle, n_parts);
        waiting_add(node);
      } else {
        node_store(node, handle);
      }
    }
  }
  UNPROTECT(1);
}
