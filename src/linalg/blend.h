// Copies, scalings, transposes and sums of matrices.
#ifndef ROPENCL_BLEND_H
#define ROPENCL_BLEND_H

#include "matrix.h"

// As in blend.cl.
typedef enum { KEEP_ALL, KEEP_UPPER, KEEP_ONLY_BELOW } keep_t;

// c = alpha a + beta c.
void blend(const site_t *site, matrix_t a, matrix_t c, double alpha, double beta, keep_t keep);

// The same for the sum of `layers` matrices like `a`, which follow each other in their buffer.
void blend_layers(const site_t *site, matrix_t a, int64_t layers, matrix_t c, double alpha,
                  double beta, keep_t keep);

// Copies the upper triangle to the lower one.
void mirror(const site_t *site, matrix_t m);

#endif
