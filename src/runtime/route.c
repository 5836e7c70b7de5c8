#include "route.h"

#include "bounce.h"
#include "os.h"
#include "pages.h"
#include "scope.h"
#include "wait.h"

typedef struct {
  cl_mem block;
  bool to_device;
  size_t offset;
  size_t bytes;
  void *memory;
} copy_t;

static cl_int enqueue_copy(ticket_t *ticket, void *data) {
  const copy_t *copy = data;
  return copy->to_device ? ENQUEUE(ticket, clEnqueueWriteBuffer, copy->block, CL_FALSE,
                                   copy->offset, copy->bytes, copy->memory)
                         : ENQUEUE(ticket, clEnqueueReadBuffer, copy->block, CL_FALSE, copy->offset,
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
                                     .subject = owner});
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

typedef struct {
  queue_t *queue;
  use_t use;
  size_t offset;
  size_t bytes;
  void *address;
} mapping_t;

static cl_int enqueue_map(ticket_t *ticket, void *data) {
  mapping_t *mapping = data;
  const cl_map_flags flags = mapping->use.mode == USE_READ ? CL_MAP_READ : CL_MAP_WRITE;
  cl_int status = CL_SUCCESS;
  ticket->routine = "clEnqueueMapBuffer";
  void *address = driver.clEnqueueMapBuffer(ticket->queue, mapping->use.block->id, CL_FALSE, flags,
                                            mapping->offset, mapping->bytes, ticket->n_waits,
                                            ticket->waits, ticket->event, &status);
  mapping->address = status == CL_SUCCESS ? address : NULL;
  return status;
}

static cl_int enqueue_unmap(ticket_t *ticket, void *data) {
  mapping_t *mapping = data;
  const cl_int status =
      ENQUEUE(ticket, clEnqueueUnmapMemObject, mapping->use.block->id, mapping->address);
  mapping->address = status == CL_SUCCESS ? NULL : mapping->address;
  return status;
}

static request_t unmap_request(mapping_t *mapping) {
  mapping->use.mode = mapping->use.mode == USE_READ ? USE_READ : USE_UPDATE;
  return (request_t){.queue = mapping->queue,
                     .enqueue = enqueue_unmap,
                     .data = mapping,
                     .uses = &mapping->use,
                     .n_uses = 1};
}

static void unmap_if_mapped(void *data) {
  mapping_t *mapping = data;
  if (mapping->address) {
    const request_t request = unmap_request(mapping);
    command_submit_quietly(&request);
  }
}

// The mapping ends with the scope at the latest.
static command_t *map(mapping_t **result, const mapping_t wanted) {
  mapping_t *mapping = scope_allocate(1, sizeof *mapping);
  *mapping = wanted;
  *result = mapping;
  scope_defer(unmap_if_mapped, mapping);
  return command_submit(&(request_t){.queue = mapping->queue,
                                     .enqueue = enqueue_map,
                                     .data = mapping,
                                     .uses = &mapping->use,
                                     .n_uses = 1});
}

static command_t *unmap(mapping_t *mapping) {
  const request_t request = unmap_request(mapping);
  return command_submit(&request);
}

void route_mapped(const span_t *span) {
  const size_t size = type_bytes(span->conversion.type);
  const mapping_t wanted = {
      span->queue, {span->block, span->mode}, span->offset * size, span->count * size, NULL};
  mapping_t *mapping = NULL;
  wait_and_check(span->queue->resource.context, map(&mapping, wanted));
  if (span->block->fresh) {
    os_prefer_huge_pages(mapping->address, mapping->bytes);
  }
  span_convert(span, 0, span->count, mapping->address);
  unmap(mapping);
}

void *block_map(queue_t *queue, block_t *block, use_mode_t mode) {
  mapping_t *mapping = NULL;
  wait_and_check(queue->resource.context,
                 map(&mapping, (mapping_t){queue, {block, mode}, 0, block->bytes, NULL}));
  return mapping->address;
}

static command_t *map_whole(mapping_t **mapping, queue_t *queue, block_t *block) {
  command_t *command =
      map(mapping, (mapping_t){queue, {block, USE_REPLACE}, 0, block->bytes, NULL});
  os_prefer_huge_pages((*mapping)->address, block->bytes);
  return command;
}

void block_zero_mapped(queue_t *queue, block_t *block) {
  const crew_t crew = {.threads = workers_allowed()};
  mapping_t *mapping = NULL;
  wait_and_check(queue->resource.context, map_whole(&mapping, queue, block));
  zero_in_parallel(crew, mapping->address, mapping->bytes);
  wait_for_command(unmap(mapping));
}

void block_prefer_huge_pages(queue_t *queue, block_t *block) {
  mapping_t *mapping = NULL;
  map_whole(&mapping, queue, block);
  unmap(mapping);
}
