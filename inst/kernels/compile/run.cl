// Runs a compiled function for a slice of its `count` elements. The function gives 0, or the number
// of what went wrong. `failure` keeps the complement of the first place that fails: in word 0 for
// any reason, and in the word of each number for that reason. An element's loops may take
// `steps`.

// An argument is `length` values that are recycled, or with a length of 0 one value.
#define ARGUMENT(values, length, value) \
  (length == 0 ? value : values[element < length ? element : element % length])

kernel void run(PARAMETERS volatile global uint *failure, long steps, long first, long end,
                long count) {
  const uint place = get_global_id(0);
  const long element = first + place;
  // Elements after a failure are not worth starting: each might run to the end of its budget.
  // An atomic read by every work-item would take longer than most functions.
#if !HAS_BUDGET
  const uint seen = 0;
#elif CPU
  const uint seen = *failure;
#else
  local uint seen;
  if (get_local_id(0) == 0) {
    seen = atomic_or(failure, 0);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
  if (element < end && ~seen >= place) {
    uint problem = 0;
    CALL if (problem) {
      atomic_max(failure, ~place);
      atomic_max(failure + problem, ~place);
    }
  }
}
