// The R vectors that a context keeps on its device, because they are used again and again beside
// arrays.
#ifndef ROPENCL_UPLOAD_H
#define ROPENCL_UPLOAD_H

#include "../graph/node.h"

// Gives the node of an R vector's values, in a type that the device has.
SEXP upload_operand(SEXP values, element_t type, SEXP context);

// Lets go of those that a context keeps, and of the tables from kept_in() in R.
void uploads_drop(context_t *context);

#endif
