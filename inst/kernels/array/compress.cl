// Keeps the elements of one array where another is TRUE, in order. count_kept() has only the
// second, and each work-group counts those of its chunk. For compress(), `starts` says where they
// go.

#if BUILDS_count_kept
KERNEL count_kept(SLICE, FUSED_PARAMETERS global uint *restrict counts, position_t length,
                  position_t chunk) {
  const position_t begin = GROUP_ID * chunk;
  const position_t end = min(begin + chunk, length);
  uint own = 0;
  EACH_TILE(first, begin, end) {
    int marks[LANES];
    evaluate(FUSED_ARGUMENTS first, LANE_STEP, length, marks);
    EACH_LANE own += marks[l] == 1 && first + l * LANE_STEP < end;
  }
#if CPU
  counts[GROUP_ID] = own;
#else
  local uint total;
  if (get_local_id(0) == 0) {
    total = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&total, own);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) {
    counts[GROUP_ID] = total;
  }
#endif
}

#elif CPU
KERNEL compress(SLICE, FUSED_PARAMETERS global const ulong *restrict starts,
                global value_t *restrict out, position_t length, position_t chunk) {
  const position_t begin = GROUP_ID * chunk;
  const position_t end = min(begin + chunk, length);
  const position_t last = starts[GROUP_ID + 1];
  position_t next = starts[GROUP_ID];
  EACH_TILE(first, begin, end) {
    value_t values[LANES];
    int marks[LANES];
    evaluate(FUSED_ARGUMENTS first, 1, length, values, marks);
    // Writing every value, to be overwritten if it is not kept, spares a branch on the data.
    EACH_LANE {
      if (next < last) {
        out[next] = values[l];
        next += marks[l] == 1;
      }
    }
  }
}

#else
// One scan counts all eight lanes, two to a word.
typedef uint4 run_t;
#define NOTHING ((uint4)0)
#define join(a, b) ((a) + (b))
#define FIELD(words, lane) (words[(lane) / 2] >> (lane) % 2 * 16 & 0xFFFF)
#include "group.h"

KERNEL compress(SLICE, FUSED_PARAMETERS global const ulong *restrict starts,
                global value_t *restrict out, position_t length, position_t chunk) {
  local group_scan_t shared;
  const position_t begin = GROUP_ID * chunk;
  const position_t end = min(begin + chunk, length);
  const position_t last = starts[GROUP_ID + 1];
  position_t next = starts[GROUP_ID];
  for (position_t base = begin; base < end; base += TILE) {
    value_t values[LANES];
    int marks[LANES];
    const position_t first = base + get_local_id(0);
    evaluate(FUSED_ARGUMENTS first, GROUP_ITEMS, length, values, marks);
    uint before[4] = {0};
    uint totals[4];
    EACH_LANE {
      marks[l] = marks[l] == 1 && first + l * GROUP_ITEMS < end;
      before[l / 2] |= marks[l] << l % 2 * 16;
    }
    run_t total;
    vstore4(scan_group(&shared, vload4(0, before), &total), 0, before);
    vstore4(total, 0, totals);
    EACH_LANE {
      // Another build of the same test could round another way, so its count is not trusted.
      if (marks[l] && next + FIELD(before, l) < last) {
        out[next + FIELD(before, l)] = values[l];
      }
      next += FIELD(totals, l);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}
#endif
