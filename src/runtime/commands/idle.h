// The idle callback: an R function to call in place of waiting for a device.
#ifndef ROPENCL_IDLE_H
#define ROPENCL_IDLE_H

#include "../objects/queue.h"

// If there is one and the queue's context has work, starts that work and calls it, once.
void idle_callback_run(queue_t *queue);

#endif
