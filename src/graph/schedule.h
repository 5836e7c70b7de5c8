// The scheduler, which decides what goes into one kernel, and when each node is computed.
//
// It builds no nodes and binds no arguments. docs/arrays.md lists its rules with an example each.
#ifndef ROPENCL_SCHEDULE_H
#define ROPENCL_SCHEDULE_H

#include "kernel.h"

// Queues all that gives a node its values, unless it is stored already.
void schedule_compute(SEXP node);

// Queues all that writes a node's values to a buffer of its type and length. It is not stored.
void schedule_compute_into(SEXP node, const buffer_t *out);

// Fuses a node into a variant that has been started, with R_NilValue or another of its length.
// It first computes what cannot fuse or does not fit. It also stores them if one element is more
// than `max_work` and there is room: that is for kernels whose work-groups take many elements.
void schedule_fuse(variant_t *variant, SEXP node, SEXP other, uint64_t max_work);

// Takes in a new operation whose operands are set: finds its cost, and keeps that within bounds.
void schedule_admit(SEXP node);

// Does the same for a view or a gather, which may read a part of its first operand, or read it many
// times.
void schedule_admit_part(SEXP node);

// Takes in a new call, and the list of its results' nodes. It runs now if it `is_eager`, or if it
// cannot wait. Gives what its lowering gave in that case, and else R_NilValue.
SEXP schedule_admit_call(SEXP call, SEXP results, bool is_eager);

// Runs the calls that wait in a context, if `bytes` more would leave them too little room.
void schedule_make_room(context_t *context, uint64_t bytes);

// Sets whether calls wait however much memory they hold, and gives the old setting.
bool schedule_defer_all(bool defers);

// Prepares for a reduction of the node, which will not store it.
void schedule_note_reduction(SEXP node);

#endif
