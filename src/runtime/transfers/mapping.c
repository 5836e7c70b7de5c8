#include "mapping.h"

#include "../commands/wait.h"
#include "../system/os.h"
#include "../system/pages.h"
#include "../system/scope.h"
#include "../system/threads.h"
#include "route.h"

typedef struct {
  queue_t *queue;
  use_t use;
  size_t offset;
  size_t bytes;
  void *address;
} mapping_t;

// Queues the mapping, and notes its address, which may be used once the command has ended.
static cl_int enqueue_map(enqueue_t *call, void *data) {
  mapping_t *mapping = data;
  const cl_map_flags flags = mapping->use.mode == USE_READ ? CL_MAP_READ : CL_MAP_WRITE;
  cl_int status = CL_SUCCESS;
  call->routine = "clEnqueueMapBuffer";
  void *address = driver.clEnqueueMapBuffer(call->queue, mapping->use.block->id, CL_FALSE, flags,
                                            mapping->offset, mapping->bytes, call->n_waits,
                                            call->waits, call->event, &status);
  mapping->address = status == CL_SUCCESS ? address : NULL;
  return status;
}

// Queues the end of the mapping, and forgets its address.
static cl_int enqueue_unmap(enqueue_t *call, void *data) {
  mapping_t *mapping = data;
  const cl_int status =
      ENQUEUE(call, clEnqueueUnmapMemObject, mapping->use.block->id, mapping->address);
  mapping->address = status == CL_SUCCESS ? NULL : mapping->address;
  return status;
}

// Makes the request that ends a mapping.
static request_t unmap_request(mapping_t *mapping) {
  mapping->use.mode = mapping->use.mode == USE_READ ? USE_READ : USE_UPDATE;
  return (request_t){.queue = mapping->queue,
                     .enqueue = enqueue_unmap,
                     .data = mapping,
                     .uses = &mapping->use,
                     .n_uses = 1};
}

// Ends a mapping that is still open when its scope ends.
static void unmap_if_mapped(void *data) {
  mapping_t *mapping = data;
  if (mapping->address) {
    const request_t request = unmap_request(mapping);
    command_submit_quietly(&request);
  }
}

// Submits a mapping, and sets `result` to its record, which the scope owns. The mapping ends with
// the scope at the latest.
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

// Submits the end of a mapping.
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

bool block_is_huge(const queue_t *queue, const block_t *block) {
  return block->bytes >= 2 * HUGE_PAGE_BYTES && queue_traits(queue)->cpu;
}

// Submits a mapping that will replace all of a block, and asks for huge pages behind it.
static command_t *map_whole(mapping_t **mapping, queue_t *queue, block_t *block) {
  command_t *command =
      map(mapping, (mapping_t){queue, {block, USE_REPLACE}, 0, block->bytes, NULL});
  os_prefer_huge_pages((*mapping)->address, block->bytes);
  return command;
}

void block_zero_mapped(queue_t *queue, block_t *block) {
  const threading_t threading = {.threads = workers_allowed()};
  mapping_t *mapping = NULL;
  wait_and_check(queue->resource.context, map_whole(&mapping, queue, block));
  zero_in_parallel(threading, mapping->address, mapping->bytes);
  wait_for_command(unmap(mapping));
}

void block_prefer_huge_pages(queue_t *queue, block_t *block) {
  if (block->fresh && block_is_huge(queue, block)) {
    mapping_t *mapping = NULL;
    map_whole(&mapping, queue, block);
    unmap(mapping);
  }
}
