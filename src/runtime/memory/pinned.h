// Host memory that a discrete device copies to and from at the speed of the bus.
#ifndef ROPENCL_PINNED_H
#define ROPENCL_PINNED_H

#include "../objects/queue.h"

// A driver's buffer that stays mapped at `memory`.
struct pinned {
  object_t object;
  queue_t *queue;
  cl_mem id;
  char *memory;
  size_t bytes;
  // In its device's list of spares.
  pinned_t *next;
};

// Pins new memory, which belongs to the scope. `queue` is a transfer queue.
pinned_t *pinned_new(queue_t *queue, size_t bytes);

// Gives pinned memory of at least that size, which the caller owns. It is a spare if one fits,
// because pinning takes several times as long as the copy.
pinned_t *pinned_take(queue_t *queue, size_t bytes);

// Takes over the caller's reference, and keeps the memory as a spare. No command may still use it.
void pinned_give_back(pinned_t *pinned);

// Frees a device's spares. The driver blocks here while the device is at work.
void pinned_free_spares(device_state_t *device_state);

#endif
