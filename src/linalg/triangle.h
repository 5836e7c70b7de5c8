// Solving triangular systems.
#ifndef ROPENCL_TRIANGLE_H
#define ROPENCL_TRIANGLE_H

#include "problem.h"

// The rows that one work-item holds, in the kernels that solve for a *leaf*.
enum { GPU_OWN_ROWS = 8, CPU_OWN_ROWS = 32 };

// Gives the most rows of a leaf, which one launch takes. A GPU's items stand in a square for that.
int leaf_rows(const target_t *target);

// Replaces b by the x of t x = b.
void substitute(const target_t *target, triangle_t t, matrix_t b);

#endif
