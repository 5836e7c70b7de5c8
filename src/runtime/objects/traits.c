#include "traits.h"

#include "../system/count.h"
#include "query.h"

#include <string.h>

enum { NVIDIA_VENDOR_ID = 0x10DE };

// The queries of cl_nv_device_attribute_query.
enum { NVIDIA_MAJOR = 0x4000, NVIDIA_MINOR = 0x4001, NVIDIA_HAS_TIME_LIMIT = 0x4005 };

// The least that OpenCL allows, and an alignment that suits every known device.
enum { MIN_CONSTANT_BYTES = 64 * 1024, SAFE_ALIGNMENT_BITS = 32768 };

// The GPUs whose compute units have 64 lanes or more.
static const char *const wide_vendors[] = {"NVIDIA", "Advanced Micro", "AMD", "Apple", NULL};

// AMD's and Intel's cards for computing.
static const char *const fast_names[] = {"gfx906", "gfx908",   "gfx90a",  "gfx94",
                                         "gfx95",  "Instinct", "GPU Max", NULL};

// Tells whether the text contains any of `parts`, which ends with NULL.
static bool has_any(const char *text, const char *const *parts) {
  while (*parts && !strstr(text, *parts)) {
    parts++;
  }
  return *parts != NULL;
}

// Tells NVIDIA's cards for computing, from the P100 to the B200, by their compute capability.
static bool is_for_computing(const query_t *query) {
  const uint64_t major = query_number_or(query, NVIDIA_MAJOR, 0);
  return major >= 6 && major <= 10 && query_number_or(query, NVIDIA_MINOR, 1) == 0;
}

// Asks for the device's sizes and limits, and sets them in `traits`.
static void query_limits(traits_t *traits, const query_t *query) {
  traits->compute_units = larger(query_number_or(query, CL_DEVICE_MAX_COMPUTE_UNITS, 1), 1);
  traits->global_bytes = query_number(query, CL_DEVICE_GLOBAL_MEM_SIZE);
  traits->max_buffer_bytes = query_number(query, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  traits->local_bytes = query_number(query, CL_DEVICE_LOCAL_MEM_SIZE);
  traits->constant_bytes =
      query_number_or(query, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, MIN_CONSTANT_BYTES);
  traits->base_alignment =
      query_number_or(query, CL_DEVICE_MEM_BASE_ADDR_ALIGN, SAFE_ALIGNMENT_BITS) / 8;
  traits->max_work_items =
      query_number_or(query, CL_DEVICE_ADDRESS_BITS, 32) < 64 ? UINT32_MAX : SIZE_MAX;
  traits->max_group_items = query_number(query, CL_DEVICE_MAX_WORK_GROUP_SIZE);
  const answer_t extents = query_bytes(query, CL_DEVICE_MAX_WORK_ITEM_SIZES);
  memcpy(traits->max_group_extent, extents.data,
         smaller(extents.size, sizeof traits->max_group_extent));
}

traits_t traits_of(cl_device_id device, cl_platform_id platform) {
  const query_t query = {.routine = QUERY_DEVICE, .id = device};
  const query_t of_platform = {.routine = QUERY_PLATFORM, .id = platform};
  const char *name = query_text_or_empty(&query, CL_DEVICE_NAME);
  traits_t traits = {
      .cpu = (query_number(&query, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0,
      .fp64 = strstr(query_text(&query, CL_DEVICE_EXTENSIONS), "cl_khr_fp64") != NULL,
      .nvidia = query_number_or(&query, CL_DEVICE_VENDOR_ID, 0) == NVIDIA_VENDOR_ID &&
                strstr(query_text_or_empty(&of_platform, CL_PLATFORM_NAME), "NVIDIA") != NULL,
      .simulator = strstr(name, "Oclgrind") != NULL,
      .max_group_extent = {1, 1, 1},
  };
  traits.shares_host_memory =
      traits.cpu || query_number_or(&query, CL_DEVICE_HOST_UNIFIED_MEMORY, false);
  traits.fast_fp64 = traits.fp64 && (traits.cpu || has_any(name, fast_names) ||
                                     (traits.nvidia && is_for_computing(&query)));
  traits.has_watchdog =
      !traits.cpu && (!traits.nvidia || query_number_or(&query, NVIDIA_HAS_TIME_LIMIT, true));
  const bool is_wide =
      !traits.cpu && has_any(query_text_or_empty(&query, CL_DEVICE_VENDOR), wide_vendors);
  traits.unit_rate = is_wide ? WIDE_UNIT_RATE : NARROW_UNIT_RATE;
  query_limits(&traits, &query);
  return traits;
}
