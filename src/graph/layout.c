#include "layout.h"

#include "../runtime/system/count.h"

enum {
  // Work-groups for each compute unit: enough that none stands idle at the end.
  WANTED_GROUPS = 16,
  // A work-item is given at least this many elements.
  GPU_SHARE = 16,
  CPU_SHARE = 8192,
  // But no more work than this, so that a launch can be cut into short slices.
  GPU_ITEM_WORK = 1 << 19,
  CPU_ITEM_WORK = 1 << 26,
  // So many elements are soon done even by one work-item, so that a second launch would not pay.
  GPU_SHORT_RUN = 64,
  CPU_SHORT_RUN = 1 << 16,
  // A GPU reads at least this many neighbouring rows at once.
  MIN_ROWS = 8,
  // The rows of a work-group stay in the cache if they are no longer than this.
  CACHED_EXTENT = 256,
  // A loop of so many members is held up by its arithmetic, if it finds all it reads in the cache.
  REUSED_EXTENT = 4096,
  // A loop of so many rounds is worth a copy without tests of its end.
  PEELED_ROUNDS = 8,
  // The totals that a work-item keeps at most, for each reduction.
  GPU_OWN_TOTALS = 16,
  CPU_OWN_TOTALS = 256,
  // The partial results of a reduction take at most this share of the memory limit.
  PARTS_SHARE = 8,
  // Up to these weights, a GPU's kernel is little more than its loads, and is held up by them.
  TINY_WEIGHT = 6,
  LIGHT_WEIGHT = 40
};

// What the layout depends on.
typedef struct {
  // The most members of any loop, or 0 if there is none, and of any that keeps a total for each.
  uint64_t extent;
  uint64_t spread;
  // The weight of the steps in loops, or with no loop of all steps.
  uint64_t weight;
  // Whether a loop reads what another has worked out.
  bool rereads;
  bool accumulates;
  // Whether the loops are long, and go over the same few values again and again, as over outer().
  bool reuses;
} survey_t;

// Goes through a plan's steps.
static survey_t survey_of(const plan_t *plan) {
  survey_t found = {0};
  bool is_in_loop[1 + MAX_WEIGHT] = {false};
  bool follows_loop[1 + MAX_WEIGHT] = {false};
  for (size_t k = 1; k <= plan->tally.n_steps; k++) {
    const step_t *step = &plan->steps[k];
    is_in_loop[k] = step->kind == STEP_MEMBER || is_in_loop[step->position];
    follows_loop[k] = follows_loop[step->position];
    for (size_t i = 0; i < step->n_operands; i++) {
      is_in_loop[k] |= is_in_loop[step->operands[i]];
      follows_loop[k] |= follows_loop[step->operands[i]];
    }
    if (step_writes(step)) {
      const uint64_t extent = step->member ? plan->bindings[step->member].extent : 0;
      found.extent = larger(found.extent, extent);
      found.spread =
          larger(found.spread, step->kind == STEP_ACCUMULATE && step->is_spread ? extent : 0);
      found.rereads |= step->member && follows_loop[k];
      found.accumulates |= step->kind == STEP_ACCUMULATE;
      is_in_loop[k] = false;
      follows_loop[k] = true;
    } else if (is_in_loop[k]) {
      found.weight += step->key ? node_operation(plan->bindings[k].source)->weight : 1;
    }
  }
  found.weight = found.extent > 0 ? found.weight : plan->tally.cost.weight;
  found.reuses = found.extent >= REUSED_EXTENT &&
                 plan->tally.longest_buffer / plan->space.n_lines < found.extent / GPU_SHARE;
  return found;
}

// Gives the least power of two that is not below a number.
static uint64_t power_above(uint64_t number) {
  uint64_t power = 1;
  while (power < number) {
    power *= 2;
  }
  return power;
}

// Gives the most work-items that may share a line.
static uint64_t max_team(const launch_config_t *config, const space_t *space) {
  const uint64_t n_rows = space->by_row ? smaller(power_above(space->n_lines), MIN_ROWS) : 1;
  return config->cpu ? 1 : config->group_items / n_rows;
}

