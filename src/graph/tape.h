// The tape on which cl_jit() records what a function does: its new nodes, the calls that are to be
// made again, and the values that R code has read.
//
// Each value on it has a *slot*, from 1, which a replay fills anew. Nodes and tracers carry a
// serial number, which tells their slot for as long as that is live.
#ifndef ROPENCL_TAPE_H
#define ROPENCL_TAPE_H

#include "operation.h"

typedef enum {
  // Makes a node like the `subject`.
  ENTRY_NODE,
  // Evaluates the `subject`, with the variables in `arguments`, and matches that with `outcome`.
  ENTRY_CALL,
  // R code has read a slot, which must have the values of the `subject` again.
  ENTRY_GUARD,
  // R code has read what the device computed, or used an array that has no slot.
  ENTRY_READ
} entry_kind_t;

// The members of an entry's list.
enum { ENTRY_HEAD, ENTRY_SUBJECT, ENTRY_ARGUMENTS, ENTRY_OUTCOME, ENTRY_LABEL, ENTRY_MEMBERS };

typedef struct {
  entry_kind_t kind;
  // The slots that it fills, or for a guard the one that it checks.
  uint32_t slot;
  uint32_t n_slots;
  // Whether a call's outcome depends on what the device computed.
  bool is_computed;
  // Whether a call is of the package's own, through replayable() in R.
  bool is_own;
  // For a node: the slots of its operands, or of the R values that give its constants, or 0.
  uint32_t operands[MAX_OPERANDS];
} entry_t;

// Whether there is a tape that is neither paused nor stopped.
extern bool is_recording;

// How many recorded calls are going on, one within another. Each may yet take over its entries.
extern size_t tape_depth;

// Whether a read of what the device computed is a guard too, outside any recorded call.
extern bool tape_guards_computed;

// Counts the starts and ends of those. A tracer is noted once between two of them.
extern uint64_t tape_epoch;

// Gives an entry's fixed part.
static inline entry_t *entry_head(SEXP entry) {
  return (entry_t *)RAW(VECTOR_ELT(entry, ENTRY_HEAD));
}

// Starts a tape. `on_read` is an R function, which gets the slot of a read that nothing takes over.
void tape_start(SEXP on_read);

// Stops recording, for good, and lets go of the tape.
void tape_stop(void);

// Pauses recording until the scope ends.
void tape_pause(void);

// Give the number of entries, and one of them from 0.
size_t tape_length(void);
SEXP tape_entry(size_t i);

// Adds an entry, which the tape protects.
SEXP tape_add(entry_t head, SEXP subject);

// Takes a range of entries off the tape. The slots that they filled are then dead.
void tape_drop(size_t begin, size_t end);

// Makes a slot, and gives its serial number.
uint64_t tape_new_serial(void);

// Gives the live slot of a serial number, or 0. tape_use() also counts a use of it.
uint32_t tape_slot(uint64_t serial);
uint32_t tape_use(uint64_t serial);

// Gives an integer vector with the uses of each slot, from 0, or -1 for one that is dead.
SEXP tape_uses(void);

// Gives the number of the next slot.
uint32_t tape_next_slot(void);

// Records a new node, whose operands are set.
void tape_add_node(SEXP node);

// Has constant `i` of the node that was recorded last come from the value of a serial number.
void tape_bind(size_t i, uint64_t serial);

// Notes that R code reads a slot whose `values` the device computed. A replay that finds others
// tries the next recording if they are those of a `branch`, and else is no longer trusted.
void tape_add_computed_guard(uint32_t slot, SEXP values, bool is_branch);

// Notes that R code reads a slot. `values` are those of an R value that the device had no part in,
// and else R_NilValue. This allocates, and may run R code.
void tape_note_read(uint32_t slot, SEXP values);

#endif
