// Goes through `length` lines, which are rows if BY_ROW. R/graph-sweep.R writes the three kinds of
// FUSED lines with these macros.
//
// A work-group takes a `chunk` of lines, a batch at a time. A team of work-items shares each line,
// and one that is TILED takes only ROUNDS rounds of its members. A work-item's lanes are different
// members of one line, or ALONG_LINES the same member of different lines.

enum {
  CELL_LANES = LANES,
  LINE_LANES = ALONG_LINES ? LANES : 1,
  MEMBER_LANES = ALONG_LINES ? 1 : LANES,
  // A CPU keeps a state for each lane, so that it can use vectors.
  STATES = CPU ? LANES : 1,
  OWN_STATES = CPU || !ALONG_LINES ? LANES : 1
};

#define LINE(l) (first + (l)*line_step)
#define MEMBER(l) (start + (ALONG_LINES ? 0 : (l)*team))
#define HAS_LINE(l) (LINE(ALONG_LINES ? l : 0) < end)
// A loop that PEELS has a copy of its steps for rounds that are `is_full`.
#define IS_FULL(extent) (PEELS && MEMBER(CELL_LANES - 1) < (extent))
#define HAS_MEMBER(l, extent) (is_full || MEMBER(l) < (extent))
#define HAS_CELL(l, extent) (HAS_LINE(l) && HAS_MEMBER(l, extent))
// One work-item acts for each line.
#define OWNS_LINE(l) (HAS_LINE(l) && rank == 0 && tile == 0)

#define EACH_ROUND(extent) \
  for (position_t start = rank; start < (extent); start += team * MEMBER_LANES)
#if CPU
#define EACH_OWN_ROUND(extent) \
  for (position_t round = 0, start = tile_start; round < ROUNDS && start < (extent); \
       round++, start += MEMBER_LANES)
#else
#define EACH_OWN_ROUND(extent) \
  _Pragma("unroll") for (position_t round = 0, start = tile_start; round < ROUNDS; \
                         round++, start += team * MEMBER_LANES)
#endif

// Starts to bring what the next batch reads into the cache. `step` is from one line to the next.
#ifdef __NV_CL_C_VERSION
#define PREFETCH_NEXT(array, positions, step) \
  EACH_LANE if (first + n_slots < end) { \
    asm volatile("prefetch.global.L2 [%0];" ::"l"(array + (positions[l] + n_slots * step))); \
  }
#else
#define PREFETCH_NEXT(array, positions, step)
#endif

// Takes the lanes of the values `x` and `y` into the lanes_t `kept`, where they pass a test.
#define TAKE_IN(n, kept, n_states, x, y, test) \
  { \
    int is_inside[LANES]; \
    EACH_LANE is_inside[l] = test; \
    absorb_lanes_##n(&kept, x, y, p0, is_inside, LANES, n_states); \
  }

// Declares an array of `count` states, each of which is an expression in `i`.
#define DECLARE_STATES(n, states, count, each) \
  state_t_##n states[count]; \
  _Pragma("unroll") for (int i = 0; i < count; i++) states[i] = each;

// The state of a line, or of lane l's, once its loop has ended.
#define LINE_STATE(n, states) \
  (ALONG_LINES \
       ? states[l % STATES] \
       : merge_items_##n(merge_lanes_##n(states, STATES), scratch, rank, team, rank_stride))

#define WRITE_TOTAL(n, out, kept, extent) \
  { \
    DECLARE_STATES(n, states, STATES, lane_state_##n(&kept, i)) \
    const state_t_##n state = \
        merge_items_##n(merge_lanes_##n(states, STATES), scratch, item, GROUP_ITEMS, 1); \
    if (item == 0) { \
      write_part_##n(out, state, 0, 1, GROUP_ID, N_GROUPS, extent); \
    } \
  }

#define WRITE_OWN_TOTALS(n, out, kept, count, extent) \
  EACH_OWN_ROUND(count) { \
    DECLARE_STATES(n, states, OWN_STATES, lane_state_##n(&kept[round], i)) \
    _Pragma("unroll") for (int l = 0; l < MEMBER_LANES; l++) { \
      state_t_##n state = ALONG_LINES ? merge_lanes_##n(states, OWN_STATES) : states[l]; \
      if (MEMBER(l) - rank < count) { \
        state = merge_items_##n(state, scratch, slot, n_slots, slot_stride); \
      } \
      if (slot == 0 && MEMBER(l) < count) { \
        write_part_##n(out, state, MEMBER(l), count, part, (uint)N_GROUPS / (uint)n_tiles, \
                       extent); \
      } \
    } \
  }

KERNEL sweep(SLICE, FUSED_PARAMETERS position_t length, position_t chunk, position_t n_tiles,
             position_t team_bits) {
  local ulong scratch[CPU ? 1 : 4 * GROUP_ITEMS];
  const uint item = get_local_id(0);
  const uint bits = CPU || (ALONG_LINES && (!TILED || BY_ROW)) ? 0 : team_bits;
  const uint team = 1U << bits;
  const uint n_slots = (uint)GROUP_ITEMS >> bits;
  // Neighbouring work-items read neighbouring elements.
  const uint rank_stride = BY_ROW ? n_slots : 1;
  const uint slot_stride = BY_ROW ? 1 : team;
  const uint rank = BY_ROW ? (item << bits) / GROUP_ITEMS : item & (team - 1);
  const uint slot = BY_ROW ? item & (n_slots - 1) : item >> bits;
  const uint part = TILED ? (uint)GROUP_ID / (uint)n_tiles : (uint)GROUP_ID;
  const uint tile = TILED ? (uint)GROUP_ID - part * (uint)n_tiles : 0;
  const position_t tile_start = (position_t)tile * team * MEMBER_LANES * ROUNDS + rank;
  const position_t line_step = ADJACENT ? 1 : n_slots;
  const position_t end = min((part + 1) * chunk, length);
  const bool is_full = CPU && ALONG_LINES;
  FUSED_START;
  for (position_t base = part * chunk; base < end; base += n_slots * LINE_LANES) {
    const position_t first = base + slot * (ADJACENT ? LINE_LANES : 1);
    position_t p0[LINE_LANES];
    _Pragma("unroll") for (int l = 0; l < LINE_LANES; l++) p0[l] = min(LINE(l), length - 1);
    FUSED_STEPS;
  }
  FUSED_END;
}
