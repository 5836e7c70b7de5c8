// R's own BLAS and LAPACK, on the mapped memory of doubles on a CPU device. Each function waits,
// and gives false, with nothing done, for what it cannot take.
#ifndef ROPENCL_LAPACK_H
#define ROPENCL_LAPACK_H

#include "product.h"
#include "triangle.h"

// The result is stored by column.
bool host_multiply(const site_t *site, const product_t *product);

bool host_substitute(const site_t *site, const triangle_t *t, matrix_t b);

// `a` is stored by column. Both fill a buffer of `int`: see factor.c. No square is too large.
void host_cholesky(const site_t *site, matrix_t a, buffer_t *status);
bool host_eliminate(const site_t *site, matrix_t a, buffer_t *pivots);

#endif
