// Host memory that a discrete device copies to and from at the speed of the bus.
#ifndef ROPENCL_PINNED_H
#define ROPENCL_PINNED_H

#include "../objects/queue.h"

struct pinned {
  object_t object;
  queue_t *queue;
  cl_mem id;
  char *memory;
  size_t bytes;
  // In its member's list of spares.
  pinned_t *next;
};

// Belongs to the scope. `queue` is a transfer queue.
pinned_t *pinned_new(queue_t *queue, size_t bytes);

// Pinning takes several times as long as the copy, so these keep memory for the next use. The
// caller owns what it takes, and gives it back once no command uses it.
pinned_t *pinned_take(queue_t *queue, size_t bytes);
void pinned_give_back(pinned_t *pinned);

// The driver blocks here while the device is at work.
void pinned_free_spares(device_state_t *device_state);

#endif
