// Solving triangular systems.
#ifndef ROPENCL_TRIANGLE_H
#define ROPENCL_TRIANGLE_H

#include "matrix.h"

// The most rows that one launch solves for, or factors.
enum { LEAF = 32 };

// The other triangle is never read, nor is the diagonal of a unit one.
typedef struct {
  matrix_t matrix;
  bool is_upper;
  bool is_unit;
} triangle_t;

// Replaces b by the x of t x = b.
void substitute(const site_t *site, triangle_t t, matrix_t b);

#endif
