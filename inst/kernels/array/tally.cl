// The array holds positions from 1 in a table of `bins`. Any other value is passed over.
//
// With LAST_PLACES, each bin gets the place, from 1, of the last element that names it. Otherwise
// bins count their elements. The table starts as zeros.
//
// A work-group first works in N_SLOTS of its own, so that the elements of a large bin do not all
// meet at one address. If each bin SHARES its slot with others, the first to ask gets it.

#define NO_OWNER UINT_MAX

#if LAST_PLACES
#define COMBINED max
#define UPDATE atomic_max
#else
#define COMBINED(a, b) ((a) + (b))
#define UPDATE atomic_add
#endif

// Tells whether a slot is that of the bin with this `turn`, and makes it so if it is free.
static inline bool claims(local uint *owner, uint turn) {
#if CPU
  *owner = *owner == NO_OWNER ? turn : *owner;
  return *owner == turn;
#else
  const uint before = atomic_cmpxchg(owner, NO_OWNER, turn);
  return before == NO_OWNER || before == turn;
#endif
}

KERNEL tally(SLICE, FUSED_PARAMETERS global int *table, position_t length, position_t chunk,
             position_t bins) {
  local int slots[N_SLOTS];
  // The turn of each slot's bin, among those that share it.
  local uint owners[SHARES ? N_SLOTS : 1];
  const uint n_slots = min(bins, (position_t)N_SLOTS);
  for (uint slot = get_local_id(0); slot < n_slots; slot += GROUP_ITEMS) {
    slots[slot] = 0;
#if SHARES
    owners[slot] = NO_OWNER;
#endif
  }
#if !CPU
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
  const position_t begin = GROUP_ID * chunk;
  const position_t end = min(begin + chunk, length);
  EACH_TILE(first, begin, end) {
    value_t values[LANES];
    evaluate(FUSED_ARGUMENTS first, LANE_STEP, length, values);
    EACH_LANE {
      if (first + l * LANE_STEP < end && values[l] >= 1 && values[l] <= bins) {
        const position_t bin = (position_t)values[l] - 1;
        const int own = LAST_PLACES ? first + l * LANE_STEP + 1 : 1;
        const uint slot = bin % N_SLOTS;
        if (SHARES && !claims(owners + slot, bin / N_SLOTS)) {
          UPDATE(table + bin, own);
        } else if (CPU) {
          slots[slot] = COMBINED(slots[slot], own);
        } else {
          UPDATE(slots + slot, own);
        }
      }
    }
  }
#if !CPU
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
  for (uint slot = get_local_id(0); slot < n_slots; slot += GROUP_ITEMS) {
    if (slots[slot] > 0) {
      UPDATE(table + (SHARES ? (position_t)owners[slot] * N_SLOTS : 0) + slot, slots[slot]);
    }
  }
}
