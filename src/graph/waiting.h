// The calls that wait until their results are needed, and the memory that they hold or will take.
#ifndef ROPENCL_WAITING_H
#define ROPENCL_WAITING_H

#include "call.h"

// Adds a call, with the bytes of its operands and results. Gives false if there is no room for it.
bool waiting_add(SEXP call, uint64_t bytes);

// Takes a call off, if it was added. One that R collects goes by itself.
void waiting_remove(SEXP call);

// Tells whether `bytes` more would leave the waiting calls too little room to run.
bool waiting_lacks_room(const context_t *context, uint64_t bytes);

// Gives a pairlist of a context's waiting calls that have room to run, from the oldest.
SEXP waiting_calls(const context_t *context);

#endif
