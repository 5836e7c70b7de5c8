// A scan across a work-group, for a type `run_t` with NOTHING and an associative join().

#define RAKE 16
#define RAKES (GROUP_ITEMS / RAKE)

typedef struct {
  // Padded, so that the rakes fall in different banks.
  run_t items[RAKES][RAKE + 1];
  run_t rakes[RAKES + 1];
} group_scan_t;

// Gives the join of the earlier work-items' runs, and in `total` that of all. The whole group must
// call it, and pass a barrier before calling it again.
static inline run_t scan_group(local group_scan_t *shared, run_t own, run_t *total) {
  const uint item = get_local_id(0);
  shared->items[item / RAKE][item % RAKE] = own;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (item < RAKES) {
    run_t before = NOTHING;
    for (int i = 0; i < RAKE; i++) {
      const run_t next = shared->items[item][i];
      shared->items[item][i] = before;
      before = join(before, next);
    }
    shared->rakes[item] = before;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (item == 0) {
    run_t before = NOTHING;
    for (int i = 0; i < RAKES; i++) {
      const run_t next = shared->rakes[i];
      shared->rakes[i] = before;
      before = join(before, next);
    }
    shared->rakes[RAKES] = before;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  *total = shared->rakes[RAKES];
  return join(shared->rakes[item / RAKE], shared->items[item / RAKE][item % RAKE]);
}
