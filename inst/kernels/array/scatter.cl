// The last step of a pass of the radix sort: moves each element to its place by one digit, keeping
// the order of equals. With ORDERING its position from 1 moves too: `is_first` makes those, and
// `is_last` leaves out the keys.

#include "keys.h"

#define SCATTER_PARAMETERS \
  global const bits_t *restrict in_keys, global bits_t *restrict out_keys, \
      global const int *restrict in_positions, global int *restrict out_positions, \
      global const uint *restrict counts, global const bits_t *restrict line, position_t length, \
      position_t chunk, position_t decreasing, position_t na_first, position_t shift, \
      position_t is_first, position_t is_last

#if GROUP_ITEMS != DIGITS
KERNEL scatter(SLICE, SCATTER_PARAMETERS) {
  const order_t order = ORDER(decreasing, na_first, line);
  if (get_local_id(0) != 0) {
    return;
  }
  const uint n_chunks = N_GROUPS;
  uint next[DIGITS];
  uint before = 0;
  for (uint digit = 0; digit < DIGITS; digit++) {
    next[digit] = before + counts[digit * n_chunks + GROUP_ID];
    before += counts[DIGITS * n_chunks + digit];
  }
  const position_t begin = GROUP_ID * chunk;
  for (position_t i = begin; i < min(begin + chunk, length); i++) {
    const bits_t bits = in_keys[i];
    const uint place = next[digit_of(bits, order, shift)]++;
    if (!ORDERING || !is_last) {
      out_keys[place] = bits;
    }
    if (ORDERING) {
      out_positions[place] = is_first ? i + 1 : in_positions[i];
    }
  }
}

#else
typedef uint run_t;
#define NOTHING 0
#define join(a, b) ((a) + (b))
#include "group.h"

// A tile is sorted in local memory first, so that it is written in runs. Each team of 32 ranks its
// own stretch of it, 32 neighbours at a time.
#define TEAM 32
#define TEAMS (GROUP_ITEMS / TEAM)

#if WARPS
// On NVIDIA's GPUs a team is a warp, whose members can compare digits directly.
#define TEAM_BARRIER() asm volatile("bar.warp.sync 0xffffffff;" ::: "memory")

static inline uint peers_of(uint digit, local uint *masks) {
  uint peers = ~0U;
#pragma unroll
  for (uint bit = 1; bit < DIGITS; bit *= 2) {
    uint alike;
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, 0xffffffff; "
                 "@!p not.b32 %0, %0; }"
                 : "=r"(alike)
                 : "r"(digit & bit));
    peers &= alike;
  }
  return peers;
}
#else
#define TEAM_BARRIER() barrier(CLK_LOCAL_MEM_FENCE)

// The members of the team that have the same digit, as bits. `masks` starts and ends as zeros.
static inline uint peers_of(uint digit, local uint *masks) {
  const uint own = 1U << get_local_id(0) % TEAM;
  atomic_or(masks + digit, own);
  TEAM_BARRIER();
  const uint peers = masks[digit];
  TEAM_BARRIER();
  atomic_and(masks + digit, ~own);
  return peers;
}
#endif

KERNEL scatter(SLICE, SCATTER_PARAMETERS) {
  const order_t order = ORDER(decreasing, na_first, line);
  local group_scan_t shared;
  local bits_t tile[TILE];
  local ushort ranks[TEAMS][DIGITS];
  local uint shifts[DIGITS];
  local uint masks[WARPS ? 1 : TEAMS * DIGITS];
  const uint item = get_local_id(0);
  const uint team = item / TEAM;
  const uint member = item % TEAM;
  const uint n_chunks = N_GROUPS;
  uint total;
  // Each work-item also looks after one digit.
  uint next = scan_group(&shared, counts[DIGITS * n_chunks + item], &total) +
              counts[item * n_chunks + GROUP_ID];
  for (uint t = 0; !WARPS && t < TEAMS; t++) {
    masks[t * DIGITS + item] = 0;
  }
  const position_t begin = GROUP_ID * chunk;
  const position_t end = min(begin + chunk, length);
  for (position_t base = begin; base < end; base += TILE) {
    const position_t first = base + team * TEAM * LANES + member;
    const uint count = min((position_t)TILE, end - base);
    bits_t bits[LANES];
    // The digit, and above it the rank, which becomes the place in the tile.
    uint places[LANES];
    EACH_LANE bits[l] = in_keys[min(first + l * TEAM, end - 1)];
    for (uint t = 0; t < TEAMS; t++) {
      ranks[t][item] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_LANE {
      // What lies past the end goes to the end of the tile.
      const uint digit = first + l * TEAM < end ? digit_of(bits[l], order, shift) : DIGITS - 1;
      const uint peers = peers_of(digit, masks + (WARPS ? 0 : team * DIGITS));
      const uint rank = ranks[team][digit] + popcount(peers & ((1U << member) - 1));
      TEAM_BARRIER();
      if (peers >> member == 1) {
        ranks[team][digit] = rank + 1;
      }
      TEAM_BARRIER();
      places[l] = rank * DIGITS + digit;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    uint own = 0;
    for (uint t = 0; t < TEAMS; t++) {
      own += ranks[t][item];
    }
    uint start = scan_group(&shared, own, &total);
    shifts[item] = next - start;
    next += own;
    for (uint t = 0; t < TEAMS; t++) {
      const uint theirs = ranks[t][item];
      ranks[t][item] = start;
      start += theirs;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_LANE {
      places[l] = places[l] / DIGITS + ranks[team][places[l] % DIGITS];
      tile[places[l]] = bits[l];
    }
#if ORDERING
    int positions[LANES];
    EACH_LANE positions[l] =
        is_first ? first + l * TEAM + 1 : in_positions[min(first + l * TEAM, end - 1)];
#endif
    barrier(CLK_LOCAL_MEM_FENCE);
    uint targets[LANES];
    EACH_LANE {
      const uint place = item + l * GROUP_ITEMS;
      const bits_t sorted = tile[place];
      targets[l] = shifts[digit_of(sorted, order, shift)] + place;
      if (place < count && !(ORDERING && is_last)) {
        out_keys[targets[l]] = sorted;
      }
    }
#if ORDERING
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_LANE((local int *)tile)[places[l]] = positions[l];
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_LANE {
      if (item + l * GROUP_ITEMS < count) {
        out_positions[targets[l]] = ((local int *)tile)[item + l * GROUP_ITEMS];
      }
    }
#endif
  }
}
#endif
