#include "async_read.h"

#include "../system/os.h"
#include "../system/scope.h"
#include "../system/threads.h"
#include "bounce.h"
#include "route.h"
#include "transfer.h"

#include <math.h>

struct async_read {
  object_t object;
  span_t span;
  bounce_t *bounce;
};

// Frees the memory that a read went to.
static void async_read_destroy(void *self) {
  object_release(((async_read_t *)self)->bounce);
}

// Queues the copy from the block to the read's own memory.
static cl_int enqueue_read(enqueue_t *call, void *data) {
  async_read_t *read = data;
  const span_t *span = &read->span;
  const size_t size = type_bytes(span->conversion.type);
  return ENQUEUE(call, clEnqueueReadBuffer, span->block->id, CL_FALSE, span->offset * size,
                 span->count * size, read->bounce->memory);
}

async_read_t *async_read_start(const buffer_t *buffer, size_t offset, size_t count,
                               storage_t storage, request_t request, SEXP *result,
                               command_t **command) {
  const use_t use = {buffer->block, USE_READ};
  request.enqueue = count > 0 ? enqueue_read : enqueue_marker;
  request.uses = &use;
  request.n_uses = 1;
  const type_t type = transfer_type(buffer, storage);
  const size_t scale = type_bytes(buffer->type) / type_bytes(type);
  count *= scale;
  // Made now, the vector also has R collect in time for the memory that it cannot see.
  void *target = NULL;
  *result = scope_protect(host_new(storage, type, count, &target));
  const size_t bytes = count * type_bytes(type);
  async_read_t *read = object_new(sizeof *read, async_read_destroy);
  read->bounce = object_retain(bounce_for_reading(request.queue, bytes));
  read->span = (span_t){.conversion = conversion_new(type, storage, false, "`buffer`"),
                        .block = buffer->block,
                        .offset = (buffer->origin + offset) * scale,
                        .count = count,
                        .position = offset * scale,
                        .target = target};
  os_prefer_huge_pages(target, count * conversion_host_bytes(&read->span.conversion));
  request.data = request.keep_alive = read;
  *command = command_submit(&request);
  trace_transfer("download", type, count, NAN);
  return read;
}

void async_read_finish(async_read_t *read) {
  read->span.conversion.threading.threads = workers_allowed();
  span_convert(&read->span, 0, read->span.count, read->bounce->memory);
}
