// Records: the named lists in which R code passes several values to C.
#ifndef ROPENCL_RECORD_H
#define ROPENCL_RECORD_H

#include <Rinternals.h>

// Gives the field of exactly that name, which the list keeps protected, or R_NilValue if it has
// none. `list` must be a list.
SEXP record_get(SEXP list, const char *name);

#endif
