// Cumulative functions, in two launches, so that no work-group waits for another. The first leaves
// the run of each group's chunk in `totals`. The second, with `writes`, starts from those before
// its own. With SEGMENTED, the second array marks where to start again.

#include "runs.h"

#if SEGMENTED
#define EVALUATE(first, step) evaluate(FUSED_ARGUMENTS first, step, length, values, starts)
#else
#define EVALUATE(first, step) evaluate(FUSED_ARGUMENTS first, step, length, values)
#endif

#if CPU
KERNEL scan(SLICE, FUSED_PARAMETERS global run_t *totals, global value_t *restrict out,
            position_t length, position_t chunk, position_t writes) {
  const position_t group = GROUP_ID;
  const position_t end = min(group * chunk + chunk, length);
  run_t carry = NOTHING;
  for (position_t i = 0; writes && i < group; i++) {
    carry = join(carry, totals[i]);
  }
  EACH_TILE(first, group * chunk, end) {
    value_t values[LANES];
    int starts[LANES];
    EVALUATE(first, 1);
    EACH_LANE {
      if (first + l < end) {
        carry = join(carry, RUN_OF(values[l], starts[l]));
        if (writes) {
          out[first + l] = RESULT_OF(carry);
        }
      }
    }
  }
  if (!writes) {
    totals[group] = carry;
  }
}
#else
#include "group.h"

// A tile is loaded and stored across the work-items, and scanned along each.
#define SLOT(i) ((i) + (i) / LANES)

KERNEL scan(SLICE, FUSED_PARAMETERS global run_t *totals, global value_t *restrict out,
            position_t length, position_t chunk, position_t writes) {
  local group_scan_t shared;
  local value_t tile[SLOT(TILE)];
#if SEGMENTED
  local uchar marks[TILE];
#endif
  const uint item = get_local_id(0);
  const uint group = GROUP_ID;
  const position_t end = min((position_t)group * chunk + chunk, length);
  const uint n_earlier = writes ? group : 0;
  const uint share = (n_earlier + GROUP_ITEMS - 1) / GROUP_ITEMS;
  run_t own = NOTHING;
  for (uint i = item * share; i < min(item * share + share, n_earlier); i++) {
    own = join(own, totals[i]);
  }
  run_t carry;
  scan_group(&shared, own, &carry);
  for (position_t base = (position_t)group * chunk; base < end; base += TILE) {
    value_t values[LANES];
    int starts[LANES];
    EVALUATE(base + OWN_START, LANE_STEP);
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_LANE {
      tile[SLOT((uint)OWN_START + l * LANE_STEP)] = values[l];
#if SEGMENTED
      marks[OWN_START + l * LANE_STEP] = starts[l];
#endif
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    own = NOTHING;
    // What lies past the end is the last element again, and reaches no result.
    EACH_LANE {
      values[l] = tile[SLOT(item * LANES + l)];
      own = join(own, RUN_OF(values[l], marks[item * LANES + l]));
    }
    run_t total;
    own = join(carry, scan_group(&shared, own, &total));
    carry = join(carry, total);
    if (writes) {
      EACH_LANE {
        own = join(own, RUN_OF(values[l], marks[item * LANES + l]));
        tile[SLOT(item * LANES + l)] = RESULT_OF(own);
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_LANE {
      if (writes && base + item + l * GROUP_ITEMS < end) {
        out[base + item + l * GROUP_ITEMS] = tile[SLOT(item + l * GROUP_ITEMS)];
      }
    }
  }
  if (!writes && item == 0) {
    totals[group] = carry;
  }
}
#endif
