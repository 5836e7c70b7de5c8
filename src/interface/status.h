// Runs work for another package's C code, which gets a status in place of any jump.
#ifndef ROPENCL_INTERFACE_STATUS_H
#define ROPENCL_INTERFACE_STATUS_H

#include "../../inst/include/ropencl.h"

// Runs `body` in a scope of its own. The handlers of the R code that is running see nothing of it.
ropencl_status_t status_of(SEXP (*body)(void *), void *data);

// These give what the last failure was, as ropencl.h describes.
const char *last_message(void);
SEXP last_condition(void);

#endif
