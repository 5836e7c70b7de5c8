// The kernels of Bluestein's method, besides its transforms. A work-group takes `chunk` elements.
#include "roots.h"

#if BUILDS_chirp
// Writes exp(-pi i j^2 / `count`) / `divisor`, or its conjugate, where j is the distance to the
// nearest multiple of `period`. It is 0 from j = `count` on. `turns` has the roots of 2 `count`.
KERNEL chirp(SLICE, global stored_t *restrict out, global const stored_t *restrict turns,
             position_t fine_bits, position_t length, position_t chunk, long count, long period,
             long divisor, long conjugates) {
  const position_t end = min((position_t)(GROUP_ID + 1) * chunk, length);
  for (position_t i = GROUP_ID * chunk + get_local_id(0); i < end; i += GROUP_ITEMS) {
    const ulong j = min((long)i, period - (long)i);
    const ulong turn = ((j * (j >> 20) % (2 * count) << 20) + j * (j & 0xFFFFF)) % (2 * count);
    const stored_t root = turn_of(turns, fine_bits, turn) / (scalar_t)divisor;
    out[i] = j < count ? (stored_t)(root.x, conjugates ? -root.y : root.y) : 0;
  }
}
#else
#ifndef result_t
#define result_t value_t
#endif

// Stores a fused operand, or an epilogue of it. A GPU must have one lane.
KERNEL unchirp(SLICE, FUSED_PARAMETERS global result_t *restrict out, position_t length,
               position_t chunk) {
  const position_t begin = GROUP_ID * chunk;
  EACH_TILE(first, begin, min(begin + chunk, length)) {
    position_t positions[LANES];
    value_t values[LANES];
    EACH_LANE positions[l] = min(first + l * LANE_STEP, length - 1);
    evaluate_at(FUSED_ARGUMENTS positions, values);
#ifdef FINISH_WEIGHT
    result_t results[LANES];
    finish_at(FUSED_ARGUMENTS positions, values, results);
#else
    const result_t *const results = values;
#endif
    EACH_LANE {
      if (first + l * LANE_STEP < length) {
        out[positions[l]] = results[l];
      }
    }
  }
}
#endif
