// Copies, scalings, transposes and sums of matrices.
#ifndef ROPENCL_AXPBY_H
#define ROPENCL_AXPBY_H

#include "matrix.h"

// Whether all of the result is written, its lower triangle becomes zeros, or only that is written.
typedef enum { KEEP_ALL, KEEP_UPPER, KEEP_ONLY_BELOW } keep_t;

// Sets c = alpha a + beta c.
void axpby(const target_t *target, matrix_t a, matrix_t c, double alpha, double beta, keep_t keep);

// Does the same for the sum of `layers` matrices like `a`, which follow each other in their buffer.
void axpby_layers(const target_t *target, matrix_t a, int64_t layers, matrix_t c, double alpha,
                  double beta, keep_t keep);

// Copies the upper triangle to the lower one.
void mirror(const target_t *target, matrix_t m);

#endif
