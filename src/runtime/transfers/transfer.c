#include "transfer.h"

#include "../commands/failure.h"
#include "../commands/idle.h"
#include "../commands/queues.h"
#include "../commands/wait.h"
#include "../memory/allocator.h"
#include "../system/argument.h"
#include "../system/count.h"
#include "../system/os.h"
#include "../system/scalar.h"
#include "../system/scope.h"
#include "../system/threads.h"
#include "../system/trace.h"
#include "bounce.h"
#include "fill.h"
#include "mapping.h"
#include "route.h"
#include "staging.h"

enum {
  // An ALTREP vector without memory is fetched in runs that stay in the cache.
  FETCH_BYTES = 2 * 1024 * 1024,
  // A larger transfer would push its own start out of the last cache.
  CACHE_BYTES = 32 * 1024 * 1024,
  // Ctrl-C is looked for between spans.
  SPAN_BYTES = 256 * 1024 * 1024
};

const queue_t *upload_queue(const queue_t *queue, uint64_t bytes) {
  return bytes <= BOUNCE_BYTES ? queue : NULL;
}

// Tells whether a large transfer is to be staged, by the option `ropencl.transfer` or the device.
static bool wants_staging(const queue_t *queue) {
  static const char *const choices[] = {"auto", "staged", "mapped", NULL};
  SEXP option = Rf_GetOption1(Rf_install("ropencl.transfer"));
  const size_t choice =
      option == R_NilValue ? 0 : as_choice(option, "Option `ropencl.transfer`", choices);
  return choice == 0 ? !queue_traits(queue)->shares_host_memory : choice == 1;
}

// Chooses the way for `count` elements, and readies the span for it.
static route_t *choose_route(span_t *span, size_t count) {
  const size_t bytes = count * type_bytes(span->conversion.type);
  if (bytes <= BOUNCE_BYTES) {
    return route_bounced;
  }
  const bool staged = wants_staging(span->queue) && !staging_busy(span->queue->device_state);
  span->conversion.threading = (threading_t){workers_allowed(), staged};
  // A mapped download writes pages just as the system clears them, which puts them in a cache.
  const bool large = bytes > CACHE_BYTES;
  span->conversion.uncached = span->conversion.to_device ? staged || large : staged && large;
  span->queue = queue_for_transfers(span->queue);
  // Waiting here keeps the transfer queue free for others if this call is interrupted.
  if (span->mode == USE_READ) {
    wait_and_check(span->queue->resource.context, span->block->history.writer);
  } else {
    wait_for_block(span->block);
  }
  return staged ? route_staged : route_mapped;
}

// Counts the elements that fit in `bytes`, both on the host and on the device.
static size_t span_length(const conversion_t *conversion, size_t bytes) {
  return bytes / larger(conversion_host_bytes(conversion), type_bytes(conversion->type));
}

// Checks that a span's values fit, and moves nothing.
static void route_check_only(const span_t *span) {
  span_convert(span, 0, span->count, NULL);
}

// Passes all of an R vector to a route, span by span.
static void send(span_t span, const host_t *host, route_t *route, bool interruptible) {
  const size_t width = span.conversion.type.width;
  const size_t stride = conversion_host_bytes(&span.conversion);
  const size_t count = host->n_values / width;
  const bool direct = host_memory(host) != NULL;
  const size_t step =
      smaller(count, span_length(&span.conversion, direct ? SPAN_BYTES : FETCH_BYTES));
  void *fetched = direct ? NULL : scope_allocate(step, stride);
  span.conversion.run = direct ? host->run : 0;
  span.conversion.gap = host->gap;
  while (span.position < count) {
    const size_t mark = scope_mark();
    span.count = smaller(count - span.position, step);
    if (direct) {
      span.source = (const char *)host_memory(host) + span.position * stride;
    } else {
      host_fetch(host, span.position * width, span.count * width, fetched);
      span.source = fetched;
    }
    route(&span);
    scope_unwind(mark);
    span.position += span.count;
    span.offset += span.count;
    span.mode = USE_UPDATE;
    if (interruptible && span.position < count) {
      R_CheckUserInterrupt();
    }
  }
}

void trace_transfer(const char *kind, type_t type, size_t count, double start) {
  if (is_tracing) {
    trace_record(kind, type_name(type), count * type_bytes(type), start);
  }
}

// Writes an R vector into a buffer. If that `has_data`, all values are checked before any is
// written.
static void write_values(buffer_t *buffer, size_t offset, const host_t *host, queue_t *queue,
                         bool has_data) {
  const size_t count = host_elements(host, buffer->type);
  if (count == 0) {
    return;
  }
  const double start = trace_start();
  span_t span = {.conversion = conversion_new(buffer->type, host->storage, true, host->label),
                 .queue = queue,
                 .block = buffer->block,
                 .mode = buffer_write_mode(buffer, count),
                 .offset = buffer->origin + offset};
  route_t *route = choose_route(&span, count);
  const bool large = route != route_bounced;
  if (large && has_data &&
      !scalars_always_fit(storage_scalar(host->storage), buffer->type.scalar)) {
    send(span, host, route_check_only, true);
  }
  // Once it has begun to change a user's buffer, a write goes on to its end.
  send(span, host, route, !has_data);
  if (large) {
    wait_and_check(buffer->resource.context, buffer->block->history.writer);
  }
  trace_transfer("upload", buffer->type, count, start);
}

