// Reads that do not wait. The device writes to memory that the command owns, and the values are
// converted into an R vector when they are first asked for.
#ifndef ROPENCL_DELIVERY_H
#define ROPENCL_DELIVERY_H

#include "buffer.h"

typedef struct delivery delivery_t;

// Returns the event. `queue` and `after` are the user's arguments.
SEXP delivery_start(const buffer_t *buffer, size_t offset, size_t count, storage_t storage,
                    SEXP queue, SEXP after);

// Once the command has ended: fills the vector that its event holds.
void delivery_finish(delivery_t *delivery);

#endif
