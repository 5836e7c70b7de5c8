#include "revisit.h"

#include "../runtime/memory/allocator.h"
#include "../runtime/system/count.h"
#include "dry_run.h"

// An operation of over this weight is stored once so many kernels have gone through it, if it takes
// no more than this share of the memory limit.
enum { COSTLY_WEIGHT = 7, MAX_PASSES = 8, STORED_SHARE = 8 };

// Tells whether a step gives the values of an operation or an update.
static bool works_out_node(const step_t *step) {
  return step->kind == STEP_OPERATION || step->kind == STEP_SELECT;
}

bool is_revisited(const plan_t *plan, size_t k, SEXP top, bool consumes) {
  SEXP node = plan->bindings[k].source;
  // All that is below a top that is revisited has been through as many passes, and can stay lazy.
  if (!works_out_node(&plan->steps[k]) || node == top ||
      node_data(top)->notes.n_passes == MAX_PASSES) {
    return false;
  }
  const node_t *data = node_data(node);
  if (consumes && data->notes.n_consumers >= 2 && !is_as_quick_as_loading(data) &&
      (data->length <= plan->tally.longest_buffer || node_bytes(data) <= SMALL_BYTES)) {
    return true;
  }
  return data->notes.n_passes == MAX_PASSES && data->notes.cost.weight > COSTLY_WEIGHT &&
         node_bytes(data) <= allocator_limit(node_context(node)) / STORED_SHARE &&
         !plan_writes(plan, node);
}

void note_pass(const plan_t *plan, bool consumes) {
  for (size_t k = 1; k <= plan->tally.n_steps && !is_dry_run; k++) {
    if (works_out_node(&plan->steps[k])) {
      notes_t *notes = &node_data(plan->bindings[k].source)->notes;
      notes->n_consumers = (uint8_t)smaller(notes->n_consumers + consumes, 2);
      notes->n_passes = (uint8_t)smaller(notes->n_passes + 1, MAX_PASSES);
    }
  }
}
