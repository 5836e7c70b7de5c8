// Products by CLBlast, which is opened at first use if it is installed.
#ifndef ROPENCL_CLBLAST_H
#define ROPENCL_CLBLAST_H

#include "product.h"

// The result is stored by column. False if CLBlast failed, which leaves an old `c` that is needed
// as it was.
bool clblast_multiply(const site_t *site, const product_t *product);

#endif
