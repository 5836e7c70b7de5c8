// Clean-up that runs when an entry point returns or R unwinds through it.
//
// R code can run in the middle of an entry point: in the collector, an interrupt check or an
// ALTREP method. It may release any handle, so an entry point holds what it uses in its scope.
#ifndef ROPENCL_SCOPE_H
#define ROPENCL_SCOPE_H

#include <Rinternals.h>
#include <stddef.h>

SEXP scope_run(SEXP (*body)(void *), void *data);

// Actions run last first. They must not raise an error, nor read a stack frame.
void scope_defer(void (*action)(void *), void *data);

// Zeroed memory that the scope frees.
void *scope_allocate(size_t count, size_t size);

// Keeps `x` from the collector until the scope ends.
SEXP scope_protect(SEXP x);

// For loops: scope_unwind() runs what was deferred since the mark.
size_t scope_mark(void);
void scope_unwind(size_t mark);

#endif
