// Recordings: what record.c leaves of a tape, and replay.c runs.
#ifndef ROPENCL_RECORDING_H
#define ROPENCL_RECORDING_H

// The members of a recording's list: a pairlist of its inputs, the list of its entries, the pattern
// of its result, and the uses of each slot. One that cannot be trusted has only the first and last.
enum { RECORDING_INPUTS, RECORDING_ENTRIES, RECORDING_RESULT, RECORDING_USES, RECORDING_MEMBERS };

// The members of an input's list. The first input is the function and its arguments. Each other is
// the variable, or else the function, that a name has for the closure in a slot.
enum { INPUT_PATTERN, INPUT_SLOT, INPUT_NAME, INPUT_IS_FUNCTION, INPUT_MEMBERS };

#endif
