// Prepares host memory on several threads, each with whole huge pages of its own.
#ifndef ROPENCL_PAGES_H
#define ROPENCL_PAGES_H

#include "workers.h"

// Takes the page faults of new memory, whose contents do not matter.
void fault_in(threading_t threading, void *memory, size_t bytes);

// Sets memory to zeros, and returns when all of it is done.
void zero_in_parallel(threading_t threading, void *memory, size_t bytes);

#endif
