#include "delivery.h"

#include "bounce.h"
#include "event.h"
#include "os.h"
#include "route.h"
#include "transfer.h"

#include <math.h>

struct delivery {
  object_t object;
  span_t span;
  bounce_t *bounce;
};

static void delivery_destroy(void *self) {
  object_release(((delivery_t *)self)->bounce);
}

static cl_int enqueue_delivery(ticket_t *ticket, void *data) {
  delivery_t *delivery = data;
  const span_t *span = &delivery->span;
  const size_t size = type_bytes(span->conversion.type);
  return ENQUEUE(ticket, clEnqueueReadBuffer, span->block->id, CL_FALSE, span->offset * size,
                 span->count * size, delivery->bounce->memory);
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
  const type_t type = transfer_type(buffer, storage);
  const size_t scale = type_bytes(buffer->type) / type_bytes(type);
  count *= scale;
  // Made now, the vector also has R collect in time for the memory that it cannot see.
  void *target = NULL;
  SEXP result = PROTECT(host_new(storage, type, count, &target));
  const size_t bytes = count * type_bytes(type);
  delivery_t *delivery = object_new(sizeof *delivery, delivery_destroy);
  delivery->bounce = object_retain(bounce_for_reading(queue, bytes));
  delivery->span = (span_t){.conversion = conversion_new(type, storage, false, "`buffer`"),
                            .block = buffer->block,
                            .offset = (buffer->origin + offset) * scale,
                            .count = count,
                            .position = offset * scale,
                            .target = target};
  os_prefer_huge_pages(target, count * conversion_host_bytes(&delivery->span.conversion));
  request.data = request.subject = delivery;
  command_t *command = command_submit(&request);
  trace_transfer("download", type, count, NAN);
  SEXP event = event_of_command(command, queue, queue_handle(queue_, queue), delivery, result);
  UNPROTECT(1);
  return event;
}

void delivery_finish(delivery_t *delivery) {
  delivery->span.conversion.crew.threads = workers_allowed();
  span_convert(&delivery->span, 0, delivery->span.count, delivery->bounce->memory);
}
