// Reduces every `width`-th element, for each start below `width`. That is a multiple of the number
// of rows, so each start stays in one row, and neighbours read neighbouring elements.

#include "reducers.h"

#if CPU
// A work-item takes BLOCK starts.
KERNEL reduce_rows(SLICE, FUSED_PARAMETERS COMMON_PARAMETERS, position_t width) {
  const position_t start = GROUP_ID * BLOCK;
  const position_t count = min((position_t)BLOCK, width - start);
  state_t states[BLOCK];
  for (position_t i = 0; i < count; i++) {
    states[i] = EMPTY_STATE;
  }
  for (position_t first = start; first < length; first += width) {
    const position_t end = min(count, length - first);
    for (position_t i = 0; i < end; i += LANES) {
      value_t values[LANES];
      evaluate(FUSED_ARGUMENTS first + i, 1, length, values);
      EACH_LANE {
        if (i + l < end) {
          absorb(&states[i + l], values[l], first + i + l, skips_na);
        }
      }
    }
  }
  for (position_t i = 0; i < count; i++) {
    write_result(out, start + i, states[i], finishes, is_mean);
  }
}
#else
KERNEL reduce_rows(SLICE, FUSED_PARAMETERS COMMON_PARAMETERS, position_t width) {
  const position_t start = GLOBAL_ID;
  if (start >= width) {
    return;
  }
  state_t state = EMPTY_STATE;
  for (position_t first = start; first < length; first += width * LANES) {
    value_t values[LANES];
    evaluate(FUSED_ARGUMENTS first, width, length, values);
    EACH_LANE {
      if (first + l * width < length) {
        absorb(&state, values[l], first + l * width, skips_na);
      }
    }
  }
  write_result(out, start, state, finishes, is_mean);
}
#endif
