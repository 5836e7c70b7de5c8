#include "range.h"

#include "../system/argument.h"
#include "../system/error.h"

#include <inttypes.h>
#include <string.h>

// Reads 1 to 3 whole numbers into `sizes`, and gives how many there are.
static cl_uint read_sizes(SEXP x, const char *label, uint64_t min_value, uint64_t max_value,
                          size_t sizes[3]) {
  const R_xlen_t rank = Rf_isVectorAtomic(x) ? XLENGTH(x) : 0;
  bool valid = rank >= 1 && rank <= 3;
  for (R_xlen_t i = 0; valid && i < rank; i++) {
    uint64_t size = 0;
    valid = read_count(x, i, min_value, &size) && size <= max_value;
    sizes[i] = (size_t)size;
  }
  if (!valid) {
    fail("argument", "%s must be 1 to 3 whole numbers from %" PRIu64 " to %s, but got %s.", label,
         min_value, max_value < MAX_COUNT ? "2^32 - 1" : "2^53", describe(x));
  }
  return (cl_uint)rank;
}

// Writes sizes as in "16 x 16", in text that lasts until the entry point returns.
static const char *format_sizes(const size_t *sizes, cl_uint rank) {
  const char *text = format_text("%" PRIu64, (uint64_t)sizes[0]);
  for (cl_uint i = 1; i < rank; i++) {
    text = format_text("%s x %" PRIu64, text, (uint64_t)sizes[i]);
  }
  return text;
}

// Reads `.local` or `.offset`, which must have the rank of `.global`. Tells whether it was given.
static bool read_optional_sizes(SEXP x, const char *label, uint64_t min_value,
                                const traits_t *traits, cl_uint rank, size_t sizes[3]) {
  if (x != R_NilValue && read_sizes(x, label, min_value, traits->max_work_items, sizes) != rank) {
    fail("argument", "%s has length %u, but `.global` has length %u. They must agree.", label,
         (unsigned)XLENGTH(x), (unsigned)rank);
  }
  return x != R_NilValue;
}

// Takes the kernel's reqd_work_group_size as the local size, or checks the given one against it.
static void apply_required_group(range_t *range, const kernel_t *kernel) {
  const size_t *required = kernel->required_group;
  if (required[0] == 0) {
    return;
  }
  for (cl_uint i = 0; i < 3; i++) {
    if (i < range->rank && !range->has_local) {
      range->local[i] = required[i];
    }
    if ((i < range->rank ? range->local[i] : 1) != required[i]) {
      fail("argument", "Kernel `%s` requires work-groups of %s, which %s does not match.",
           kernel->name, format_sizes(required, 3), range->has_local ? "`.local`" : "`.global`");
    }
  }
  range->has_local = true;
}

// Raises an error unless the work-groups divide the global size, and are within the device's
// limits.
static void check_groups(const range_t *range, const traits_t *traits) {
  double n_groups = 1;
  for (cl_uint i = 0; i < range->rank; i++) {
    if (range->local[i] > traits->max_group_extent[i]) {
      fail("argument", "`.local` is %s, but this device's largest in each dimension is %s.",
           format_sizes(range->local, range->rank),
           format_sizes(traits->max_group_extent, range->rank));
    }
    if (range->global[i] % range->local[i] != 0) {
      fail("argument",
           "`.local` (%s) must divide `.global` (%s). Round `.global` up, and have the kernel "
           "test its position against the length.",
           format_sizes(range->local, range->rank), format_sizes(range->global, range->rank));
    }
    n_groups *= (double)range->global[i] / (double)range->local[i];
  }
  if (range_group_items(range) > traits->max_group_items) {
    fail("argument",
         "`.local` makes %" PRIu64 " work-items, but this device's limit is %" PRIu64 ".",
         range_group_items(range), (uint64_t)traits->max_group_items);
  }
  // Drivers number work-groups in 32 bits, and run too few or abort past that.
  if (n_groups > UINT32_MAX) {
    fail("argument", "`.global` (%s) makes more than 2^32 - 1 work-groups. Raise `.local`.",
         format_sizes(range->global, range->rank));
  }
}

void range_read(range_t *range, SEXP global, SEXP local, SEXP offset, const kernel_t *kernel,
                const traits_t *traits) {
  if (global != R_NilValue) {
    range->rank = read_sizes(global, "`.global`", 0, traits->max_work_items, range->global);
  } else if (range->rank == 0) {
    fail("argument", "Give `.global`: kernel `%s` has no writable pointer to take a length from.",
         kernel->name);
  }
  range->has_local = read_optional_sizes(local, "`.local`", 1, traits, range->rank, range->local);
  range->has_offset =
      read_optional_sizes(offset, "`.offset`", 0, traits, range->rank, range->offset);
  apply_required_group(range, kernel);
  if (range->has_local) {
    check_groups(range, traits);
  }
  double n_items = 1;
  for (cl_uint i = 0; i < range->rank; i++) {
    n_items *= (double)range->global[i];
  }
  if (n_items > (double)UINT32_MAX * (double)traits->max_group_items) {
    fail("argument", "`.global` (%s) makes more work-items than this device can run at once.",
         format_sizes(range->global, range->rank));
  }
}

bool range_is_empty(const range_t *range) {
  bool empty = false;
  for (cl_uint i = 0; i < range->rank; i++) {
    empty |= range->global[i] == 0;
  }
  return empty;
}

uint64_t range_group_items(const range_t *range) {
  uint64_t items = 1;
  for (cl_uint i = 0; range->has_local && i < range->rank; i++) {
    items *= range->local[i];
  }
  return items;
}
