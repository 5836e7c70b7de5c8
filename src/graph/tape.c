#include "tape.h"

#include "../runtime/system/scope.h"

#include <string.h>

bool is_recording;
bool tape_guards_computed;
size_t tape_depth;
uint64_t tape_epoch;

// The members of the tape's list. The first two are longer than what they hold.
enum { TAPE_ENTRIES, TAPE_USES, TAPE_ON_READ, TAPE_MEMBERS };
enum { FIRST_CAPACITY = 64 };

static SEXP tape;
static size_t n_entries;

// When a read of computed values was last noted.
static uint64_t read_epoch;

// The last serial number that was given out, and the last before this tape's.
static uint64_t last_serial;
static uint64_t base_serial;

void tape_start(SEXP on_read) {
  tape_stop();
  tape = Rf_allocVector(VECSXP, TAPE_MEMBERS);
  R_PreserveObject(tape);
  SET_VECTOR_ELT(tape, TAPE_ENTRIES, Rf_allocVector(VECSXP, FIRST_CAPACITY));
  SET_VECTOR_ELT(tape, TAPE_USES, Rf_allocVector(INTSXP, FIRST_CAPACITY));
  SET_VECTOR_ELT(tape, TAPE_ON_READ, on_read);
  INTEGER(VECTOR_ELT(tape, TAPE_USES))[0] = 0;
  is_recording = true;
}

void tape_stop(void) {
  if (tape) {
    R_ReleaseObject(tape);
  }
  tape = NULL;
  is_recording = false;
  n_entries = tape_depth = 0;
  base_serial = last_serial;
}

// Ends a pause.
static void resume(void *unused) {
  (void)unused;
  is_recording = tape != NULL;
}

void tape_pause(void) {
  if (is_recording) {
    scope_defer(resume, NULL);
    is_recording = false;
  }
}

size_t tape_length(void) {
  return n_entries;
}

SEXP tape_entry(size_t i) {
  return VECTOR_ELT(VECTOR_ELT(tape, TAPE_ENTRIES), (R_xlen_t)i);
}

// Gives a member of the tape, which it lengthens if that has no element `i`.
static SEXP member_with(R_xlen_t member, size_t i) {
  SEXP vector = VECTOR_ELT(tape, member);
  return (R_xlen_t)i < XLENGTH(vector)
             ? vector
             : SET_VECTOR_ELT(tape, member, Rf_xlengthgets(vector, 2 * (R_xlen_t)i));
}

SEXP tape_add(entry_t head, SEXP subject) {
  PROTECT(subject);
  SEXP entries = member_with(TAPE_ENTRIES, n_entries);
  SEXP entry = SET_VECTOR_ELT(entries, (R_xlen_t)n_entries, Rf_allocVector(VECSXP, ENTRY_MEMBERS));
  SET_VECTOR_ELT(entry, ENTRY_HEAD, Rf_allocVector(RAWSXP, sizeof head));
  SET_VECTOR_ELT(entry, ENTRY_SUBJECT, subject);
  *entry_head(entry) = head;
  n_entries++;
  UNPROTECT(1);
  return entry;
}

void tape_drop(size_t begin, size_t end) {
  int *uses = INTEGER(VECTOR_ELT(tape, TAPE_USES));
  for (size_t i = begin; i < end; i++) {
    const entry_t *head = entry_head(tape_entry(i));
    for (uint32_t k = 0; k < head->n_slots; k++) {
      uses[head->slot + k] = -1;
    }
  }
  for (size_t i = end; i < n_entries; i++) {
    SET_VECTOR_ELT(VECTOR_ELT(tape, TAPE_ENTRIES), (R_xlen_t)(begin + i - end), tape_entry(i));
  }
  n_entries -= end - begin;
}

uint32_t tape_next_slot(void) {
  return (uint32_t)(last_serial + 1 - base_serial);
}

uint64_t tape_new_serial(void) {
  INTEGER(member_with(TAPE_USES, tape_next_slot()))[tape_next_slot()] = 0;
  return ++last_serial;
}

uint32_t tape_slot(uint64_t serial) {
  const uint32_t slot = serial > base_serial ? (uint32_t)(serial - base_serial) : 0;
  return slot > 0 && INTEGER(VECTOR_ELT(tape, TAPE_USES))[slot] >= 0 ? slot : 0;
}

uint32_t tape_use(uint64_t serial) {
  const uint32_t slot = tape_slot(serial);
  INTEGER(VECTOR_ELT(tape, TAPE_USES))[slot]++;
  return slot;
}

SEXP tape_uses(void) {
  return Rf_xlengthgets(VECTOR_ELT(tape, TAPE_USES), tape_next_slot());
}

void tape_add_node(SEXP node) {
  entry_t head = {.kind = ENTRY_NODE, .slot = tape_next_slot(), .n_slots = 1};
  bool is_known = true;
  for (size_t i = 0; i < node_data(node)->n_operands; i++) {
    SEXP operand = node_operand(node, i);
    head.operands[i] = operand == R_NilValue ? 0 : tape_use(node_data(operand)->notes.serial);
    is_known = is_known && (operand == R_NilValue || head.operands[i] > 0);
  }
  if (!is_known) {
    tape_note_read(0, R_NilValue);
  }
  if (is_recording) {
    tape_add(head, node_like(node));
    node_data(node)->notes.serial = tape_new_serial();
  }
}

void tape_bind(size_t i, uint64_t serial) {
  entry_head(tape_entry(n_entries - 1))->operands[i] = tape_use(serial);
}

void tape_note_read(uint32_t slot, SEXP values) {
  if (values != R_NilValue) {
    INTEGER(VECTOR_ELT(tape, TAPE_USES))[slot]++;
    tape_add((entry_t){.kind = ENTRY_GUARD, .slot = slot}, values);
  } else if (tape_depth == 0) {
    SEXP number = PROTECT(Rf_ScalarInteger((int)slot));
    Rf_eval(PROTECT(Rf_lang2(VECTOR_ELT(tape, TAPE_ON_READ), number)), R_BaseEnv);
    UNPROTECT(2);
  } else if (read_epoch != tape_epoch) {
    read_epoch = tape_epoch;
    tape_add((entry_t){.kind = ENTRY_READ}, R_NilValue);
  }
}

void tape_add_computed_guard(uint32_t slot, SEXP values, bool is_branch) {
  tape_note_read(slot, values);
  entry_head(tape_entry(n_entries - 1))->is_computed = !is_branch;
  SET_VECTOR_ELT(tape_entry(n_entries - 1), ENTRY_LABEL, Rf_ScalarLogical(TRUE));
}
