#include "route.h"

#include "../commands/wait.h"
#include "bounce.h"

typedef struct {
  cl_mem block;
  bool to_device;
  size_t offset;
  size_t bytes;
  void *memory;
} copy_t;

// Queues a read or a write between a block and host memory, without blocking.
static cl_int enqueue_copy(enqueue_t *call, void *data) {
  const copy_t *copy = data;
  return copy->to_device ? ENQUEUE(call, clEnqueueWriteBuffer, copy->block, CL_FALSE, copy->offset,
                                   copy->bytes, copy->memory)
                         : ENQUEUE(call, clEnqueueReadBuffer, copy->block, CL_FALSE, copy->offset,
                                   copy->bytes, copy->memory);
}

command_t *span_copy(const span_t *span, size_t first, size_t count, void *memory, void *owner) {
  const size_t size = type_bytes(span->conversion.type);
  copy_t copy = {span->block->id, span->conversion.to_device, (span->offset + first) * size,
                 count * size, memory};
  const use_t use = {span->block, span->mode == USE_REPLACE && first > 0 ? USE_UPDATE : span->mode};
  return command_submit(&(request_t){.queue = span->queue,
                                     .enqueue = enqueue_copy,
                                     .data = &copy,
                                     .uses = &use,
                                     .n_uses = 1,
                                     .keep_alive = owner});
}

void span_convert(const span_t *span, size_t first, size_t count, void *memory) {
  const conversion_t *conversion = &span->conversion;
  const size_t skipped = first * conversion_host_bytes(conversion);
  if (conversion->to_device) {
    convert(conversion, (const char *)span->source + skipped, memory, count,
            span->position + first);
  } else {
    convert(conversion, memory, (char *)span->target + skipped, count, span->position + first);
  }
}

void route_bounced(const span_t *span) {
  const size_t bytes = span->count * type_bytes(span->conversion.type);
  bounce_t *bounce =
      span->conversion.to_device ? bounce_new(bytes) : bounce_for_reading(span->queue, bytes);
  if (span->conversion.to_device) {
    span_convert(span, 0, span->count, bounce->memory);
    span_copy(span, 0, span->count, bounce->memory, bounce);
  } else {
    wait_and_check(span->queue->resource.context,
                   span_copy(span, 0, span->count, bounce->memory, bounce));
    span_convert(span, 0, span->count, bounce->memory);
  }
}
