#include "bounce.h"

#include "../commands/queues.h"
#include "../memory/pinned.h"
#include "../system/count.h"
#include "../system/os.h"

bounce_t *bounce_new(size_t bytes) {
  bounce_t *bounce = object_new(sizeof *bounce + bytes, NULL);
  bounce->memory = bounce->ordinary;
  os_prefer_huge_pages(bounce->memory, bytes);
  return bounce;
}

// Returns a bounce buffer's pinned memory to the spares, as its destructor.
static void give_back(void *self) {
  const bounce_t *bounce = self;
  if (bounce->pinned) {
    pinned_give_back(bounce->pinned);
  }
}

bounce_t *bounce_for_reading(queue_t *queue, size_t bytes) {
  if (queue_traits(queue)->shares_host_memory) {
    return bounce_new(bytes);
  }
  bounce_t *bounce = object_new(sizeof *bounce, give_back);
  bounce->pinned = pinned_take(queue_for_transfers(queue), larger(bytes, BOUNCE_BYTES));
  bounce->memory = bounce->pinned->memory;
  return bounce;
}
