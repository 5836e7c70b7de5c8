// Runs a recording on new inputs.
#include "../array/download.h"
#include "../array/vector.h"
#include "../graph/admit.h"
#include "../graph/tape.h"
#include "../runtime/system/fields.h"
#include "../runtime/system/scope.h"
#include "entries.h"
#include "garbage.h"
#include "pattern.h"
#include "recording.h"
#include "value.h"

#include <string.h>

enum { ENTRIES_BETWEEN_CHECKS = 256, MAX_MADE = 256 };

// Tells whether a name has a value in an environment, or in one around that.
static bool is_bound(SEXP name, SEXP env) {
  while (env != R_EmptyEnv && !R_existsVarInFrame(env, name)) {
    env = R_ParentEnv(env);
  }
  return env != R_EmptyEnv;
}

// Tells whether all of a recording's inputs fit, and fills their slots.
static bool match_inputs(SEXP inputs, SEXP given, const slots_t *slots) {
  bool fits = pattern_match(VECTOR_ELT(CAR(inputs), INPUT_PATTERN), given, slots);
  while (fits && (inputs = CDR(inputs)) != R_NilValue) {
    SEXP input = CAR(inputs);
    const uint32_t slot = (uint32_t)Rf_asInteger(VECTOR_ELT(input, INPUT_SLOT));
    SEXP env = PROTECT(slot > 0 ? R_ClosureEnv(slot_take(slots, slot)) : R_BaseEnv);
    SEXP name = VECTOR_ELT(input, INPUT_NAME);
    SEXP pattern = VECTOR_ELT(input, INPUT_PATTERN);
    // R's own functions are far along the search path, and never go.
    fits = slot == 0 ||
           (pattern_head(pattern)->kind == PATTERN_CONSTANT && pattern_head(pattern)->slot > 0) ||
           is_bound(name, env);
    SEXP value =
        PROTECT(!fits                                                ? R_NilValue
                : Rf_asLogical(VECTOR_ELT(input, INPUT_IS_FUNCTION)) ? Rf_findFun(name, env)
                                                                     : Rf_eval(name, env));
    fits = fits && pattern_match(pattern, value, slots);
    UNPROTECT(2);
  }
  return fits;
}

// Notes that only this replay has the node in a slot, unless the replay is too long for that.
static void keep_private(SEXP node, uint32_t slot, const slots_t *slots) {
  if (slot < XLENGTH(slots->made)) {
    garbage_claim(SET_VECTOR_ELT(slots->made, slot, node));
  }
}

// Makes an entry's node.
static void make_node(SEXP entry, const slots_t *slots) {
  const entry_t *head = entry_head(entry);
  SEXP node =
      SET_VECTOR_ELT(slots->values, head->slot, node_like(VECTOR_ELT(entry, ENTRY_SUBJECT)));
  for (size_t i = 0; i < node_data(node)->n_operands; i++) {
    SEXP operand = head->operands[i] > 0 ? slot_take(slots, head->operands[i]) : R_NilValue;
    if (Rf_isVectorAtomic(operand)) {
      node_constants(node)[i] = Rf_asReal(operand);
    } else {
      node_set_operand(node, i, operand);
    }
  }
  keep_private(node, head->slot, slots);
  admit_node(node);
}

// Makes an entry's call, with variables in front of an environment. Tells whether its outcome fits.
static bool make_call(SEXP entry, SEXP parent, const slots_t *slots) {
  const entry_t *head = entry_head(entry);
  SEXP values = PROTECT(plain_value(pattern_fill(VECTOR_ELT(entry, ENTRY_ARGUMENTS), slots),
                                    head->is_own ? FOR_OWN_CALL : FOR_CALL));
  SEXP names = Rf_getAttrib(values, R_NamesSymbol);
  SEXP env = PROTECT(R_NewEnv(parent, FALSE, 0));
  for (R_xlen_t i = 0; i < XLENGTH(values); i++) {
    Rf_defineVar(Rf_installTrChar(STRING_ELT(names, i)), VECTOR_ELT(values, i), env);
  }
  SEXP outcome = PROTECT(Rf_eval(VECTOR_ELT(entry, ENTRY_SUBJECT), env));
  const bool fits = pattern_match(VECTOR_ELT(entry, ENTRY_OUTCOME), outcome, slots);
  for (uint32_t k = head->slot; fits && head->is_own && k < head->slot + head->n_slots; k++) {
    SEXP node = VECTOR_ELT(slots->values, k);
    if (TYPEOF(node) == VECSXP && node_data(node)->kind == NODE_RESULT) {
      keep_private(node, k, slots);
    }
  }
  UNPROTECT(3);
  return fits;
}

