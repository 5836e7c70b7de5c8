// Reads that do not wait. The device writes to memory that the command owns, and the values are
// converted into an R vector when they are first asked for.
#ifndef ROPENCL_ASYNC_READ_H
#define ROPENCL_ASYNC_READ_H

#include "../memory/buffer.h"

typedef struct async_read async_read_t;

// Queues a read as `request`, which has its queue and what it follows. Sets `result` to the vector
// that will hold the values, which the scope protects, and `command` to the read's.
async_read_t *async_read_start(const buffer_t *buffer, size_t offset, size_t count,
                               storage_t storage, request_t request, SEXP *result,
                               command_t **command);

// Once the command has ended: fills the vector that its event holds.
void async_read_finish(async_read_t *read);

#endif
