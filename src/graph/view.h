// Makes the nodes that read their operands at other positions than their own. None is yet shown to
// the scheduler.
#ifndef ROPENCL_VIEW_H
#define ROPENCL_VIEW_H

#include "node.h"

// Makes a view, whose terms must keep it inside its operand.
SEXP view_new(SEXP operand, uint64_t length, uint64_t offset, const term_t *terms, size_t n_terms);

// Makes a gather from a source that is not empty, at integers or doubles.
SEXP gather_new(SEXP source, SEXP positions);

// Makes an update of `old`, with a slice for each dimension. `values` has its type, and an element
// for each that is replaced.
SEXP update_new(SEXP old, SEXP values, const slice_t *slices, size_t n_slices);

#endif
