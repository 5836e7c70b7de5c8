// Runs a compiled function for `size` elements of the slice that begins at `first`: those at the
// places from `done` on, or if there is a list of `places`, at those in it from `done` on.
//
// The function gives 0, or the number of what went wrong. `failure` keeps the complement of the
// first place that fails: in word 0 for any reason, and in the word of each number for that reason.
//
// An element may take `steps` and `spare`: see compile-work.R. With a `room` of 0 or more, one that
// runs out of either has not failed. It is counted in the next word of `failure`, and its place
// goes in `deferred` while there is room. After that, word 0 says that the first place has failed.
//
// The last word gets the length of the first element's result, if that fails. Each work-item has
// `n_cells` of `cells` for its heap.

// An argument is `length` values that are recycled, or with a length of 0 one value.
#define ARGUMENT(values, length, value) \
  (length == 0 ? value : values[element < length ? element : element % length])

#define N_DEFERRED (failure + N_PROBLEMS + 1)

// Intel's CPU vectoriser reads a private array at a stray index in a branch that no lane takes.
#if HAS_LOCAL_VECTORS && defined(cl_intel_vec_len_hint)
#define WIDTH_HINT __attribute__((intel_vec_len_hint(1)))
#else
#define WIDTH_HINT
#endif

WIDTH_HINT
kernel void run(PARAMETERS volatile global uint *failure, global const uint *places,
                global uint *deferred, int room, long steps, float spare, long first, uint done,
                uint size, long count, global long *cells, long n_cells) {
  const uint turn = done + min((uint)get_global_id(0), size - 1);
  const uint place = places ? places[turn] : turn;
  const long element = first + place;
  // Elements after a failure are not worth starting: each might run to the end of its budget. Nor
  // are any once too many have been deferred. An atomic read by every work-item would take longer
  // than most functions.
#if !OUT_OF_STEPS && !OUT_OF_SPARE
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
  if (get_global_id(0) < size && ~seen >= place) {
    uint problem = 0;
    uint length = 0;
    CALL if (problem && room >= 0 && (problem == OUT_OF_STEPS || problem == OUT_OF_SPARE)) {
      const uint slot = atomic_inc(N_DEFERRED);
      if (slot < room) {
        deferred[slot] = place;
      } else {
        atomic_max(failure, ~0U);
      }
    }
    else if (problem) {
      atomic_max(failure, ~place);
      atomic_max(failure + problem, ~place);
      if (element == 0) {
        N_DEFERRED[1] = length;
      }
    }
  }
}
