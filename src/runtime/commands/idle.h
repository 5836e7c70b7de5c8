// The idle callback: an R function to call in place of waiting for a device.
#ifndef ROPENCL_IDLE_H
#define ROPENCL_IDLE_H

#include "../objects/queue.h"

// Flushes the queue and calls the callback, if there is one and the context has work. That uses the
// callback up.
void idle_callback_run(queue_t *queue);

#endif
