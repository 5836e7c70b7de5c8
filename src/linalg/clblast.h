// Products by CLBlast, which is opened at first use if it is installed.
#ifndef ROPENCL_CLBLAST_H
#define ROPENCL_CLBLAST_H

#include "problem.h"

// Gives the most multiplications for one call, whose launches the package cannot cut into slices.
double clblast_max_terms(const target_t *target);

// Runs a product whose result is stored by column. Gives false if CLBlast failed, which leaves an
// old `c` that is needed as it was.
bool clblast_multiply(const target_t *target, const product_t *product);

#endif
