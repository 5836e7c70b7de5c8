// How many threads the user allows a transfer.
#ifndef ROPENCL_THREADS_H
#define ROPENCL_THREADS_H

#include <stddef.h>

// How many threads, R's own included, a transfer may use. Reads `ropencl.threads`.
size_t workers_allowed(void);

#endif
