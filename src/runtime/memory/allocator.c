#include "allocator.h"

#include "../commands/failure.h"
#include "../commands/pending.h"
#include "../commands/wait.h"
#include "../objects/handle.h"
#include "../system/count.h"
#include "../system/entries.h"
#include "../system/error.h"
#include "../system/os.h"
#include "../system/status.h"
#include "pinned.h"
#include "pool.h"

#include <math.h>
#include <stdlib.h>

struct allocator {
  pool_t pool;
  uint64_t in_use;
  uint64_t peak;
  // What the devices and the operating system allow, before `ropencl.memory_limit`.
  uint64_t capacity;
  uint64_t max_block_bytes;
  // R's collector runs before `in_use` grows past this, and the pool is trimmed to fit under it.
  uint64_t trigger;
  // Since the last collection: the large blocks that were handed out and not given back, and the
  // bytes of the smaller ones that were made.
  uint64_t n_large;
  uint64_t small_bytes;
  // How long a young collection is taken to last. That starts low and rises towards what they take,
  // so that a short job holds little garbage.
  double collection_seconds;
  bool exact_sizes;
};

// How much garbage may gather between collections in memory that R needs too.
static const uint64_t HOST_SLACK = (uint64_t)1 << 30;

// A discrete device takes about this long to make a large block, and its share of that for one
// down to the small size.
static const uint64_t LARGE_BYTES = (uint64_t)1 << 20;
static const uint64_t SMALL_BYTES = (uint64_t)1 << 16;
static const double CREATION_SECONDS = 150e-6;

// Gives the bytes that are left under a bound, or 0 if it has been passed.
static uint64_t room_under(uint64_t bound, uint64_t used) {
  return bound > used ? bound - used : 0;
}

// Gives the capacity, or the option `ropencl.memory_limit` if that is lower.
static uint64_t current_limit(const allocator_t *allocator) {
  static SEXP name;
  name = name ? name : Rf_install("ropencl.memory_limit");
  SEXP option = Rf_GetOption1(name);
  if (option == R_NilValue) {
    return allocator->capacity;
  }
  const bool number = (TYPEOF(option) == REALSXP || TYPEOF(option) == INTSXP) &&
                      XLENGTH(option) == 1 && !Rf_isObject(option);
  const double bytes = number ? Rf_asReal(option) : -1;
  if (!(bytes >= 0)) {
    fail("argument", "Option `ropencl.memory_limit` must be one number of bytes, but got %s.",
         describe(option));
  }
  return bytes < (double)allocator->capacity ? (uint64_t)bytes : allocator->capacity;
}

uint64_t allocator_limit(const context_t *context) {
  return current_limit(context->allocator);
}

void (*deferred_work)(context_t *context, uint64_t bytes);
void (*drop_kept)(context_t *context);

bool allocator_has_room(const context_t *context, uint64_t bytes) {
  const allocator_t *allocator = context->allocator;
  return bytes <= allocator->max_block_bytes &&
         bytes <= room_under(current_limit(allocator), allocator->in_use);
}

// Sets the use at which R's collector next runs. Doubling keeps the number of collections
// logarithmic while live data grows.
static void set_trigger(context_t *context, uint64_t live) {
  allocator_t *allocator = context->allocator;
  const uint64_t slack = context->shares_host_memory ? smaller(allocator->capacity / 4, HOST_SLACK)
                                                     : allocator->capacity / 8;
  allocator->trigger = live + larger(live, slack);
}

// Runs R's collector, and then polls, since ended commands also keep memory in use.
static void collect(bool full) {
  call_package("collect_garbage", Rf_ScalarLogical(full));
  contexts_poll();
}

// Collects all generations, with what a higher layer only keeps in case it is needed again.
static void collect_all(context_t *context) {
  if (drop_kept) {
    drop_kept(context);
  }
  collect(true);
}

// Collects R's young generation, and notes how long that takes.
static void collect_young(allocator_t *allocator) {
  const double start = os_clock();
  const uint64_t before = allocator->in_use;
  collect(false);
  // R makes some of these full ones, which say nothing about the next. One that frees little came
  // too soon, and has moved live blocks to where only a rarer collection finds them.
  const double growth = allocator->in_use > before - before / 4 ? 4 : 1.25;
  allocator->collection_seconds = fmin(os_clock() - start, growth * allocator->collection_seconds);
  allocator->n_large = allocator->small_bytes = 0;
}

// Tells whether to collect before making a block. A loop's garbage may be far from the
// trigger, and still cost more to replace than to collect.
static bool collection_pays(const context_t *context, uint64_t bytes) {
  const allocator_t *allocator = context->allocator;
  const uint64_t count =
      bytes >= LARGE_BYTES ? allocator->n_large : allocator->small_bytes / LARGE_BYTES;
  return bytes >= SMALL_BYTES && !context->shares_host_memory &&
         (double)count * CREATION_SECONDS > 2 * allocator->collection_seconds;
}

// Tells whether freeing memory would return at once. It blocks, out of Ctrl-C's reach, while a
// discrete device is at work.
static bool can_free_now(const context_t *context) {
  return context->shares_host_memory || list_empty(&context->pending);
}

