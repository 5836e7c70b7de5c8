// Reads that do not wait. The device writes to memory that the command owns, and the values are
// converted into an R vector when they are first asked for.
#ifndef ROPENCL_ASYNC_READ_H
#define ROPENCL_ASYNC_READ_H

#include "../memory/buffer.h"

// One such read, which is a counted object.
typedef struct async_read async_read_t;

// Queues a read as `request`, which has its queue and what it follows. Sets `result` to the vector
// that will hold the values, and `command` to the read's. The scope holds both, and the read.
async_read_t *async_read_start(const buffer_t *buffer, size_t offset, size_t count,
                               storage_t storage, request_t request, SEXP *result,
                               command_t **command);

// Converts the values into the result vector. The command must have ended, and the caller must have
// kept that vector alive.
void async_read_finish(async_read_t *read);

#endif