space_t space_of_lines(const launch_config_t *config, uint64_t n_lines, bool by_row) {
  space_t space = {n_lines, by_row && n_lines > 1, UINT64_MAX, true};
  const uint64_t team = max_team(config, &space);
  if (config->cpu && n_lines < 2 * config->compute_units * (by_row ? config->lanes : 2)) {
    space.max_extent = divide_up(CPU_SHORT_RUN, n_lines);
  } else if (!config->cpu && n_lines * team < 2 * config->compute_units * config->group_items) {
    // One line would leave all other compute units idle.
    space.max_extent = team * (n_lines == 1 ? GPU_SHARE : GPU_SHORT_RUN);
  }
  return space;
}

uint64_t max_own_totals(const launch_config_t *config) {
  return config->cpu ? CPU_OWN_TOTALS : config->group_items / MIN_ROWS * GPU_OWN_TOTALS;
}

// Chooses the team of a GPU's kernel without tiles.
static uint64_t team_for_lines(const launch_config_t *config, const plan_t *plan,
                               const survey_t *survey, size_t lanes) {
  const space_t *space = &plan->space;
  const uint64_t items = config->compute_units * config->group_items;
  // A larger team has fewer rows at a time, which then stay in the cache for the next loop.
  const bool fits_cache = survey->rereads && survey->extent <= CACHED_EXTENT;
  const uint64_t most = divide_up(survey->extent, GPU_SHARE);
  uint64_t team = !space->by_row ? most : fits_cache ? smaller(most, 8) : 1;
  // But it reads shorter runs of each column, so it is only as large as fills the device.
  const uint64_t n_groups = space->by_row && !survey->reuses ? 3 : WANTED_GROUPS;
  const uint64_t wanted = divide_up(n_groups * items, space->n_lines);
  team = larger(team, smaller(wanted, divide_up(survey->extent, lanes)));
  team = larger(team, divide_up(survey->spread, 2 * larger(lanes, config->lanes)));
  team = larger(team, divide_up(survey->extent * plan_work(plan), GPU_ITEM_WORK));
  return smaller(power_above(team), max_team(config, space));
}

// Chooses the team of a GPU's kernel with tiles.
static uint64_t team_for_tiles(const launch_config_t *config, const plan_t *plan,
                               const survey_t *survey) {
  // A transpose is read in runs of members and written in runs of rows, by the same few items.
  const uint64_t team = !survey->accumulates ? config->group_items / (2 * MIN_ROWS)
                        : plan->space.by_row ? 1
                                             : survey->extent;
  return smaller(power_above(team), config->group_items);
}

layout_t layout_start(const launch_config_t *config, const plan_t *plan, bool is_tiled) {
  const survey_t survey = survey_of(plan);
  layout_t layout = {.team = 1, .lanes = config->lanes, .is_tiled = is_tiled};
  layout.along_lines =
      survey.extent == 0 || (config->cpu ? plan->space.by_row || survey.extent < 2 * config->lanes
                                         : is_tiled && survey.accumulates);
  if (config->cpu) {
    return layout;
  }
  // Several lanes keep more loads in flight, which does nothing for a heavy kernel.
  const bool is_tiny = survey.weight <= TINY_WEIGHT &&
                       (is_tiled ? survey.accumulates : survey.spread == 0 || survey.rereads);
  const bool overlaps = !is_tiled && survey.reuses && survey.weight <= 2 * TINY_WEIGHT;
  layout.lanes = is_tiny || overlaps             ? 2 * config->lanes
                 : survey.weight <= LIGHT_WEIGHT ? config->lanes
                 : plan->tally.has_pairs         ? 2
                                                 : 1;
  if (survey.extent > 0) {
    layout.team = is_tiled ? team_for_tiles(config, plan, &survey)
                           : team_for_lines(config, plan, &survey, layout.lanes);
  }
  const uint64_t own = divide_up(survey.extent, layout.team);
  if (!layout.along_lines) {
    layout.lanes = smaller(layout.lanes, larger(power_above(own), 2));
    layout.peels = !is_tiled && layout.lanes > 1 && own >= PEELED_ROUNDS * layout.lanes;
  }
  return layout;
}