// Frees the context's idle blocks, unless that would block.
static void empty_pool(context_t *context) {
  if (can_free_now(context)) {
    pool_trim(&context->allocator->pool, 0);
  }
}

// Collects, waits for the context, and empties every pool.
static void reclaim(context_t *context) {
  collect_all(context);
  wait_for_runnable(context);
  contexts_each(empty_pool);
}

// Writes the message for a driver that ran out of memory.
static const char *describe_shortage(const context_t *context, uint64_t wanted) {
  return format_text("The driver cannot provide %s, with %s in use and a limit of %s. Other "
                     "programs or contexts may hold the rest.",
                     format_bytes(wanted), format_bytes(context->allocator->in_use),
                     format_bytes(current_limit(context->allocator)));
}

void allocator_init(context_t *context) {
  allocator_t *allocator = context->allocator = allocate(1, sizeof *allocator);
  pool_init(&allocator->pool);
  context->reclaim_memory = reclaim;
  context->describe_shortage = describe_shortage;
  // A quarter is left for R and for the driver's compiler, which aborts if it runs short.
  allocator->capacity = context->shares_host_memory ? os_memory_allowance() / 4 * 3 : UINT64_MAX;
  allocator->max_block_bytes = SIZE_MAX / 2;
  for (size_t i = 0; i < context->n_devices; i++) {
    const traits_t *traits = &context->device_states[i].device->traits;
    allocator->capacity = smaller(allocator->capacity, traits->global_bytes);
    allocator->max_block_bytes = smaller(allocator->max_block_bytes, traits->max_buffer_bytes);
    allocator->exact_sizes |= traits->simulator;
  }
  allocator->collection_seconds = 2 * CREATION_SECONDS;
  set_trigger(context, 0);
}

void allocator_destroy(context_t *context) {
  if (context->allocator) {
    pool_trim(&context->allocator->pool, 0);
    free(context->allocator);
  }
}

// Raises the error for a block that is too large for the limit, or for one buffer.
static _Noreturn void fail_over_limit(const allocator_t *allocator, uint64_t bytes,
                                      uint64_t limit) {
  if (bytes <= limit && bytes > allocator->max_block_bytes) {
    fail("memory", "Cannot allocate %s: the device's limit for one buffer is %s. Split the data.",
         format_bytes(bytes), format_bytes(allocator->max_block_bytes));
  }
  fail("memory",
       "Cannot allocate %s of device memory: the limit is %s%s, and %s are in use. Release "
       "buffers, or work in smaller pieces.",
       format_bytes(bytes), format_bytes(limit),
       limit < allocator->capacity ? ", set by option `ropencl.memory_limit`" : "",
       format_bytes(allocator->in_use));
}

// Takes a block from the pool that is at most an eighth too large and within the limit, or gives
// NULL.
static block_t *reuse(context_t *context, uint64_t bytes, const memory_desc_t *desc,
                      const queue_t *queue, uint64_t limit) {
  allocator_t *allocator = context->allocator;
  const uint64_t max_bytes = smaller(allocator->exact_sizes ? bytes : bytes + bytes / 8,
                                     room_under(limit, allocator->in_use));
  if (max_bytes < bytes) {
    return NULL;
  }
  // A busy block may be waiting for a user event.
  const bool may_wait = context->n_user_events == 0;
  block_t *block =
      pool_take(&allocator->pool, bytes, max_bytes, desc, may_wait ? queue : NULL, may_wait);
  if (!block && allocator->pool.bytes >= bytes && !list_empty(&context->pending)) {
    commands_poll(context);
    block = pool_take(&allocator->pool, bytes, max_bytes, desc, may_wait ? queue : NULL, may_wait);
  }
  return block;
}

// Frees pooled blocks to make room for a new one. It waits for the device only if the pool would
// otherwise be far too large.
static void shrink_pool_for(context_t *context, uint64_t bytes, uint64_t limit) {
  allocator_t *allocator = context->allocator;
  const uint64_t needed = allocator->in_use + bytes;
  const uint64_t allowed = room_under(smaller(allocator->trigger, limit), needed);
  if (allocator->pool.bytes <= allowed) {
    return;
  }
  commands_poll(context);
  if (can_free_now(context)) {
    pool_trim(&allocator->pool, allowed);
  }
  const uint64_t tolerated = context->shares_host_memory ? 2 * allocator->trigger : limit;
  if (needed + allocator->pool.bytes > smaller(tolerated, limit)) {
    wait_for_runnable(context);
    pool_trim(&allocator->pool, allowed);
  }
}

