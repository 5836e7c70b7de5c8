// R's own BLAS and LAPACK, on the mapped memory of doubles on a CPU device. Each function waits,
// and gives false, with nothing done, for what it cannot take.
#ifndef ROPENCL_LAPACK_H
#define ROPENCL_LAPACK_H

#include "product.h"
#include "triangle.h"

static inline bool is_on_host(const site_t *site) {
  return site->backend == BACKEND_HOST || site->backend == BACKEND_TUNED_HOST;
}

// The most multiplications for one call, which Ctrl-C cannot end: about half a second's.
static inline double host_most_terms(const site_t *site) {
  return site->backend == BACKEND_HOST ? 0x1p29 : 0x1p32 * (double)site->style.compute_units;
}

// Tells whether work of so many multiplications goes to R's libraries in one call.
static inline bool suits_host(const site_t *site, double terms) {
  return is_on_host(site) && terms <= host_most_terms(site);
}

// The result is stored by column.
bool host_multiply(const site_t *site, const product_t *product);

bool host_substitute(const site_t *site, const triangle_t *t, matrix_t b);

// Both take matrices that are stored by column, and fill a buffer of `int`: see factor.c. No square
// is too large. `a` has `done` rows above it.
void host_cholesky(const site_t *site, matrix_t a, int64_t done, buffer_t *status);

// Factors `count` columns from `first`, and exchanges the rows of all others alike.
bool host_eliminate(const site_t *site, matrix_t whole, int64_t first, int64_t count,
                    buffer_t *pivots);

#endif
