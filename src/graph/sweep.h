// Sweeps: kernels that go through the rows or the columns of matrices, and write several nodes.
//
// For each line, a sweep may loop over the members, reduce those, and use the result in further
// loops. It may also reduce across the lines, which leaves partial results for a later sweep to
// merge. A vector is a matrix of one column. inst/kernels/array/sweep.cl is the kernel.
#ifndef ROPENCL_SWEEP_H
#define ROPENCL_SWEEP_H

#include "kernel.h"
#include "layout.h"

typedef struct {
  variant_t variant;
  layout_t layout;
  // Short nodes that fuse, for lack of which others could not share its pass. There are `n_wanted`.
  SEXP wanted[MAX_BUFFERS];
  size_t n_wanted;
} sweep_t;

// Plans the kernel that takes a node one step towards its values, with all that can fuse into it.
// Gives false if the node's operands are too large. It cannot be launched while its plan has needs.
bool sweep_plan(sweep_t *sweep, SEXP node);

// Adds another node, if that has all it needs and saves a pass or a launch. Tells whether it did.
bool sweep_join(sweep_t *sweep, SEXP node);

// Settles its variant, after which no node can join.
void sweep_finish(sweep_t *sweep);

// Launches it then. The nodes that it writes are then stored, or have their partial results.
void sweep_launch(sweep_t *sweep);

// Gives the length of what a node's kernel goes through: its own, or that of what it reduces.
uint64_t swept_length(SEXP node);

#endif
