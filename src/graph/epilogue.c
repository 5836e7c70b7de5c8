#include "epilogue.h"

#include "call.h"

// Counts the uses of a node by those that a plan works out, from its visit `first` on.
static size_t count_uses(const plan_t *plan, SEXP node, size_t first) {
  size_t count = 0;
  for (size_t i = first; i < plan->tally.n_visits; i++) {
    SEXP user = plan->visits[i].node;
    for (size_t k = 0; !node_is_loaded(node_data(user)) && k < node_data(user)->n_operands; k++) {
      count += node_operand(user, k) == node;
    }
  }
  return count;
}

// Tells whether a plan reads a result only in its own order, and nothing else is known to want it
// or the nodes that follow from it.
static bool is_sole_reader(const plan_t *plan, SEXP result) {
  bool follows[MAX_VISITS];
  for (size_t i = 0; i < plan->tally.n_visits; i++) {
    SEXP node = plan->visits[i].node;
    const node_t *data = node_data(node);
    follows[i] = node == result;
    for (size_t k = 0; !node_is_loaded(data) && k < data->n_operands; k++) {
      for (size_t earlier = 0; earlier < i; earlier++) {
        follows[i] |= follows[earlier] && plan->visits[earlier].node == node_operand(node, k);
      }
    }
    if ((node == result && plan->steps[plan->visits[i].step].position != 0) ||
        (follows[i] && node != plan->root && data->notes.n_uses > count_uses(plan, node, i))) {
      return false;
    }
  }
  return true;
}

SEXP epilogue_source(const plan_t *plan) {
  // The kernel must have room for its operand too.
  cost_t twice = plan->tally.cost;
  cost_add(&twice, plan->tally.cost);
  for (size_t i = 0; i < plan->tally.n_needs && cost_fits(&twice) && plan->tally.loop_work == 0;
       i++) {
    SEXP need = plan->needs[i];
    const node_t *data = node_data(need);
    if (data->kind == NODE_RESULT && !data->notes.was_cut && data->length >= plan->space.n_lines &&
        call_takes_epilogue(node_operand(need, 0)) && is_sole_reader(plan, need)) {
      return need;
    }
  }
  return R_NilValue;
}
