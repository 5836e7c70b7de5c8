// The kernels of Bluestein's method, besides its transforms. A work-group takes `chunk` elements.
#include "roots.h"

#if BUILDS_chirp
// Writes exp(-pi i j^2 / `count`) / `divisor`, or its conjugate, where j is the position for the
// first `ahead`, and after those the distance to the end. It is 0 from j = `count` on. `turns` has
// the roots of 2 `count`.
KERNEL chirp(SLICE, global stored_t *restrict out, global const stored_t *restrict turns,
             position_t fine_bits, position_t length, position_t chunk, long count, long ahead,
             long divisor, long conjugates) {
  const position_t end = min((position_t)(GROUP_ID + 1) * chunk, length);
  for (position_t i = GROUP_ID * chunk + get_local_id(0); i < end; i += GROUP_ITEMS) {
    const ulong j = i < ahead ? i : length - i;
    const ulong turn = ((j * (j >> 20) % (2 * count) << 20) + j * (j & 0xFFFFF)) % (2 * count);
    const stored_t root = turn_of(turns, fine_bits, turn) / (scalar_t)divisor;
    out[i] = j < count ? (stored_t)(root.x, conjugates ? -root.y : root.y) : 0;
  }
}
#else
typedef scalar_t part_t;
#include "butterfly.h"
#include "pass.h"

// Stores a fused operand, or an epilogue of it. A GPU must have one lane.
//
// A transform of reals has `n_runs` runs of `period` numbers, and the operand the first `kept` of
// each. With MIRRORS the rest are written too, as in pass.h. With PACKED the operand has the
// transforms of the reals' pairs, and `turns` the roots of `period`.
KERNEL unchirp(SLICE, FUSED_PARAMETERS global result_t *restrict out, position_t out_length,
               position_t length, position_t chunk, global const stored_t *restrict turns,
               position_t fine_bits, global const ulong *restrict extents, position_t n_runs,
               position_t kept, position_t period, long conjugates) {
  const position_t begin = GROUP_ID * chunk;
  EACH_TILE(first, begin, min(begin + chunk, length)) {
    position_t places[LANES];
    position_t positions[LANES];
    value_t values[1 + PACKED][LANES];
    target_t targets[LANES];
    EACH_LANE places[l] = min(first + l * LANE_STEP, length - 1);
    for (int side = 0; side <= PACKED; side++) {
      EACH_LANE {
        const position_t run = places[l] / kept;
        const position_t k = side ? (run + 1) * kept - 1 - places[l] : places[l] - run * kept;
        positions[l] = PACKED ? run * (kept - 1) + (k < kept - 1 ? k : 0) : places[l];
      }
      evaluate_at(FUSED_ARGUMENTS positions, values[side]);
    }
    for (int l = 0; l < LANES; l++) {
      targets[l] = target_of(places[l], 1, n_runs * kept, n_runs * period, kept, period,
                             MIRRORS ? extents : 0);
#if PACKED
      const stored_t root = turn_of(turns, fine_bits, places[l] % kept);
      number_t both[2];
      untangle(number_of(values[0][l]), number_of(values[1][l]),
               (stored_t)(root.x, conjugates ? -root.y : root.y), both);
      values[0][l] = (stored_t)(both[0].x, both[0].y);
#endif
    }
    for (int side = 0; side <= MIRRORS; side++) {
      bool writes[LANES];
      EACH_LANE {
        const position_t at = side ? targets[l].mirror_start : targets[l].start;
        writes[l] =
            first + l * LANE_STEP < length && at < out_length && (!side || targets[l].is_mirrored);
        positions[l] = min(at, out_length - 1);
        // A difference leaves no negative zero, whose argument would differ.
        values[0][l].y = side ? 0 - values[0][l].y : values[0][l].y;
      }
#ifdef FINISH_WEIGHT
      result_t results[LANES];
      finish_at(FUSED_ARGUMENTS positions, values[0], results);
#else
      const result_t *const results = values[0];
#endif
      EACH_LANE {
        if (writes[l]) {
          out[positions[l]] = results[l];
        }
      }
    }
  }
}
#endif
