// What the kernels for stacks of matrices share. A *team* of `n_lanes` work-items takes a matrix of
// `order` rows, and a work-group has `n_teams` of those, each of which takes `rounds` matrices.
//
// A team works on a copy `m` of `width` columns. That is in local memory, which has a CAPACITY, or
// with none in `scratch`. If the ORDER and the WIDTH are fixed, a team is one work-item. A matrix
// that fails gets a number in `outcomes`, and sets `status`.
#include "matrix.h"

#define BATCH_PARAMETERS \
  global real *scratch, global real *outcomes, global int *status, long count, long order, \
      long width, long n_teams, long n_lanes, long rounds

#if CAPACITY
#define SPACE local
#define DECLARE_MEMORY local real memory[CAPACITY]
#else
#define SPACE global
#define DECLARE_MEMORY global real *memory = scratch + GROUP_ID * n_teams * TEAM_SIZE
#endif

#define IS_ALONE (ORDER || CPU)
#if ORDER
#define TEAM_SYNC()
#else
#define TEAM_SYNC SYNC_ALL
#endif

// Odd steps spread the columns, and the teams, over the banks of local memory.
#define TEAM_SIZE ((n | 1) * columns | 1)
#define M(i, j) m[(i) + (j) * (n | 1)]

#define EACH_MATRIX \
  const int n = ORDER ? ORDER : order; \
  const int columns = ORDER ? WIDTH : width; \
  const int lanes = IS_ALONE ? 1 : n_lanes; \
  const uint team = (uint)get_local_id(0) / lanes; \
  DECLARE_MEMORY; \
  SPACE real *m = memory + (team < n_teams ? team * TEAM_SIZE : 0); \
  for (long first_layer = GROUP_ID * rounds * n_teams, layer = first_layer + team; \
       first_layer < min((long)(GROUP_ID + 1) * rounds * n_teams, count); \
       first_layer += n_teams, layer += n_teams)

// A work-item with no matrix only keeps the others company. It has a lane past all loops, or if it
// is alone, works on garbage.
#define HAS_MATRIX (team < n_teams && layer < count)
#define OWN_LANE (IS_ALONE ? 0 : HAS_MATRIX ? (int)((uint)get_local_id(0) % lanes) : 1 << 30)

#if ORDER
#define ALL(i, begin, end) UNROLLED(i, ORDER) if (i >= (begin) && i < (end))
#define SHARED(i, begin, end) UNROLLED(i, WIDTH) if (i >= (begin) && i < (end))
#else
#define ALL(i, begin, end) for (int i = (begin); i < (end); i++)
#define SHARED(i, begin, end) for (int i = (begin) + lane; i < (end); i += lanes)
#endif
#define OF(x, i, j) (&AT(x, i, j))[layer * x##_at.w]

// READ_BLOCK copies a block of each team's layer of `x` to a `place` in its matrix, and WRITE_BLOCK
// sets one from a `value`. The work-group shares the elements, so that neighbours take neighbouring
// ones. Those two see the element's `i`, `j` and `m`.
#if CPU
#define READ_BLOCK(x, block_columns, place) \
  ALL(j, 0, block_columns) ALL(i, 0, n) place = OF(x, i, j)
#define WRITE_BLOCK(x, block_columns, j_out, value) \
  ALL(j, 0, block_columns) ALL(i, 0, n) OF(x, i, j_out) = value
#else
#define AHEAD (ORDER > 4 ? 16 : 8)
// Within a work-group's layers, places fit an `int`.
#define NEAR(stack, i, j) \
  (stack + stack##_at.x + \
   first_layer * stack##_at.w)[(i) * (int)stack##_at.y + (j) * (int)stack##_at.z + \
                               (int)(e / area) * (int)stack##_at.w]
#define EACH_BATCH(block_columns) \
  for (uint area = n * (block_columns), total = area * (uint)min(n_teams, count - first_layer), \
            base = get_local_id(0); \
       base < total; base += AHEAD * GROUP_ITEMS)
#define IN_BATCH(code) \
  UNROLLED(l, AHEAD) { \
    const uint e = min(base + l * GROUP_ITEMS, total - 1); \
    const bool is_own = base + l * GROUP_ITEMS < total; \
    SPACE real *m = memory + e / area * TEAM_SIZE; \
    const int i = e % area % (uint)n; \
    const int j = e % area / (uint)n; \
    code; \
  }
#define READ_BLOCK(x, block_columns, place) \
  EACH_BATCH(block_columns) { \
    real values[AHEAD]; \
    IN_BATCH(values[l] = NEAR(x, i, j)) \
    IN_BATCH(if (is_own) place = values[l]) \
  }
#define WRITE_BLOCK(x, block_columns, j_out, value) \
  EACH_BATCH(block_columns) IN_BATCH(if (is_own) NEAR(x, i, j_out) = value)
#endif

#define REPORT(outcome, has_failed) \
  if (lane == 0 && HAS_MATRIX) { \
    outcomes[layer] = outcome; \
    if ((has_failed) && status) { \
      atomic_or(status, 1); \
    } \
  }
