// What the kernels for stacks of matrices share. A *team* of `n_lanes` work-items takes a matrix of
// `order` rows, and a work-group has `n_teams` of those, each of which takes `rounds` matrices.
//
// A team works on a copy `m` of `width` columns. If the ORDER and the WIDTH are fixed, a team is one
// work-item and that is in its registers. Else it is in local memory, which has a CAPACITY, or with
// none in `scratch`. A matrix that fails gets a number in `outcomes`, and sets `status`.
#include "matrix.h"

#define BATCH_PARAMETERS \
  global real *scratch, global real *outcomes, global int *status, long count, long order, \
      long width, long n_teams, long n_lanes, long rounds

#if ORDER
#define SPACE private
#define DECLARE_MEMORY real memory[(ORDER | 1) * WIDTH]
#define FOR(i, begin, end, step) _Pragma("unroll") for (int i = (begin); i < (end); i += (step))
#define TEAM_SYNC()
#else
#if CAPACITY
#define SPACE local
#define DECLARE_MEMORY local real memory[CAPACITY]
#else
#define SPACE global
#define DECLARE_MEMORY global real *memory = scratch + GROUP_ID * n_teams * ((order | 1) * width | 1)
#endif
#define FOR(i, begin, end, step) for (int i = (begin); i < (end); i += (step))
#define TEAM_SYNC SYNC_ALL
#endif

#define IS_ALONE (ORDER || CPU)

// A work-item with no matrix has a lane past all loops, and only keeps the others company.
#define EACH_MATRIX \
  const int n = ORDER ? ORDER : order; \
  const int columns = ORDER ? WIDTH : width; \
  const int lanes = IS_ALONE ? 1 : n_lanes; \
  const uint team = (uint)get_local_id(0) / lanes; \
  DECLARE_MEMORY; \
  SPACE real *m = memory + (IS_ALONE || team >= n_teams ? 0 : team * ((n | 1) * columns | 1)); \
  for (long turn = 0, layer = GROUP_ID * rounds * n_teams + team; \
       turn < rounds && (!IS_ALONE || layer < count); turn++, layer += n_teams)
#define OWN_LANE \
  (IS_ALONE ? 0 : team < n_teams && layer < count ? (int)((uint)get_local_id(0) % lanes) : 1 << 30)

// Odd steps spread the columns, and the teams, over the banks of local memory.
#define M(i, j) m[(i) + (j) * (n | 1)]
#define ALL(i, begin, end) FOR(i, begin, end, 1)
#define SHARED(i, begin, end) FOR(i, (begin) + lane, end, lanes)
#define OF(x, i, j) (&AT(x, i, j))[layer * x##_at.w]

// Runs `code` for each element of a block, in the order of memory. Several loads are in flight.
#if IS_ALONE
#define EACH_ELEMENT(i, j, block_columns, code) ALL(j, 0, block_columns) ALL(i, 0, n) code
#else
#define EACH_ELEMENT(i, j, block_columns, code) \
  SHARED(i, 0, n) _Pragma("unroll 8") for (int j = 0; j < (block_columns); j++) code
#endif

#define REPORT(outcome, has_failed) \
  if (lane == 0) { \
    outcomes[layer] = outcome; \
    if ((has_failed) && status) { \
      atomic_or(status, 1); \
    } \
  }
