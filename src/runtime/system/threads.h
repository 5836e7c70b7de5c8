// Reads the user's limit on the threads of a transfer.
#ifndef ROPENCL_THREADS_H
#define ROPENCL_THREADS_H

#include <stddef.h>

// Gives how many threads, R's own included, a transfer may use. It reads `ropencl.threads`, and
// raises an error if that is not valid.
size_t workers_allowed(void);

#endif
