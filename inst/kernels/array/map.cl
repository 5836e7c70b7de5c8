// Stores every element. A work-group takes `chunk` of them. place() puts them into a longer array,
// from `offset`.

#if BUILDS_place
KERNEL place(SLICE, FUSED_PARAMETERS global value_t *restrict out, position_t length,
             position_t chunk, position_t offset) {
  out += offset;
#else
KERNEL map(SLICE, FUSED_PARAMETERS global value_t *restrict out, position_t length,
           position_t chunk) {
#endif
  const position_t begin = GROUP_ID * chunk;
#if CPU || BUILDS_place
  EACH_TILE(first, begin, min(begin + chunk, length))
#else
  const position_t first = begin + OWN_START;
#endif
  {
    value_t values[LANES];
    evaluate(FUSED_ARGUMENTS first, LANE_STEP, length, values);
#if ADJACENT && !VALUE_IS_COMPLEX && (CPU || !BUILDS_place)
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
