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

// `kind` is the middle of the class: "argument" raises a ropencl_argument_error.
_Noreturn void fail(const char *kind, const char *format, ...) PRINTF_LIKE(2, 3);

// For a failed OpenCL call. A NULL `kind` or `message` is derived from the status.
_Noreturn void fail_status(const char *kind, cl_int status, const char *routine,
                           const char *message);
void check_status(cl_int status, const char *routine);

// Calls an R function of this package's namespace with one value.
SEXP call_package(const char *function, SEXP value);

// These three give text that lasts until the entry point returns.
const char *format_text(const char *format, ...) PRINTF_LIKE(1, 2);
const char *format_bytes(uint64_t bytes);
const char *describe(SEXP value);

// calloc() and strdup() that raise a memory error.
void *allocate(size_t count, size_t size);
char *copy_text(const char *text);

#endif