bool layout_suits(const layout_t *layout, const launch_config_t *config, const plan_t *plan) {
  const survey_t survey = survey_of(plan);
  const uint64_t own = divide_up(survey.extent, layout->team) * (config->cpu ? config->lanes : 1);
  return layout->is_tiled ||
         ((survey.extent == 0 || config->cpu || !layout->along_lines) &&
          survey.spread <= layout->team * (config->cpu ? CPU_OWN_TOTALS : GPU_OWN_TOTALS) &&
          (survey.extent == 0 ||
           own <= (config->cpu ? CPU_ITEM_WORK : GPU_ITEM_WORK) / plan_work(plan)));
}

// Chooses how many rounds of members a work-item has totals for, or takes of a tile.
static uint64_t rounds_for(const layout_t *layout, const launch_config_t *config,
                           const survey_t *survey) {
  if (!config->cpu) {
    const uint64_t needed = divide_up(survey->spread, layout->team * layout->lanes);
    return layout->is_tiled ? 1 : larger(needed, 1);
  }
  if (layout->along_lines) {
    return layout->is_tiled ? config->lanes : survey->spread > 64 ? CPU_OWN_TOTALS : 64;
  }
  return 2 * CPU_OWN_TOTALS / config->lanes;
}

void layout_finish(layout_t *layout, const launch_config_t *config, const plan_t *plan,
                   uint64_t memory_limit) {
  const survey_t survey = survey_of(plan);
  const uint64_t line_lanes = layout->along_lines ? layout->lanes : 1;
  layout->rounds = layout->is_tiled || survey.spread > 0 ? rounds_for(layout, config, &survey) : 1;
  const uint64_t tile = layout->team * layout->rounds * layout->lanes / line_lanes;
  const uint64_t extent = larger(survey.extent, 1);
  layout->n_tiles = layout->is_tiled ? divide_up(extent, tile) : 1;
  // A work-group takes its lines in batches, of which each work-item has so many elements.
  const uint64_t batch = config->group_items / layout->team * line_lanes;
  const uint64_t own =
      divide_up(layout->is_tiled ? smaller(tile, extent) : extent, layout->team) * line_lanes;
  const uint64_t n_batches = divide_up(plan->space.n_lines, batch);
  uint64_t per_part = divide_up(config->cpu ? CPU_SHARE : GPU_SHARE, own);
  if (!config->cpu && (!survey.accumulates || (survey.extent > 0 && !layout->is_tiled))) {
    per_part = 1;
  }
  if (survey.accumulates || config->cpu) {
    // Each part leaves a total for every member, so those kernels get fewer.
    const bool wants_fewer = survey.spread > 0 && !(layout->is_tiled && plan->space.by_row);
    const uint64_t fewer = !wants_fewer ? 1 : layout->is_tiled ? 2 : 4;
    const uint64_t wanted = config->compute_units * WANTED_GROUPS / fewer;
    // A few more than that would run alone at the end.
    per_part = larger(per_part, divide_up(n_batches, larger(wanted / layout->n_tiles, 1)));
  }
  if (survey.spread > 0) {
    const uint64_t max_parts = memory_limit / PARTS_SHARE / (survey.spread * MAX_STATE_BYTES);
    per_part = larger(per_part, divide_up(n_batches, larger(max_parts, 1)));
  }
  const uint64_t most = (config->cpu ? CPU_ITEM_WORK : GPU_ITEM_WORK) / (own * plan_work(plan));
  per_part = larger(smaller(smaller(per_part, most), n_batches), 1);
  layout->chunk = per_part * batch;
  layout->n_parts = divide_up(n_batches, per_part);
  layout->group_work = per_part * own * config->group_items * plan_work(plan);
}