void transfer_upload(buffer_t *buffer, const host_t *host, queue_t *queue) {
  write_values(buffer, 0, host, queue, false);
}

void transfer_write(buffer_t *buffer, size_t offset, const host_t *host, queue_t *queue) {
  write_values(buffer, offset, host, queue, true);
}

// Reads into the host's memory. `offset` and `count` are in elements of the span's type, of which
// the buffer's own are each a whole number.
static void read_into(buffer_t *buffer, size_t offset, size_t count, span_t span, void *memory) {
  idle_callback_run(span.queue);
  const type_t type = span.conversion.type;
  const size_t origin = buffer->origin * (type_bytes(buffer->type) / type_bytes(type));
  const size_t stride = conversion_host_bytes(&span.conversion);
  const size_t step = span_length(&span.conversion, SPAN_BYTES);
  os_prefer_huge_pages(memory, count * stride);
  route_t *route = choose_route(&span, count);
  for (size_t done = 0; done < count; done += step) {
    if (done > 0) {
      R_CheckUserInterrupt();
    }
    const size_t mark = scope_mark();
    span.position = offset + done;
    span.offset = origin + span.position;
    span.count = smaller(count - done, step);
    span.target = (char *)memory + done * stride;
    route(&span);
    scope_unwind(mark);
  }
  commands_check(buffer->resource.context);
}

// Starts the span of a read, which has no range yet.
static span_t reading(const buffer_t *buffer, type_t type, storage_t storage, const char *label,
                      queue_t *queue) {
  return (span_t){.conversion = conversion_new(type, storage, false, label),
                  .queue = queue,
                  .block = buffer->block,
                  .mode = USE_READ};
}

SEXP transfer_read(buffer_t *buffer, size_t offset, size_t count, storage_t storage,
                   const char *label, queue_t *queue) {
  const double start = trace_start();
  const type_t type = transfer_type(buffer, storage);
  const size_t scale = type_bytes(buffer->type) / type_bytes(type);
  const span_t span = reading(buffer, type, storage, label, queue);
  void *memory = NULL;
  SEXP result = PROTECT(host_new(storage, type, count * scale, &memory));
  read_into(buffer, offset * scale, count * scale, span, memory);
  trace_transfer("download", buffer->type, count, start);
  UNPROTECT(1);
  return result;
}

void transfer_read_scalars(buffer_t *buffer, size_t offset, size_t count, storage_t storage,
                           void *memory) {
  const type_t type = {buffer->type.scalar, 1};
  read_into(buffer, offset, count,
            reading(buffer, type, storage, "`x`", buffer->resource.context->queue), memory);
}

void transfer_read_together(const read_t *reads, size_t count) {
  context_t *context = reads->buffer->resource.context;
  idle_callback_run(context->queue);
  bounce_t *bounce = bounce_for_reading(context->queue, BOUNCE_BYTES);
  command_t **copies = scope_allocate(count, sizeof(command_t *));
  for (size_t pass = 0; pass < 2; pass++) {
    uint64_t *place = bounce->memory;
    for (size_t i = 0; i < count; i++) {
      const buffer_t *buffer = reads[i].buffer;
      span_t span = reading(buffer, buffer->type, reads[i].storage, "`x`", context->queue);
      span.offset = buffer->origin;
      span.target = reads[i].memory;
      if (pass == 0) {
        copies[i] = object_hold(span_copy(&span, 0, buffer->length, place, bounce));
      } else {
        const double start = trace_start();
        wait_and_check(context, copies[i]);
        span_convert(&span, 0, buffer->length, place);
        trace_transfer("download", buffer->type, buffer->length, start);
      }
      place += divide_up(buffer->length * type_bytes(buffer->type), sizeof *place);
    }
  }
  commands_check(context);
}

buffer_t *buffer_of_values(const host_t *host, type_t type, cl_mem_flags access, queue_t *queue) {
  const uint64_t length = host_elements(host, type);
  allocator_expect(queue->resource.context, length * type_bytes(type));
  buffer_t *buffer = buffer_new(queue->resource.context, type, length, access,
                                upload_queue(queue, length * type_bytes(type)));
  buffer->storage = storage_for_reading(type, host->storage);
  if (length == 0) {
    buffer_zero(buffer, queue);
  }
  transfer_upload(buffer, host, queue);
  return buffer;
}
