// Products and distances: each row of `a` combined with each row of `b`.
#ifndef ROPENCL_PRODUCT_H
#define ROPENCL_PRODUCT_H

#include "kernel.h"
#include "problem.h"

// What makes a product's kernel work out distances: see product.h among the kernels.
typedef struct {
  // The option that selects the metric.
  const char *metric;
  bool has_missing;
  bool is_scaled;
  bool is_packed;
  // The operations for each term.
  int64_t term_work;
} distance_t;

// Adds to a kernel the options of a distance, if there is one.
kernel_spec_t for_distance(kernel_spec_t spec, const distance_t *distance);

// Runs a product on the target's back end, or on the portable kernels where that cannot.
void multiply(const target_t *target, product_t product);

// How many products there are, and the step from each of their matrices to the next.
typedef struct {
  int64_t count;
  int64_t a_step;
  int64_t b_step;
  int64_t c_step;
} layers_t;

// Runs that many products of one size, whose `alpha` is 1 and `beta` 0. `c` lies by column.
void multiply_layers(const target_t *target, product_t first, layers_t layers);

// Sets c = c - a b, without the transpose.
void subtract_product(const target_t *target, matrix_t a, matrix_t b, matrix_t c);

// Works out distances with the portable kernel for large products. `alpha` is their power. It takes
// a depth of 0, and `c` may lie either way.
void measure_rows(const target_t *target, product_t product, const distance_t *distance);

#endif
