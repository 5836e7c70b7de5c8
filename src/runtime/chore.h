// A chore is an R function to call in place of waiting for a device.
#ifndef ROPENCL_CHORE_H
#define ROPENCL_CHORE_H

#include "queue.h"

// If there is a chore and the queue's context has work, starts that work and calls the chore, once.
void chore_run(queue_t *queue);

#endif
