// Frees what a replay has stored on its way, without waiting for R's collector. No R value has
// those nodes, so it is known which are still needed.
#ifndef ROPENCL_GARBAGE_H
#define ROPENCL_GARBAGE_H

#include <Rinternals.h>

// Notes that a node is private to the replay. So is its call, if it is the result of one.
void garbage_claim(SEXP node);

// Notes that a node is needed after the replay, with all that it is made from.
void garbage_spare(SEXP node);

// Frees the buffers of a list of nodes that are still private, and keeps them from waiting.
void garbage_free(SEXP nodes);

#endif
