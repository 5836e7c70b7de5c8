// How a sweep's lines and their members are shared out among work-items.
//
// The order in which elements are added up depends only on the first node of the sweep, its shape,
// the device and the memory limit, so a repeat gives the same bits.
#ifndef ROPENCL_LAYOUT_H
#define ROPENCL_LAYOUT_H

#include "config.h"
#include "step.h"

typedef struct {
  // The work-items that share a line. It is a power of two.
  uint64_t team;
  // The elements that one of them evaluates at once, and whether those are of different lines.
  size_t lanes;
  bool along_lines;
  // Whether loops have a copy of their steps for the rounds in which all lanes are inside.
  bool peels;
  // Whether a work-group takes only some members of its lines, so that it can finish none.
  bool is_tiled;
  // These are set by layout_finish(). A work-item has `rounds` times its lanes of a tile's members.
  uint64_t rounds;
  uint64_t n_tiles;
  // The lines are cut into parts of `chunk`.
  uint64_t n_parts;
  uint64_t chunk;
  uint64_t group_work;
} layout_t;

// Gives the space of so many lines, in which a kernel may finish reductions of those.
space_t space_of_lines(const launch_config_t *config, uint64_t n_lines, bool by_row);

// Gives the most members for which a kernel without tiles can keep a total each.
uint64_t max_own_totals(const launch_config_t *config);

// Chooses the layout for a plan's first node.
layout_t layout_start(const launch_config_t *config, const plan_t *plan, bool is_tiled);

// Tells whether a layout can run a plan, with no work-group that takes too long.
bool layout_suits(const layout_t *layout, const launch_config_t *config, const plan_t *plan);

// Cuts up the work of the whole plan.
void layout_finish(layout_t *layout, const launch_config_t *config, const plan_t *plan,
                   uint64_t memory_limit);

#endif
