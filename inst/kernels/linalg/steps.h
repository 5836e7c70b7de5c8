// A kernel *in steps* loops over those from `first_step` to `end_step`, and each may read what any
// work-group wrote in the one before. Most devices get a launch for each step. Where all
// work-groups are RESIDENT at once, one launch takes them all, and the groups meet at a gate.

#define STEP_PARAMETERS global uint *gate, long first_step, long end_step

#if RESIDENT
// About half a second of a GPU's polls.
#define MAX_POLLS (1U << 20)
#define OPEN_BIT 0x80000000U

// Adds to a counter after the work-group's writes, and gives what it was.
static inline uint released_add(global uint *counter, uint amount) {
  uint before;
#ifdef __NV_CL_C_VERSION
  asm volatile("atom.add.release.gpu.global.u32 %0, [%1], %2;"
               : "=r"(before)
               : "l"(counter), "r"(amount)
               : "memory");
#else
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  before = atomic_add(counter, amount);
#endif
  return before;
}

// Reads a counter before the work-group's reads.
static inline uint acquired(global uint *counter) {
  uint value;
#ifdef __NV_CL_C_VERSION
  asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(value) : "l"(counter) : "memory");
#else
  value = atomic_or(counter, 0);
  mem_fence(CLK_GLOBAL_MEM_FENCE);
#endif
  return value;
}

// Waits until all `count` work-groups have come. Their arrivals add up to OPEN_BIT, so the counter
// needs no reset. One that waits too long sets gate[1]. From then on none waits, the results are
// garbage, and the host starts again without a gate.
static inline void pass_gate(global uint *gate, uint count, bool is_first) {
  const uint before = released_add(gate, is_first ? OPEN_BIT - (count - 1) : 1);
  for (uint polls = 1; ((acquired(gate) ^ before) & OPEN_BIT) == 0; polls++) {
    if (polls % 64 == 0 && (polls >= MAX_POLLS || acquired(gate + 1) != 0)) {
      atomic_or(gate + 1, 1);
      return;
    }
  }
}
#else
#define pass_gate(gate, count, is_first)
#endif

// Ends a step. Without RESIDENT, a launch of several steps has only one work-group.
#define AWAIT_GROUPS() \
  SYNC_ALL(); \
  if (RESIDENT) { \
    if (N_GROUPS > 1 && get_local_id(0) == 0) { \
      pass_gate(gate, N_GROUPS, GROUP_ID == 0); \
    } \
    SYNC_ALL(); \
  }

#define EACH_STEP(step) for (int step = first_step; step < end_step; step++)
