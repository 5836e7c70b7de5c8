#include "delivery.h"

#include "event.h"
#include "os.h"
#include "pinned.h"
#include "route.h"
#include "transfer.h"

struct delivery {
  object_t object;
  span_t span;
  // NVIDIA's driver does not return from a large read into ordinary memory until it is done.
  pinned_t *pinned;
  void *memory;
  uint64_t ordinary[];
};

static void delivery_destroy(void *self) {
  const delivery_t *delivery = self;
  if (delivery->pinned) {
    pinned_give_back(delivery->pinned);
  }
}

static cl_int enqueue_delivery(ticket_t *ticket, void *data) {
  delivery_t *delivery = data;
  const span_t *span = &delivery->span;
  const size_t size = type_bytes(span->conversion.type);
  return ENQUEUE(ticket, clEnqueueReadBuffer, span->block->id, CL_FALSE, span->offset * size,
                 span->count * size, delivery->memory);
}

SEXP delivery_start(const buffer_t *buffer, size_t offset, size_t count, storage_t storage,
                    SEXP queue_, SEXP after) {
  queue_t *queue = queue_get(queue_, "`queue`", buffer->resource.context);
  const use_t use = {buffer->block, USE_READ};
  request_t request = {.queue = queue,
                       .enqueue = count > 0 ? enqueue_delivery : enqueue_marker,
                       .uses = &use,
                       .n_uses = 1};
  request_after(&request, after, "`after`");
  // Made now, the vector also has R collect in time for the memory that it cannot see.
  void *target = NULL;
  SEXP result = PROTECT(host_new(storage, buffer->type, count, &target));
  const size_t bytes = count * type_bytes(buffer->type);
  const bool pins = transfer_is_staged(queue, bytes);
  delivery_t *delivery = object_new(sizeof *delivery + (pins ? 0 : bytes), delivery_destroy);
  delivery->pinned = pins ? pinned_take(queue_for_transfers(queue), bytes) : NULL;
  delivery->memory = pins ? (void *)delivery->pinned->memory : delivery->ordinary;
  delivery->span = (span_t){.conversion = {buffer->type, storage, false, "`buffer`", {0}},
                            .block = buffer->block,
                            .offset = buffer->origin + offset,
                            .count = count,
                            .position = offset,
                            .target = target};
  os_prefer_huge_pages(delivery->ordinary, pins ? 0 : bytes);
  os_prefer_huge_pages(target, count * conversion_host_bytes(&delivery->span.conversion));
  request.data = request.subject = delivery;
  command_t *command = command_submit(&request);
  SEXP event = event_of_command(command, queue, queue_handle(queue_, queue), delivery, result);
  UNPROTECT(1);
  return event;
}

void delivery_finish(delivery_t *delivery) {
  delivery->span.conversion.crew.threads = workers_allowed();
  span_convert(&delivery->span, 0, delivery->span.count, delivery->memory);
}
