// Solving triangular systems.
#ifndef ROPENCL_TRIANGLE_H
#define ROPENCL_TRIANGLE_H

#include "problem.h"

// The most rows that one launch solves for, or factors.
enum { LEAF = 32 };

// Replaces b by the x of t x = b.
void substitute(const target_t *target, triangle_t t, matrix_t b);

#endif
