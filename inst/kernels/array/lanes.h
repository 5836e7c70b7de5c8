// What generated code is made of. A work-item evaluates LANES elements at once, each step of the
// plan for all of them, so that a CPU can use vectors and a GPU has several loads in flight.

#include "enter.h"

#if WIDE
typedef ulong position_t;
#else
typedef uint position_t;
#endif

#define EACH_LANE _Pragma("unroll") for (int l = 0; l < LANES; l++)

#define JOIN_NOW(a, b) a##b
#define JOIN(a, b) JOIN_NOW(a, b)

// A work-group evaluates a tile at a time. These say where a work-item's lanes are in it.
#define TILE (GROUP_ITEMS * LANES)
#define LANE_STEP (ADJACENT ? 1 : GROUP_ITEMS)
#define OWN_START ((position_t)get_local_id(0) * (ADJACENT ? LANES : 1))
#define EACH_TILE(first, begin, end) \
  for (position_t first = (begin) + OWN_START; first < (end); first += TILE)

#if CPU
#define STORE_LANES(lanes, target) vstore8(vload8(0, lanes), 0, target)
// Unrolling a large function would only slow the compiler down. One with no loop can use vectors.
#define EACH_LANE_SLOWLY \
  _Pragma("clang loop unroll(disable) vectorize_width(8)") for (int l = 0; l < LANES; l++)
#define VECTOR(lanes) vload8(0, lanes)
// Whether positions that go up in equal steps, until they stop at the last, are neighbours.
#define IS_RUN(positions) (positions[1] == positions[0] + 1 && positions[7] == positions[0] + 7)
#define LOAD(lanes, array, positions) \
  if (IS_RUN(positions)) { \
    vstore8(vload8(0, array + positions[0]), 0, lanes); \
  } else { \
    EACH_LANE lanes[l] = array[positions[l]]; \
  }
#define FIRST_LOAD(lanes, array) \
  if (first + LANES <= length) { \
    vstore8(vload8(0, array + first), 0, lanes); \
  } else { \
    EACH_LANE lanes[l] = array[p0[l]]; \
  }
#else
// The target is aligned to all the lanes.
#define STORE_LANES(lanes, target) \
  *(global JOIN(value_t, LANES) *)(target) = JOIN(vload, LANES)(0, lanes)
#define EACH_LANE_SLOWLY EACH_LANE
#endif

// Divides a position by the number that a multiplier and a shift stand for.
static inline position_t quotient_of(position_t position, position_t multiplier, position_t shift) {
  return (mul_hi(position, multiplier) + position) >> shift;
}

// A long launch is cut into slices. A kernel's first parameter has the work-groups before its
// slice, and those of the whole launch. Use these in place of OpenCL's own functions.
#define SLICE uint2 slice_place
#define GROUP_ID ((size_t)((uint)get_group_id(0) + slice_place.x))
#define GLOBAL_ID (GROUP_ID * GROUP_ITEMS + get_local_id(0))
#define N_GROUPS ((size_t)slice_place.y)

#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP_ITEMS, 1, 1))) void
