// Runs a compiled function for a slice of its `count` elements. The function gives 0, or the number
// of what went wrong. `failure` keeps that for the first element that fails, in the high bits of
// its complement.

// An argument is `length` values that are recycled, or with a length of 0 one value.
#define ARGUMENT(values, length, value) \
  (length == 0 ? value : values[element < length ? element : element % length])

kernel void run(PARAMETERS volatile global uint *failure, long first, long end, long count) {
  const uint place = get_global_id(0);
  const long element = first + place;
  // Elements after a failure are not worth starting: each might run to the end of its budget.
  if (element < end && !(HAS_BUDGET && ~atomic_or(failure, 0) >> 8 < place)) {
    uint problem = 0;
    CALL if (problem) {
      atomic_max(failure, ~(place << 8 | problem));
    }
  }
}
