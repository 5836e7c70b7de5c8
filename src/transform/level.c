// The entry points with which R code differentiates: see graph/activity.h.
#include "../array/array.h"
#include "../array/vector.h"
#include "../graph/activity.h"
#include "../graph/tape.h"
#include "../runtime/system/argument.h"
#include "../runtime/system/error.h"
#include "entries.h"

// Reads a level.
static size_t level_of(SEXP level) {
  const uint64_t number = as_count(level, "The level", 0);
  if (number >= MAX_LEVELS) {
    fail("unsupported", "At most %d derivatives can be taken within each other.", MAX_LEVELS);
  }
  return number;
}

// Gives the node of any R value that has one, or else R_NilValue.
static SEXP node_within_value(SEXP x) {
  SEXP vector = vector_within(x);
  return vector == R_NilValue ? vector : R_altrep_data1(vector);
}

// Opens a level, whose inputs are a list of new arrays.
SEXP ffi_level_open(SEXP level_, SEXP inputs) {
  const size_t level = level_of(level_);
  level_open(level);
  tape_guards_computed = true;
  for (R_xlen_t i = 0; i < XLENGTH(inputs); i++) {
    level_add_input(level, array_node(VECTOR_ELT(inputs, i)));
  }
  return R_NilValue;
}

// Calls level_close().
SEXP ffi_level_close(SEXP level) {
  level_close(level_of(level));
  return R_NilValue;
}

// Calls level_end().
SEXP ffi_level_end(SEXP level_) {
  const size_t level = level_of(level_);
  level_end(level);
  tape_guards_computed = level > 0;
  return R_NilValue;
}

// Gives the place of any R value among the nodes of a level, or 0 if it is none of them.
SEXP ffi_active_place(SEXP x, SEXP level) {
  SEXP node = node_within_value(x);
  const bool is_own = node != R_NilValue && node_data(node)->notes.levels >> level_of(level) & 1;
  return Rf_ScalarInteger(is_own ? (int)node_data(node)->notes.place : 0);
}

// Tells whether any R value depends on one that was active in an earlier differentiation.
SEXP ffi_is_stale(SEXP x) {
  SEXP node = node_within_value(x);
  return Rf_ScalarLogical(node != R_NilValue && node_data(node)->notes.levels & STALE_LEVEL);
}

// Tells whether any R value is active, or is a list that holds one which is.
// NOLINTNEXTLINE(misc-no-recursion): R checks the stack
static bool holds_active(SEXP x) {
  R_CheckStack();
  bool holds = node_within_value(x) != R_NilValue && node_is_active(node_within_value(x));
  for (R_xlen_t i = 0; !holds && TYPEOF(x) == VECSXP && i < XLENGTH(x); i++) {
    holds = holds_active(VECTOR_ELT(x, i));
  }
  return holds;
}

// Calls holds_active().
SEXP ffi_holds_active(SEXP x) {
  return Rf_ScalarLogical(open_levels != 0 && holds_active(x));
}

// Evaluates a call in an environment while active values may be read.
SEXP ffi_eval_passive(SEXP call, SEXP env) {
  activity_suspend();
  return Rf_eval(call, env);
}
