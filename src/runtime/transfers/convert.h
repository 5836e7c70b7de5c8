// Moves elements between R's layout and a device's, on several threads when they are many.
#ifndef ROPENCL_CONVERT_H
#define ROPENCL_CONVERT_H

#include "../system/type.h"
#include "../system/workers.h"

// Describes a conversion between an element type and R's storage.
typedef struct {
  type_t type;
  storage_t storage;
  bool to_device;
  // Names the R value or the buffer in errors.
  const char *label;
  threading_t threading;
  // Whether what is written would be of no use in a cache.
  bool uncached;
  // For an upload of scalars: if `run` is not 0, R's memory has `gap` others after each run of that
  // many. The source is then given as if there were no gaps, and convert() skips them by `first`.
  size_t run, gap;
} conversion_t;

// Describes a conversion on one thread, with no gaps.
static inline conversion_t conversion_new(type_t type, storage_t storage, bool to_device,
                                          const char *label) {
  return (conversion_t){.type = type,
                        .storage = storage,
                        .to_device = to_device,
                        .label = label,
                        .threading.threads = 1};
}

// Gives the bytes that one element takes in R's memory.
size_t conversion_host_bytes(const conversion_t *conversion);

// Converts `count` elements, or with a NULL `target` only checks them. A value that does not fit
// raises an error, in which the first of these elements has the 0-based position `first`.
void convert(const conversion_t *conversion, const void *source, void *target, size_t count,
             size_t first);

#endif
