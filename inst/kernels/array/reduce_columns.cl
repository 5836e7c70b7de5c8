// Reduces runs of `rows` neighbouring elements. A task is one of a run's `parts`, and is done by a
// `team` of work-items, whose number is a power of two.
//
// For merge_states(), the rows are the states that an earlier pass left for each result.

#include "reducers.h"

#define RUN_PARAMETERS \
  COMMON_PARAMETERS, position_t rows, position_t parts, position_t chunk, position_t team, \
      position_t n_tasks, position_t tasks_per_group

#if BUILDS_merge_states
KERNEL merge_states(SLICE, RUN_PARAMETERS, global const state_t *restrict states,
                    position_t run_stride, position_t row_stride) {
#else
KERNEL reduce_columns(SLICE, FUSED_PARAMETERS RUN_PARAMETERS) {
#endif
  const position_t first_task = GROUP_ID * tasks_per_group;
#if CPU
  const position_t member = 0;
  team = 1;
  for (position_t task = first_task; task < min(first_task + tasks_per_group, n_tasks); task++)
#else
  local state_t shared[GROUP_ITEMS];
  const uint item = get_local_id(0);
  const position_t member = item & (team - 1);
  const position_t task = first_task + item / (uint)team;
#endif
  {
    const position_t run = task / parts;
    const position_t begin = (task - run * parts) * chunk;
    const position_t end = task < n_tasks ? min(begin + chunk, rows) : 0;
    state_t state = EMPTY_STATE;
#if BUILDS_merge_states
    for (position_t row = begin + member; row < end; row += team) {
      merge(&state, states[run * run_stride + row * row_stride]);
    }
#else
#if CPU
    // Two states let a CPU overlap their additions.
    state_t other = EMPTY_STATE;
#define STATE_OF(lane) (lane % 2 ? &other : &state)
#else
#define STATE_OF(lane) (&state)
#endif
    const position_t step = ADJACENT ? 1 : team;
    for (position_t row = begin + member * (ADJACENT ? LANES : 1); row < end; row += team * LANES) {
      value_t values[LANES];
      const position_t first = run * rows + row;
      evaluate(FUSED_ARGUMENTS first, step, length, values);
      EACH_LANE {
        if (row + l * step < end) {
          absorb(STATE_OF(l), values[l], first + l * step, skips_na);
        }
      }
    }
#if CPU
    merge(&state, other);
#endif
#endif
#if !CPU
    for (uint half_team = team / 2; half_team > 0; half_team /= 2) {
      if (member >= half_team && member < 2 * half_team) {
        shared[item] = state;
      }
      barrier(CLK_LOCAL_MEM_FENCE);
      if (member < half_team) {
        merge(&state, shared[item + half_team]);
      }
    }
#endif
    if (member == 0 && task < n_tasks) {
      write_result(out, task, state, finishes, is_mean);
    }
  }
}
