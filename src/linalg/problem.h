// What products and triangular solves are given, whichever back end runs them.
#ifndef ROPENCL_PROBLEM_H
#define ROPENCL_PROBLEM_H

#include "../runtime/system/count.h"
#include "matrix.h"

// Which triangle of a result is needed. What the other one then holds is undefined. The kernels
// take only the sign.
typedef enum { PART_LOWER = -1, PART_ALL, PART_UPPER } part_t;

// c = alpha a b' + beta c. Note the transpose. With a beta of 0, `c` may hold anything.
typedef struct {
  matrix_t a;
  matrix_t b;
  matrix_t c;
  double alpha;
  double beta;
  part_t part;
} product_t;

// Counts a product's multiplications.
static inline double product_terms(const product_t *p) {
  const double skipped = p->part == PART_ALL ? 0 : (double)smaller(p->c.rows, p->c.columns);
  return ((double)(p->c.rows * p->c.columns) - skipped * skipped / 2) * (double)p->a.columns;
}

// The other triangle is never read, nor is the diagonal of a unit one.
typedef struct {
  matrix_t matrix;
  bool is_upper;
  bool is_unit;
} triangle_t;

#endif
