#include "activity.h"

#include "../runtime/system/error.h"
#include "../runtime/system/scope.h"
#include "operation.h"

uint8_t open_levels;

// The nodes that have been active since the outermost level began, after an empty head.
static SEXP nodes;
static uint32_t n_nodes;

// Gives a node some levels, and its place after all that it depends on.
static void add_node(SEXP node, uint8_t levels) {
  notes_t *notes = &node_data(node)->notes;
  notes->levels = levels;
  if (notes->place == 0) {
    SETCDR(nodes, Rf_cons(node, CDR(nodes)));
    notes->place = ++n_nodes;
  }
}

void activity_inherit(SEXP node) {
  const node_t *data = node_data(node);
  if (open_levels == 0 || (data->kind == NODE_OPERATION && node_operation(node)->is_flat) ||
      (data->kind != NODE_CALL && (!element_types[data->type].is_real || data->length == 0))) {
    return;
  }
  uint8_t levels = 0;
  for (size_t i = 0; i < data->n_operands; i++) {
    SEXP operand = node_operand(node, i);
    levels |= operand == R_NilValue ? 0 : node_data(operand)->notes.levels;
  }
  if ((levels & (open_levels | STALE_LEVEL)) != 0) {
    add_node(node, levels & (open_levels | STALE_LEVEL));
  }
}

void activity_check_read(SEXP node) {
  if (node != R_NilValue && node_is_active(node)) {
    call_package("fail_active_read",
                 Rf_ScalarLogical(node_data(node)->notes.levels == STALE_LEVEL));
  }
}

// Opens the levels that were suspended.
static void resume(void *levels) {
  open_levels = *(uint8_t *)levels;
}

void activity_suspend(void) {
  if (open_levels != 0) {
    uint8_t *levels = scope_allocate(1, sizeof *levels);
    *levels = open_levels;
    scope_defer(resume, levels);
    open_levels = 0;
  }
}

void level_open(size_t level) {
  if (!nodes) {
    nodes = Rf_cons(R_NilValue, R_NilValue);
    R_PreserveObject(nodes);
  }
  open_levels |= 1U << level;
}

void level_add_input(size_t level, SEXP node) {
  add_node(node, (node_data(node)->notes.levels & open_levels) | 1U << level);
}

void level_close(size_t level) {
  open_levels &= (uint8_t) ~(1U << level);
}

void level_end(size_t level) {
  level_close(level);
  for (SEXP rest = CDR(nodes); rest != R_NilValue; rest = CDR(rest)) {
    notes_t *notes = &node_data(CAR(rest))->notes;
    notes->levels = (uint8_t)(level == 0 ? STALE_LEVEL : notes->levels & ~(1U << level));
    notes->place = level == 0 ? 0 : notes->place;
  }
  if (level == 0) {
    SETCDR(nodes, R_NilValue);
    n_nodes = 0;
  }
}
