// Puts a function's inputs and calls on the tape, and makes a recording of that.
#include "../graph/tape.h"
#include "../runtime/system/fields.h"
#include "entries.h"
#include "recording.h"
#include "trace.h"

// What is kept beside the tape: the members of `tracing_t`, and the inputs after an empty head.
enum { STATE_ON_FUNCTION, STATE_KNOWN, STATE_INPUTS, STATE_MEMBERS };
static SEXP state;
static SEXP last_input;

// Starts a value's tracing.
static tracing_t tracing_new(void) {
  return (tracing_t){.on_function = VECTOR_ELT(state, STATE_ON_FUNCTION),
                     .known = VECTOR_ELT(state, STATE_KNOWN)};
}

// Stops recording, and lets go of all that was recorded.
SEXP ffi_record_stop(void) {
  tape_stop();
  if (state) {
    R_ReleaseObject(state);
  }
  state = NULL;
  return R_NilValue;
}

// Starts recording. The two R functions are those of tape_start() and of `tracing_t`.
SEXP ffi_record_start(SEXP on_read, SEXP on_function) {
  ffi_record_stop();
  state = Rf_allocVector(VECSXP, STATE_MEMBERS);
  R_PreserveObject(state);
  SET_VECTOR_ELT(state, STATE_ON_FUNCTION, on_function);
  SET_VECTOR_ELT(state, STATE_KNOWN, Rf_cons(R_NilValue, R_NilValue));
  last_input = SET_VECTOR_ELT(state, STATE_INPUTS, Rf_cons(R_NilValue, R_NilValue));
  tape_start(on_read);
  return R_NilValue;
}

// Evaluates a call in an environment while the tape is paused.
SEXP ffi_record_paused(SEXP call, SEXP env) {
  tape_pause();
  return Rf_eval(call, env);
}

// Adds an input, which `name` has for the closure of that serial number. Gives a list of its
// traced `value`, and whether it `has_failed`.
SEXP ffi_record_input(SEXP value, SEXP serial, SEXP name, SEXP is_function) {
  tracing_t tracing = tracing_new();
  tape_pause();
  SEXP pair = PROTECT(trace_value(value, &tracing));
  SEXP input = PROTECT(Rf_allocVector(VECSXP, INPUT_MEMBERS));
  SET_VECTOR_ELT(input, INPUT_PATTERN, CAR(pair));
  SET_VECTOR_ELT(input, INPUT_SLOT, Rf_ScalarInteger((int)tape_use((uint64_t)Rf_asReal(serial))));
  SET_VECTOR_ELT(input, INPUT_NAME, name);
  SET_VECTOR_ELT(input, INPUT_IS_FUNCTION, is_function);
  last_input = SETCDR(last_input, Rf_cons(input, R_NilValue));
  SEXP outcome = PROTECT(FIELDS("value", "has_failed"));
  set_field(outcome, "value", CDR(pair));
  set_field(outcome, "has_failed", Rf_ScalarLogical(tracing.has_failed));
  UNPROTECT(3);
  return outcome;
}

// Starts a recorded call, and gives its mark: the number of entries, and the next slot. If it
// `is_forced`, it counts as reading values.
SEXP ffi_record_begin(SEXP is_forced) {
  tape_depth++;
  tape_epoch++;
  SEXP mark = PROTECT(Rf_allocVector(INTSXP, 2));
  INTEGER(mark)[0] = (int)tape_length();
  INTEGER(mark)[1] = (int)tape_next_slot();
  if (Rf_asLogical(is_forced)) {
    tape_note_read(0, R_NilValue);
  }
  UNPROTECT(1);
  return mark;
}

// Tells whether there is an entry of a kind, from one on.
static bool has_entry(size_t begin, entry_kind_t kind) {
  while (begin < tape_length() && entry_head(tape_entry(begin))->kind != kind) {
    begin++;
  }
  return begin < tape_length();
}

