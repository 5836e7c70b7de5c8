// Builds the nodes that read an operand's elements in another order.
#ifndef ROPENCL_VIEW_H
#define ROPENCL_VIEW_H

#include "node.h"

// Makes a view: see term_t. No term has an extent of 0.
SEXP view_new(SEXP operand, uint64_t length, uint64_t offset, const term_t *terms, size_t n_terms);

// Makes a gather from a source that is not empty. A position that is NA or outside the source gives
// its first element.
SEXP gather_new(SEXP source, SEXP positions);

#endif
