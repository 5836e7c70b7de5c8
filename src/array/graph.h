// When a node is computed: on demand, or to keep graphs within their bounds.
#ifndef ROPENCL_GRAPH_H
#define ROPENCL_GRAPH_H

#include "plan.h"

// Queues the node's kernel, unless it is STORED already.
void graph_compute(SEXP node);

// For a new node whose operands are set: works out its cost, and keeps that within bounds.
void graph_admit(SEXP node);

// As plan_build(), but computes parts until the rest fits one kernel.
void graph_plan(plan_t *plan, SEXP node, SEXP other);

// Before a reduction of the node, which will not store it.
void graph_note_reduction(SEXP node);

// The operand's elements in another order: see term_t. No term has an extent of 0.
SEXP graph_view(SEXP operand, uint64_t length, uint64_t offset, const term_t *terms,
                size_t n_terms);

#endif
