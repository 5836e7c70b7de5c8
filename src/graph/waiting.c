#include "waiting.h"

#include "../runtime/memory/allocator.h"
#include "../runtime/system/count.h"
#include "../runtime/system/scope.h"
#include "config.h"
#include "reduction.h"

// Calls may hold and need this much together, and this share of the memory limit.
enum { MAX_WAITING_BYTES = 256 * 1024 * 1024, WAITING_SHARE = 16 };

// Makes an empty list.
static SEXP list_new(const context_t *context) {
  (void)context;
  return Rf_allocVector(VECSXP, MAX_WAITING + 1);
}

SEXP waiting_nodes(SEXP context) {
  return context_cached(context, "waiting_nodes", list_new);
}

// Finds a node's place in a list, or else the end.
static R_xlen_t place_of(SEXP list, SEXP node) {
  R_xlen_t i = 0;
  while (VECTOR_ELT(list, i) != R_NilValue && VECTOR_ELT(list, i) != node) {
    i++;
  }
  return i;
}

bool waiting_add(SEXP node) {
  SEXP list = waiting_nodes(VECTOR_ELT(node, NODE_CONTEXT));
  const R_xlen_t i = place_of(list, node);
  if (i < MAX_WAITING) {
    SET_VECTOR_ELT(list, i, node);
  }
  return i < MAX_WAITING;
}

void waiting_remove(SEXP node) {
  SEXP list = waiting_nodes(VECTOR_ELT(node, NODE_CONTEXT));
  for (R_xlen_t i = place_of(list, node); VECTOR_ELT(list, i) != R_NilValue; i++) {
    SET_VECTOR_ELT(list, i, VECTOR_ELT(list, i + 1));
  }
}

// Gives the bytes that waiting calls may have together.
static uint64_t budget_of(const context_t *context) {
  return smaller(allocator_limit(context) / WAITING_SHARE, MAX_WAITING_BYTES);
}

bool waiting_affords(SEXP context_, uint64_t bytes) {
  const context_t *context = array_context(context_);
  SEXP list = waiting_nodes(context_);
  for (R_xlen_t i = 0; VECTOR_ELT(list, i) != R_NilValue; i++) {
    const node_t *data = node_data(VECTOR_ELT(list, i));
    bytes += data->kind == NODE_CALL ? data->notes.cost.retained_bytes : 0;
  }
  return bytes <= budget_of(context) && allocator_has_room(context, 2 * budget_of(context));
}

bool waiting_lacks_room(SEXP context_, uint64_t bytes) {
  if (VECTOR_ELT(waiting_nodes(context_), 0) == R_NilValue) {
    return false;
  }
  const context_t *context = array_context(context_);
  return bytes == UINT64_MAX || !allocator_has_room(context, bytes + 2 * budget_of(context));
}

bool waiting_holds_much(SEXP node, uint64_t bytes) {
  const node_t *data = node_data(node);
  const uint64_t held =
      is_open_reduction(data) && !node_has_parts(data) ? node_reduction(node)->held_bytes : 0;
  return bytes >= held / 16 && held > budget_of(node_context(node)) / MAX_WAITING;
}

// Copies the second of a pair of lists over the first.
static void restore(void *pair) {
  for (R_xlen_t i = 0; i < MAX_WAITING; i++) {
    SET_VECTOR_ELT(CAR(pair), i, VECTOR_ELT(CDR(pair), i));
  }
}

void waiting_restore_later(SEXP context) {
  SEXP list = waiting_nodes(context);
  scope_defer(restore, scope_protect(Rf_cons(list, scope_protect(Rf_shallow_duplicate(list)))));
}
