// The scheduler, which decides what goes into one kernel, and when each node is computed.
//
// It builds no nodes and binds no arguments. docs/arrays.md lists its rules with an example each.
// admit.h has those for new nodes, and revisit.h that for nodes which are worked out again.
#ifndef ROPENCL_SCHEDULE_H
#define ROPENCL_SCHEDULE_H

#include "kernel.h"

// Queues all that gives a node its values, unless it is stored already.
void schedule_compute(SEXP node);

// Does the same for a list of nodes, which share kernels where they can.
void schedule_compute_all(SEXP nodes);

// Queues all that writes a node's values to a buffer of its type and length. It is not stored.
void schedule_compute_into(SEXP node, const buffer_t *out);

// Fuses a node into a variant that has been started, with R_NilValue or another of its length.
// It first computes what cannot fuse or does not fit. It also stores them if one element is more
// than `max_work` and there is room: that is for kernels whose work-groups take many elements.
void schedule_fuse(variant_t *variant, SEXP node, SEXP other, uint64_t max_work);

// Adds an epilogue of the result `given` to a variant that has a node fused into it.
void schedule_fuse_around(variant_t *variant, SEXP node, SEXP given, SEXP epilogue);

// Plans a node, after computing parts of it until the rest fits one kernel.
void schedule_fit(plan_t *plan, SEXP node);

// Computes all that a node's own kernel would need, and lowers its depth to what is left.
void schedule_shorten(SEXP node);

// Starts a dry run in a context, as dry_run_start() does. Its nodes are put back when the scope
// ends.
void schedule_start_dry_run(SEXP context, bool looks_ahead);

// Has a call or a reduction wait, after running the oldest that does if there are too many.
void schedule_later(SEXP node);

// Runs the waiting nodes of a context whose memory may be wanted, before `bytes` more are taken.
void schedule_make_room(context_t *context, uint64_t bytes);

#endif