// Tells whether a slot has the values that R code read. Its type and length have been matched.
static bool guard_holds(SEXP entry, const slots_t *slots) {
  SEXP held = PROTECT(slot_take(slots, entry_head(entry)->slot));
  SEXP now = TYPEOF(held) == VECSXP ? download_asked(held) : held;
  SEXP then = VECTOR_ELT(entry, ENTRY_SUBJECT);
  const bool holds = now == then || memcmp(DATAPTR_RO(now), DATAPTR_RO(then),
                                           (size_t)XLENGTH(now) * vector_element_bytes(now)) == 0;
  UNPROTECT(1);
  return holds;
}

// Runs a recording's entries. Gives the first that does not go as it did, or NULL.
static SEXP run_entries(SEXP entries, SEXP env, const slots_t *slots) {
  for (R_xlen_t i = 0; i < XLENGTH(entries); i++) {
    const size_t mark = scope_mark();
    SEXP entry = VECTOR_ELT(entries, i);
    const entry_kind_t kind = entry_head(entry)->kind;
    if (kind == ENTRY_NODE) {
      make_node(entry, slots);
    } else if (!(kind == ENTRY_CALL ? make_call(entry, env, slots) : guard_holds(entry, slots))) {
      return entry;
    }
    scope_unwind(mark);
    if (i % ENTRIES_BETWEEN_CHECKS == ENTRIES_BETWEEN_CHECKS - 1) {
      R_CheckUserInterrupt();
    }
  }
  return NULL;
}

// Replays a recording on `given`, a list that starts with the function. Gives NULL if it is not for
// these inputs. Else it gives a list of whether that `is_done`, and its `value`. If it is not, the
// `value` is the label of any call whose outcome changed with the device's values.
SEXP ffi_replay(SEXP recording, SEXP given) {
  SEXP uses = PROTECT(Rf_duplicate(VECTOR_ELT(recording, RECORDING_USES)));
  const slots_t slots = {
      PROTECT(Rf_allocVector(VECSXP, XLENGTH(uses))), INTEGER(uses),
      PROTECT(Rf_allocVector(VECSXP, XLENGTH(uses) <= MAX_MADE ? XLENGTH(uses) : 0))};
  SEXP entries = VECTOR_ELT(recording, RECORDING_ENTRIES);
  SEXP outcome = R_NilValue;
  if (match_inputs(VECTOR_ELT(recording, RECORDING_INPUTS), given, &slots)) {
    SEXP stuck = entries == R_NilValue
                     ? NULL
                     : run_entries(entries, R_ClosureEnv(VECTOR_ELT(given, 0)), &slots);
    const bool is_done = entries != R_NilValue && !stuck;
    if (!stuck || entry_head(stuck)->is_computed) {
      outcome = PROTECT(FIELDS("is_done", "value"));
      set_field(outcome, "is_done", Rf_ScalarLogical(is_done));
      set_field(outcome, "value",
                is_done ? plain_value(pattern_fill(VECTOR_ELT(recording, RECORDING_RESULT), &slots),
                                      FOR_RESULT)
                : stuck ? VECTOR_ELT(stuck, ENTRY_LABEL)
                        : R_NilValue);
      garbage_free(slots.made);
      UNPROTECT(1);
    }
  }
  UNPROTECT(3);
  return outcome;
}

// Gives a recording that knows the same inputs, but is not trusted.
SEXP ffi_without_entries(SEXP recording) {
  SEXP copy = Rf_shallow_duplicate(recording);
  SET_VECTOR_ELT(copy, RECORDING_ENTRIES, R_NilValue);
  SET_VECTOR_ELT(copy, RECORDING_RESULT, R_NilValue);
  return copy;
}

// Makes a reference to a value that lasts as long as an environment does. R saves it as empty.
SEXP ffi_weak_new(SEXP key, SEXP value) {
  return R_MakeWeakRef(key, value, R_NilValue, FALSE);
}

// Gives the value of such a reference, or NULL.
SEXP ffi_weak_get(SEXP reference) {
  return TYPEOF(reference) == WEAKREFSXP ? R_WeakRefValue(reference) : R_NilValue;
}
