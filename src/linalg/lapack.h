// R's own BLAS and LAPACK, on the mapped memory of doubles on a CPU device. Each function waits,
// and gives false, with nothing done, for what it cannot take.
#ifndef ROPENCL_LAPACK_H
#define ROPENCL_LAPACK_H

#include "problem.h"

// Tells whether a target's back end is R's libraries.
static inline bool is_on_host(const target_t *target) {
  return target->backend == BACKEND_HOST || target->backend == BACKEND_TUNED_HOST;
}

// Gives the most multiplications for one call, which Ctrl-C cannot end: about half a second's.
static inline double host_max_terms(const target_t *target) {
  return target->backend == BACKEND_HOST ? 0x1p29 : 0x1p32 * (double)target->config.compute_units;
}

// Tells whether work of so many multiplications goes to R's libraries in one call.
static inline bool suits_host(const target_t *target, double terms) {
  return is_on_host(target) && terms <= host_max_terms(target);
}

// Runs a product whose result is stored by column.
bool host_multiply(const target_t *target, const product_t *product);

// Replaces b by the x of t x = b.
bool host_substitute(const target_t *target, const triangle_t *t, matrix_t b);

// Factors a square that has `done` rows above it. None is too large. This and the next take a
// matrix that is stored by column, and fill a buffer of `int`: see cholesky.c and lu.c.
void host_cholesky(const target_t *target, matrix_t a, int64_t done, buffer_t *status);

// Factors `count` columns from `first`, and exchanges the rows of all others alike.
bool host_lu(const target_t *target, matrix_t whole, int64_t first, int64_t count,
             buffer_t *pivots);

#endif