// Replaces the entries from `begin` by one that makes the call. Gives the traced value, or NULL if
// the call cannot be made again.
static SEXP take_over(size_t begin, SEXP call, SEXP variables, SEXP value, SEXP label,
                      bool is_own) {
  const size_t end = tape_length();
  tracing_t tracing = tracing_new();
  tracing.is_outcome = true;
  tracing.is_own = is_own;
  tracing.is_computed = has_entry(begin, ENTRY_READ);
  tape_epoch++;
  SEXP arguments = PROTECT(abstract_value(variables, &tracing));
  if (tracing.has_failed) {
    UNPROTECT(1);
    return NULL;
  }
  tape_drop(begin, end);
  entry_t head = {.kind = ENTRY_CALL,
                  .slot = tape_next_slot(),
                  .is_computed = tracing.is_computed,
                  .is_own = is_own};
  tape_pause();
  SEXP pair = PROTECT(trace_value(value, &tracing));
  head.n_slots = tape_next_slot() - head.slot;
  SEXP entry = tape_add(head, call);
  SET_VECTOR_ELT(entry, ENTRY_ARGUMENTS, arguments);
  SET_VECTOR_ELT(entry, ENTRY_OUTCOME, CAR(pair));
  SET_VECTOR_ELT(entry, ENTRY_LABEL, label);
  if (tracing.has_failed) {
    tape_add((entry_t){.kind = ENTRY_READ}, R_NilValue);
  }
  UNPROTECT(2);
  return CDR(pair);
}

// Ends the recorded call of that mark, which gave `value`. `variables` is a named list of all that
// `call` needs. If values were read on the way, a replay makes the call itself.
// Gives a list of the traced `value`, whether the call `has_failed` to account for a read, and the
// `next_slot`. `is_own` is as in `tracing_t`.
SEXP ffi_record_end(SEXP mark, SEXP call, SEXP variables, SEXP value, SEXP label, SEXP is_own) {
  const size_t begin = (size_t)INTEGER(mark)[0];
  const bool has_read = has_entry(begin, ENTRY_READ) || has_entry(begin, ENTRY_GUARD);
  SEXP traced =
      has_read ? take_over(begin, call, variables, value, label, Rf_asLogical(is_own)) : NULL;
  PROTECT(traced = traced ? traced : value);
  tape_depth--;
  tape_epoch++;
  SEXP outcome = PROTECT(FIELDS("value", "has_failed", "next_slot"));
  set_field(outcome, "value", traced);
  set_field(outcome, "has_failed",
            Rf_ScalarLogical(tape_depth == 0 && has_entry(begin, ENTRY_READ)));
  set_field(outcome, "next_slot", Rf_ScalarInteger((int)tape_next_slot()));
  UNPROTECT(2);
  return outcome;
}

// Makes the recording of a function that gave `value`. Unless it `is_trusted` and that can be built
// again, it has no entries and no result.
SEXP ffi_record_finish(SEXP value, SEXP is_trusted) {
  tracing_t tracing = tracing_new();
  SEXP recording = PROTECT(Rf_allocVector(VECSXP, RECORDING_MEMBERS));
  tape_depth++;
  tape_epoch++;
  SEXP result = PROTECT(Rf_asLogical(is_trusted) ? abstract_value(value, &tracing) : R_NilValue);
  if (Rf_asLogical(is_trusted) && !tracing.has_failed && !has_entry(0, ENTRY_READ)) {
    SEXP entries = SET_VECTOR_ELT(recording, RECORDING_ENTRIES,
                                  Rf_allocVector(VECSXP, (R_xlen_t)tape_length()));
    for (size_t i = 0; i < tape_length(); i++) {
      SET_VECTOR_ELT(entries, (R_xlen_t)i, tape_entry(i));
    }
    SET_VECTOR_ELT(recording, RECORDING_RESULT, result);
  }
  SET_VECTOR_ELT(recording, RECORDING_INPUTS, CDR(VECTOR_ELT(state, STATE_INPUTS)));
  SET_VECTOR_ELT(recording, RECORDING_USES, tape_uses());
  SEXP outcome = PROTECT(FIELDS("tape", "is_trusted"));
  set_field(outcome, "tape", recording);
  set_field(outcome, "is_trusted",
            Rf_ScalarLogical(VECTOR_ELT(recording, RECORDING_RESULT) != R_NilValue));
  UNPROTECT(3);
  return outcome;
}