// Asks the driver once for a buffer or an image, which the caller owns.
static cl_mem create_memory(const context_t *context, uint64_t bytes, const memory_desc_t *desc,
                            cl_int *status) {
  // Without this flag PoCL accepts any size, and aborts at first use if it cannot deliver.
  const cl_mem_flags flags =
      desc->access | (context->shares_host_memory ? CL_MEM_ALLOC_HOST_PTR : 0);
  if (!desc->image_type) {
    return driver.clCreateBuffer(context->id, flags, bytes, NULL, status);
  }
  const bool rows_are_layers = desc->image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
  const cl_image_desc description = {
      .image_type = desc->image_type,
      .image_width = desc->extent[0],
      .image_height = rows_are_layers ? 1 : desc->extent[1],
      .image_depth = desc->image_type == CL_MEM_OBJECT_IMAGE3D ? desc->extent[2] : 1,
      .image_array_size = desc->extent[rows_are_layers ? 1 : 2]};
  return driver.clCreateImage(context->id, flags, &desc->format, &description, NULL, status);
}

// Makes a new block. If the driver is short of memory, it frees all that it can and tries again.
static block_t *create(context_t *context, uint64_t bytes, const memory_desc_t *desc) {
  cl_int status = CL_SUCCESS;
  cl_mem id = create_memory(context, bytes, desc, &status);
  if (status_is_out_of_memory(status) || status == CL_OUT_OF_RESOURCES) {
    reclaim(context);
    id = create_memory(context, bytes, desc, &status);
  }
  block_t *block = status == CL_SUCCESS ? calloc(1, sizeof *block) : NULL;
  if (!block) {
    if (status == CL_SUCCESS) {
      driver.clReleaseMemObject(id);
      status = CL_OUT_OF_HOST_MEMORY;
    }
    context_fail(context, status, desc->image_type ? "clCreateImage" : "clCreateBuffer",
                 describe_shortage(context, bytes));
  }
  *block = (block_t){.id = id, .bytes = bytes, .desc = *desc, .fresh = true};
  return block;
}

block_t *allocator_acquire(context_t *context, uint64_t bytes, const memory_desc_t *desc,
                           const queue_t *queue) {
  allocator_t *allocator = context->allocator;
  const uint64_t limit = current_limit(allocator);
  if (bytes > limit || bytes > allocator->max_block_bytes) {
    fail_over_limit(allocator, bytes, limit);
  }
  block_t *block = reuse(context, bytes, desc, queue, limit);
  const uint64_t tight = smaller(allocator->trigger, limit);
  if (!block && allocator->in_use + bytes > tight) {
    collect_young(allocator);
    // Little gain from the young generation means that the garbage, if any, is older.
    if (allocator->in_use + bytes > tight - (tight < limit ? tight / 4 : 0)) {
      collect_all(context);
    }
    if (allocator->in_use + bytes > limit) {
      fail_over_limit(allocator, bytes, limit);
    }
    set_trigger(context, allocator->in_use + bytes);
    block = reuse(context, bytes, desc, queue, limit);
  } else if (!block && collection_pays(context, bytes)) {
    collect_young(allocator);
    block = reuse(context, bytes, desc, queue, limit);
  }
  allocator->n_large += bytes >= LARGE_BYTES;
  allocator->small_bytes += !block && bytes < LARGE_BYTES ? bytes : 0;
  if (!block) {
    shrink_pool_for(context, bytes, limit);
    block = create(context, bytes, desc);
  }
  block->holds_garbage = true;
  allocator->in_use += block->bytes;
  allocator->peak = larger(allocator->in_use, allocator->peak);
  return block;
}

void allocator_release(context_t *context, block_t *block) {
  context->allocator->in_use -= block->bytes;
  context->allocator->n_large -= block->bytes >= LARGE_BYTES && context->allocator->n_large > 0;
  pool_put(&context->allocator->pool, block);
}

// Gives the list that cl_memory() returns.
SEXP ffi_memory(SEXP context_) {
  const context_t *context = handle_get(context_, KIND_CONTEXT, "`context`");
  contexts_poll();
  const allocator_t *allocator = context->allocator;
  const char *names[] = {"in_use", "pooled", "peak", "limit", "handles", ""};
  const uint64_t bytes[] = {allocator->in_use, allocator->pool.bytes, allocator->peak,
                            current_limit(allocator)};
  SEXP report = PROTECT(Rf_mkNamed(VECSXP, names));
  for (R_xlen_t i = 0; i < 4; i++) {
    SET_VECTOR_ELT(report, i, Rf_ScalarReal((double)bytes[i]));
  }
  SET_VECTOR_ELT(report, 4, handle_counts());
  UNPROTECT(1);
  return report;
}

// Collects, and frees the context's pool and its spare pinned memory.
SEXP ffi_gc(SEXP context_) {
  context_t *context = handle_get(context_, KIND_CONTEXT, "`context`");
  allocator_expect(context, UINT64_MAX);
  collect_all(context);
  if (context->allocator->pool.bytes > 0) {
    wait_for_runnable(context);
    pool_trim(&context->allocator->pool, 0);
  }
  for (size_t i = 0; i < context->n_devices && list_empty(&context->pending); i++) {
    pinned_free_spares(&context->device_states[i]);
  }
  set_trigger(context, context->allocator->in_use);
  return R_NilValue;
}

// Queues the work that a higher layer has put off in a context.
SEXP ffi_run_deferred(SEXP context) {
  allocator_expect(handle_get(context, KIND_CONTEXT, "`x`"), UINT64_MAX);
  return R_NilValue;
}
