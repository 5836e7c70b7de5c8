// Products and distances: each row of `a` combined with each row of `b`.
#ifndef ROPENCL_PRODUCT_H
#define ROPENCL_PRODUCT_H

#include "../runtime/system/count.h"
#include "matrix.h"

// Which triangle of a result is needed. What the other one then holds is undefined.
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

// Counts its multiplications.
static inline double product_terms(const product_t *p) {
  const double skipped = p->part == PART_ALL ? 0 : (double)smaller(p->c.rows, p->c.columns);
  return ((double)(p->c.rows * p->c.columns) - skipped * skipped / 2) * (double)p->a.columns;
}

// Runs it on the site's back end, or on the portable kernels where that cannot.
void multiply(const site_t *site, product_t product);

// c = c - a b, without the transpose.
void subtract_product(const site_t *site, matrix_t a, matrix_t b, matrix_t c);

// The portable kernel for large results, with further macros such as DISTANCE. It takes a depth of
// 0, and `c` may lie either way. `term_work` is the operations for each term.
void combine_rows(const site_t *site, product_t product, const char *macros, int64_t term_work);

#endif
