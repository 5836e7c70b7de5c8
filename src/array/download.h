// Brings a node's values to the host, for R code that reads an array without asking for them.
#ifndef ROPENCL_DOWNLOAD_H
#define ROPENCL_DOWNLOAD_H

#include "../graph/node.h"

// Gives an R vector of `count` values from the position `first`, which counts from 0. `known` is
// R_NilValue, or the first few of them. R code hears of the download first, and may forbid it.
// Needs a scope, but not R's collector.
SEXP download_unasked(SEXP node, uint64_t first, uint64_t count, SEXP known);

// Gives all of a node's values, and stores the node. Needs a scope.
SEXP download_asked(SEXP node);

// Gives a list of the values of a list of nodes, read with one wait. It has NULL for those that are
// not stored, or would make the read a long one. Needs a scope.
SEXP download_together(SEXP nodes);

#endif
