// Reduces or scans with a compiled function, which is associative but need not commute, and may
// have no identity. So every join keeps its operands' order, and none takes an element that is not
// there.
//
// A `state_t` has a member for each of the arrays, which LOAD() and STORE() take it from and put it
// in. A work-group takes `chunk` elements. Without `scans` it writes their total, at its own
// number. With that it writes each running total, going on from the one before its own in
// `carries`. The first goes on from `init`, if it `has_init`. `failure` is as in run.cl, for a
// slice of one element.
#include "../array/enter.h"

// Gives the compiled function of two states.
static inline state_t joined(PARAMETERS volatile global uint *failure, state_t a, state_t b) {
  state_t joint = a;
  uint problem = 0;
  CALL;
  if (problem) {
    atomic_max(failure, ~0U);
    atomic_max(failure + problem, ~0U);
  }
  return joint;
}

#define JOIN(a, b) joined(ARGUMENTS failure, a, b)

// On a GPU, each work-item takes RUN neighbours of a tile, and one in RAKE joins their totals.
#define TILE (GROUP_ITEMS * RUN)
#define RAKE 16

#ifdef cl_intel_vec_len_hint
__attribute__((intel_vec_len_hint(1)))
#endif
kernel __attribute__((reqd_work_group_size(GROUP_ITEMS, 1, 1))) void
fold(PARAMETERS ARRAYS volatile global uint *failure, long length, long chunk, long first_group,
     int has_init, int scans) {
  ENTER;
  const long group = first_group + get_group_id(0);
  const long end = min((group + 1) * chunk, length);
  bool has_carry = group == 0 ? has_init : scans;
  state_t carry = INIT;
  if (has_carry && group > 0) {
    carry = LOAD(carries, group - 1);
  }
#if CPU
  long i = group * chunk;
  for (; i < end; i++) {
    carry = has_carry ? JOIN(carry, LOAD(in, i)) : LOAD(in, i);
    has_carry = true;
    if (scans) {
      STORE(out, i, carry);
    }
  }
#else
  local state_t tile[TILE];
  local state_t runs[GROUP_ITEMS + GROUP_ITEMS / RAKE];
  local state_t rakes[GROUP_ITEMS / RAKE];
  const int item = (uint)get_local_id(0);
#define RUN_OF(item) runs[(item) + (item) / RAKE]
  // Each tile is loaded while the one before it is joined.
  state_t loaded[RUN];
#define LOAD_TILE(first) \
  _Pragma("unroll") for (int k = 0; k < RUN; k++) { \
    loaded[k] = \
        LOAD(in, (first) + min(item + k * GROUP_ITEMS, (int)min((long)TILE, end - (first)) - 1)); \
  }
  LOAD_TILE(group * chunk)
  for (long first = group * chunk; first < end; first += TILE) {
    const int count = min((long)TILE, end - first);
    const int n_runs = (count + RUN - 1) / RUN;
    const int n_rakes = (n_runs + RAKE - 1) / RAKE;
    const int own = clamp(count - item * RUN, 0, RUN);
    local state_t *const run = tile + item * RUN;
#pragma unroll
    for (int k = 0; k < RUN; k++) {
      tile[item + k * GROUP_ITEMS] = loaded[k];
    }
    if (first + TILE < end) {
      LOAD_TILE(first + TILE)
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    state_t total = run[0];
    for (int k = 1; k < own; k++) {
      total = JOIN(total, run[k]);
    }
    RUN_OF(item) = total;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < n_rakes) {
      total = RUN_OF(item * RAKE);
      for (int k = item * RAKE + 1; k < min((item + 1) * RAKE, n_runs); k++) {
        RUN_OF(k) = total = JOIN(total, RUN_OF(k));
      }
      rakes[item] = total;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    // Only the first work-item keeps the carry. It leaves in `rakes` what comes before each.
    for (int k = 0; item == 0 && k < n_rakes; k++) {
      total = rakes[k];
      rakes[k] = carry;
      carry = has_carry || k > 0 ? JOIN(carry, total) : total;
    }
    if (scans) {
      barrier(CLK_LOCAL_MEM_FENCE);
      bool has_total = has_carry || item >= RAKE;
      total = rakes[own > 0 ? item / RAKE : 0];
      // The first step takes in the runs before this one in its rake.
      for (int k = item % RAKE > 0 && own > 0 ? -1 : 0; k < own; k++) {
        const state_t next = k < 0 ? RUN_OF(item - 1) : run[k];
        total = has_total ? JOIN(total, next) : next;
        has_total = true;
        if (k >= 0) {
          run[k] = total;
        }
      }
      barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
      for (int k = 0; k < RUN; k++) {
        if (item + k * GROUP_ITEMS < count) {
          total = tile[item + k * GROUP_ITEMS];
          STORE(out, first + item + k * GROUP_ITEMS, total);
        }
      }
      barrier(CLK_LOCAL_MEM_FENCE);
    }
    has_carry = true;
  }
#endif
  if (!scans && get_local_id(0) == 0) {
    STORE(out, group, carry);
  }
}
