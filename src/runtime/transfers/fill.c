#include "fill.h"

#include "../commands/pending.h"
#include "../memory/allocator.h"
#include "../system/count.h"
#include "mapping.h"
#include "route.h"

#include <string.h>

enum { WRITTEN_BYTES = 4096, FASTEST_PATTERN_BYTES = 16 };

// NVIDIA's driver counts a fill's patterns from the start of the buffer in a signed 32-bit number,
// and past that writes to the wrong place. So a fill uses a wide pattern, and the ends that this
// does not cover are written from the host.
static const uint64_t MAX_PATTERNS = (uint64_t)1 << 30;

typedef struct {
  queue_t *queue;
  use_t use;
  // The element, repeated.
  uint64_t values[WRITTEN_BYTES / sizeof(uint64_t)];
  size_t pattern_bytes;
  // The part that is being filled, in bytes.
  size_t start;
  size_t end;
} fill_t;

// Enqueues a fill_t.
static cl_int enqueue_fill(enqueue_t *call, void *data) {
  const fill_t *fill = data;
  return ENQUEUE(call, clEnqueueFillBuffer, fill->use.block->id, fill->values, fill->pattern_bytes,
                 fill->start, fill->end - fill->start);
}

// Fills the next part, up to the byte `end`, with the driver's fill or else by a write.
static void fill_up_to(fill_t *fill, size_t end, bool by_pattern) {
  fill->start = fill->end;
  fill->end = end;
  if (fill->start == end) {
    return;
  }
  if (by_pattern) {
    command_submit(&(request_t){.queue = fill->queue,
                                .enqueue = enqueue_fill,
                                .data = fill,
                                .work = "fill",
                                .uses = &fill->use,
                                .n_uses = 1});
  } else {
    route_bounced(
        &(span_t){.conversion = conversion_new((type_t){SCALAR_UCHAR, 1}, STORAGE_RAW, true, ""),
                  .queue = fill->queue,
                  .block = fill->use.block,
                  .mode = fill->use.mode,
                  .offset = fill->start,
                  .count = end - fill->start,
                  .source = fill->values});
  }
  fill->use.mode = USE_UPDATE;
}

void buffer_fill(buffer_t *buffer, size_t offset, size_t count, const void *element,
                 queue_t *queue) {
  const size_t size = type_bytes(buffer->type);
  const size_t start = (buffer->origin + offset) * size;
  const size_t end = start + count * size;
  fill_t fill = {.queue = queue,
                 .use = {buffer->block, buffer_write_mode(buffer, count)},
                 .pattern_bytes = larger(size, FASTEST_PATTERN_BYTES),
                 .end = start};
  for (size_t at = 0; at < WRITTEN_BYTES && at < end - start; at += size) {
    memcpy((char *)fill.values + at, element, size);
  }
  while (end / fill.pattern_bytes > MAX_PATTERNS && fill.pattern_bytes < MAX_ELEMENT_BYTES) {
    fill.pattern_bytes *= 2;
  }
  if (end - start > WRITTEN_BYTES) {
    const size_t unit = fill.pattern_bytes;
    fill_up_to(&fill, divide_up(start, unit) * unit, false);
    fill_up_to(&fill, end / unit * unit, true);
  }
  fill_up_to(&fill, end, false);
}

void buffer_zero(buffer_t *buffer, queue_t *queue) {
  static const uint64_t zeros[MAX_ELEMENT_BYTES / sizeof(uint64_t)];
  block_t *block = buffer->block;
  if (block_is_huge(queue, block)) {
    context_t *context = queue->resource.context;
    commands_poll(context);
    // PoCL fills on one thread, so the host is faster, unless it has to wait for other work.
    if (list_empty(&context->pending)) {
      block_zero_mapped(queue, block);
      return;
    }
    block_prefer_huge_pages(queue, block);
  }
  buffer_fill(buffer, 0, buffer->length ? buffer->length : 1, zeros, queue);
}

typedef struct {
  cl_mem from;
  cl_mem to;
  size_t from_offset;
  size_t to_offset;
  size_t bytes;
} device_copy_t;

// Enqueues a device_copy_t.
static cl_int enqueue_device_copy(enqueue_t *call, void *data) {
  const device_copy_t *copy = data;
  return ENQUEUE(call, clEnqueueCopyBuffer, copy->from, copy->to, copy->from_offset,
                 copy->to_offset, copy->bytes);
}

// Submits a copy between ranges that do not overlap.
static void copy_range(const buffer_t *from, size_t from_offset, const buffer_t *to,
                       size_t to_offset, size_t count, queue_t *queue) {
  const size_t size = type_bytes(from->type);
  device_copy_t copy = {from->block->id, to->block->id, (from->origin + from_offset) * size,
                        (to->origin + to_offset) * size, count * size};
  const use_t uses[] = {{from->block, USE_READ}, {to->block, buffer_write_mode(to, count)}};
  command_submit(&(request_t){.queue = queue,
                              .enqueue = enqueue_device_copy,
                              .data = &copy,
                              .work = "copy",
                              .uses = uses,
                              .n_uses = 2});
}

void buffer_copy(const buffer_t *from, size_t from_offset, buffer_t *to, size_t to_offset,
                 size_t count, queue_t *queue) {
  const bool shared = from->block == to->block;
  const size_t source = from->origin + from_offset;
  const size_t target = to->origin + to_offset;
  if (count == 0 || (shared && source == target)) {
    return;
  }
  // OpenCL refuses ranges that overlap.
  if (shared && source < target + count && target < source + count) {
    const buffer_t *between =
        buffer_new(queue->resource.context, from->type, count, CL_MEM_READ_WRITE, queue);
    copy_range(from, from_offset, between, 0, count, queue);
    from = between;
    from_offset = 0;
  }
  copy_range(from, from_offset, to, to_offset, count, queue);
}

buffer_t *buffer_of_zeros(type_t type, uint64_t length, cl_mem_flags access, queue_t *queue) {
  allocator_expect(queue->resource.context, length * type_bytes(type));
  buffer_t *buffer = buffer_new(queue->resource.context, type, length, access, queue);
  buffer_zero(buffer, queue);
  return buffer;
}
