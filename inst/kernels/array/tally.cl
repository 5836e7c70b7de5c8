// The array holds positions from 1 in a table of `bins`. Any other value is passed over.
//
// With LAST_PLACES, each bin gets the place, from 1, of the last element that names it. Otherwise
// bins count their elements: with LOCAL_BINS, each work-group first counts in a table of its own,
// of that size. The shared table starts as zeros.

KERNEL tally(SLICE, FUSED_PARAMETERS global int *table, position_t length, position_t chunk,
             position_t bins) {
  const position_t begin = GROUP_ID * chunk;
  const position_t end = min(begin + chunk, length);
#if LOCAL_BINS
  local int counts[LOCAL_BINS];
  for (uint bin = get_local_id(0); bin < bins; bin += GROUP_ITEMS) {
    counts[bin] = 0;
  }
#if !CPU
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
#endif
  EACH_TILE(first, begin, end) {
    value_t values[LANES];
    evaluate(FUSED_ARGUMENTS first, LANE_STEP, length, values);
    EACH_LANE {
      if (first + l * LANE_STEP < end && values[l] >= 1 && values[l] <= bins) {
        const position_t bin = (position_t)values[l] - 1;
#if LAST_PLACES
        atomic_max(table + bin, (int)(first + l * LANE_STEP + 1));
#elif !LOCAL_BINS
        atomic_inc(table + bin);
#elif CPU
        counts[bin]++;
#else
        atomic_inc(counts + bin);
#endif
      }
    }
  }
#if LOCAL_BINS
#if !CPU
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
  for (uint bin = get_local_id(0); bin < bins; bin += GROUP_ITEMS) {
    if (counts[bin] > 0) {
      atomic_add(table + bin, counts[bin]);
    }
  }
#endif
}
