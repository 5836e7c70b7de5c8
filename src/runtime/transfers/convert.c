#include "convert.h"

#include "../system/count.h"
#include "../system/error.h"
#include "../system/os.h"
#include "../system/scalar.h"
#include "../system/uncached.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <string.h>

enum { MIN_TASK_BYTES = 256 * 1024, SCRATCH_VALUES = 1536 };

static const size_t ALL_FIT = SIZE_MAX;

typedef struct {
  scalar_t from;
  scalar_t to;
  size_t width;
  bool to_device;
  bool is_uncached_copy;
  const char *source;
  size_t source_stride;
  char *target;
  size_t target_stride;
  size_t count;
  size_t per_task;
  size_t position, run, gap;
  // The first value that does not fit.
  _Atomic size_t first_unfit;
} job_t;

size_t conversion_host_bytes(const conversion_t *conversion) {
  return scalar_bytes(storage_scalar(conversion->storage)) * conversion->type.width;
}

// Gives the address of an element of the source, past the gaps before it.
static const char *source_of(const job_t *job, size_t element) {
  const size_t skipped = job->run > 0 ? (job->position + element) / job->run * job->gap : 0;
  return job->source + (element + skipped) * job->source_stride;
}

// Converts elements that have padding, or only checks them if there is no target. Gives how many
// values fit.
static size_t convert_through_scratch(const job_t *job, size_t first, size_t count) {
  uint64_t scratch[SCRATCH_VALUES];
  const size_t packed = job->width * scalar_bytes(job->to_device ? job->to : job->from);
  const size_t step = SCRATCH_VALUES / job->width;
  for (size_t done = 0; done < count; done += step) {
    const size_t length = smaller(count - done, step);
    const char *source = source_of(job, first + done);
    char *target = job->target ? job->target + (first + done) * job->target_stride : NULL;
    size_t good = 0;
    if (job->to_device) {
      good = scalars_convert(job->from, source, job->to, scratch, length * job->width);
      for (size_t i = 0; target && i < length; i++, target += job->target_stride) {
        memcpy(target, (const char *)scratch + i * packed, packed);
        memset(target + packed, 0, job->target_stride - packed);
      }
    } else {
      for (size_t i = 0; i < length; i++) {
        memcpy((char *)scratch + i * packed, source + i * job->source_stride, packed);
      }
      good = scalars_convert(job->from, scratch, job->to, target, length * job->width);
    }
    if (good < length * job->width) {
      return done * job->width + good;
    }
  }
  return count * job->width;
}

// Converts elements that have no gap between them, and notes the first value that does not fit.
static void convert_run(job_t *job, size_t first, size_t count) {
  if (job->is_uncached_copy) {
    copy_uncached(job->target + first * job->target_stride, source_of(job, first),
                  count * job->target_stride);
    return;
  }
  const size_t good =
      job->width == 3 || !job->target
          ? convert_through_scratch(job, first, count)
          : scalars_convert(job->from, source_of(job, first), job->to,
                            job->target + first * job->target_stride, count * job->width);
  if (good < count * job->width) {
    const size_t first_unfit = first * job->width + good;
    size_t known = job->first_unfit;
    while (first_unfit < known &&
           !atomic_compare_exchange_weak(&job->first_unfit, &known, first_unfit)) {
    }
  }
}

// Converts one thread's share of the job, run by run.
static void convert_task(void *data, size_t index) {
  job_t *job = data;
  const size_t end = smaller(job->count, (index + 1) * job->per_task);
  for (size_t first = index * job->per_task; first < end;) {
    const size_t rest = job->run > 0 ? job->run - (job->position + first) % job->run : end;
    const size_t count = smaller(rest, end - first);
    convert_run(job, first, count);
    first += count;
  }
}

// Names a way that loses nothing, for a value that does not fit. It starts with a space, or is "".
static const char *lossless_way(const job_t *job, const char *value) {
  if (job->to == SCALAR_INT && job->to_device && strcmp(value, "-2147483648") == 0) {
    return " Give NA, which is stored as that number.";
  }
  if (job->to_device) {
    return job->from == SCALAR_INTEGER64 && job->to == SCALAR_ULONG
               ? " For 2^63 or more, give raw bytes: see `?cl_buffer`."
               : "";
  }
  if (job->from != SCALAR_LONG && job->from != SCALAR_ULONG) {
    return "";
  }
  int64_t integer = 0;
  memcpy(&integer,
         source_of(job, job->first_unfit / job->width) +
             job->first_unfit % job->width * sizeof integer,
         sizeof integer);
  const bool fits_integer64 = job->from == SCALAR_ULONG ? integer >= 0 : integer != INT64_MIN;
  return fits_integer64 ? " Read it with `as = \"integer64\"`."
                        : " Read its bytes with `as = \"raw\"`.";
}

// Raises the error for the first value that did not fit, with its position.
static _Noreturn void fail_unfit(const conversion_t *conversion, const job_t *job, size_t first) {
  const size_t element = job->first_unfit / job->width;
  const size_t lane = job->first_unfit % job->width;
  char value[40];
  scalar_format(job->from, source_of(job, element) + lane * scalar_bytes(job->from), value,
                sizeof value);
  if (conversion->to_device) {
    const uint64_t position = conversion->storage == STORAGE_COMPLEX
                                  ? first + element
                                  : (first + element) * job->width + lane;
    fail("argument", "%s has %s at position %" PRIu64 ", which does not fit `%s`. That holds %s.%s",
         conversion->label, value, position + 1, type_name(conversion->type), scalar_range(job->to),
         lossless_way(job, value));
  }
  fail("argument",
       "%s has %s at position %" PRIu64 ", which does not fit R's %s type. That holds %s.%s",
       conversion->label, value, (uint64_t)(first + element) + 1,
       storage_names[conversion->storage], scalar_range(job->to), lossless_way(job, value));
}

void convert(const conversion_t *conversion, const void *source, void *target, size_t count,
             size_t first) {
  const bool up = conversion->to_device;
  const scalar_t host = storage_scalar(conversion->storage);
  const size_t host_bytes = conversion_host_bytes(conversion);
  const size_t device_bytes = type_bytes(conversion->type);
  job_t job = {
      .from = up ? host : type_in_full(conversion->type, conversion->storage).scalar,
      .to = up ? conversion->type.scalar : host,
      .width = conversion->type.width,
      .to_device = up,
      .source = source,
      .source_stride = up ? host_bytes : device_bytes,
      .target = target,
      .target_stride = up ? device_bytes : host_bytes,
      .count = count,
      .position = first,
      .run = conversion->run,
      .gap = conversion->gap,
      .first_unfit = ALL_FIT,
  };
  job.is_uncached_copy =
      conversion->uncached && target && job.width != 3 && scalars_same_bits(job.from, job.to);
  // Threads that write to the same huge page would wait for each other's page fault.
  const size_t min_per_task = MIN_TASK_BYTES / larger(host_bytes, device_bytes);
  const size_t max_per_task = 4 * (size_t)HUGE_PAGE_BYTES / job.target_stride;
  const size_t share =
      conversion->threading.threads > 1 ? count / conversion->threading.threads + 1 : count;
  job.per_task = larger(min_per_task, smaller(share, max_per_task));
  workers_run(conversion->threading, convert_task, &job, divide_up(count, job.per_task));
  if (job.first_unfit != ALL_FIT) {
    fail_unfit(conversion, &job, first);
  }
}
