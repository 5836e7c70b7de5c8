// Stores every element. A work-group takes `chunk` of them. With PLACED, they go into a longer
// array, from `offset`.

#if PLACED
#define OFFSET , position_t offset
#else
#define OFFSET
#endif

KERNEL map(SLICE, PARAMETERS global value_t *restrict out, position_t length,
           position_t chunk OFFSET) {
  const position_t begin = GROUP_ID * chunk;
#if PLACED
  out += offset;
#endif
#if CPU || PLACED
  EACH_TILE(first, begin, min(begin + chunk, length))
#else
  const position_t first = begin + OWN_START;
#endif
  {
    value_t values[LANES];
    evaluate(ARGUMENTS first, LANE_STEP, length, values);
#if ADJACENT && (CPU || !PLACED)
    if (first + LANES <= length) {
      STORE_LANES(values, out + first);
    } else
#endif
    {
      EACH_LANE {
        if (first + l * LANE_STEP < length) {
          out[first + l * LANE_STEP] = values[l];
        }
      }
    }
  }
}
