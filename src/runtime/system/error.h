// Classed R errors, raised from C. Each unwinds the C stack: see scope.h for clean-up.
#ifndef ROPENCL_ERROR_H
#define ROPENCL_ERROR_H

#include "driver.h"

#include <Rinternals.h>
#include <stdint.h>

#ifdef __MINGW32__
#define PRINTF_LIKE(at, first) __attribute__((format(gnu_printf, at, first)))
#else
#define PRINTF_LIKE(at, first) __attribute__((format(printf, at, first)))
#endif

// Raises an error with a formatted message. `kind` is the middle of the class, so "argument" raises
// a ropencl_argument_error.
_Noreturn void fail(const char *kind, const char *format, ...) PRINTF_LIKE(2, 3);

// Raises the error for a failed OpenCL call. A NULL `kind` or `message` is derived from the status.
_Noreturn void fail_status(const char *kind, cl_int status, const char *routine,
                           const char *message);

// Raises an error unless the status of `routine` is CL_SUCCESS.
void check_status(cl_int status, const char *routine);

// Calls an R function of this package's namespace with one value. The result is not protected.
SEXP call_package(const char *function, SEXP value);

// Formats text as printf() does. It lasts until the entry point returns, as do the next two
// results.
const char *format_text(const char *format, ...) PRINTF_LIKE(1, 2);

// Writes a size for a message, as in "2000000 bytes (2.0 MB)".
const char *format_bytes(uint64_t bytes);

// Describes any R value in a short phrase, to follow "but got". This runs R code.
const char *describe(SEXP value);

// Gives zeroed memory that the caller frees, or raises a memory error.
void *allocate(size_t count, size_t size);

// Gives a copy of the text that the caller frees, or raises a memory error.
char *copy_text(const char *text);

#endif
