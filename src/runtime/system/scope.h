// Clean-up that runs when an entry point returns or R unwinds through it.
//
// R code can run in the middle of an entry point: in the collector, an interrupt check or an
// ALTREP method. It may release any handle, so an entry point holds what it uses in its scope.
#ifndef ROPENCL_SCOPE_H
#define ROPENCL_SCOPE_H

#include <Rinternals.h>
#include <stddef.h>

// Runs `body` in a new scope, and gives its result.
SEXP scope_run(SEXP (*body)(void *), void *data);

// Has an action run when the scope ends. Actions run last first. They must not raise an error, nor
// read a stack frame.
void scope_defer(void (*action)(void *), void *data);

// Gives zeroed memory that the scope frees.
void *scope_allocate(size_t count, size_t size);

// Keeps `x` from the collector until the scope ends, and gives it back.
SEXP scope_protect(SEXP x);

// Marks how much has been deferred so far, for scope_unwind().
size_t scope_mark(void);

// Runs what was deferred since the mark, so that a loop can clean up after each round.
void scope_unwind(size_t mark);

#endif
