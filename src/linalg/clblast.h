// Products by CLBlast, which is opened at first use if it is installed.
#ifndef ROPENCL_CLBLAST_H
#define ROPENCL_CLBLAST_H

#include "product.h"

// The most multiplications for one call, whose launches the package cannot cut into slices.
double clblast_most_terms(const site_t *site);

// The result is stored by column. False if CLBlast failed, which leaves an old `c` that is needed
// as it was.
bool clblast_multiply(const site_t *site, const product_t *product);

#endif
