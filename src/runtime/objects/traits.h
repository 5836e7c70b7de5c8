// What the runtime needs to know of a device on its hot paths.
#ifndef ROPENCL_TRAITS_H
#define ROPENCL_TRAITS_H

#include "../system/driver.h"

#include <stdbool.h>
#include <stdint.h>

// Operations in a second: of a core or of Intel's unit of 8 lanes, and of a unit of 64 or more. A
// wide one with slow doubles does those no faster than a narrow one.
#define NARROW_UNIT_RATE 2e9
#define WIDE_UNIT_RATE 3e10

// A device's properties and limits, which are asked for once.
typedef struct {
  bool cpu;
  bool shares_host_memory;
  bool fp64;
  // Whether doubles run at a quarter of the rate of floats, or better.
  bool fast_fp64;
  bool nvidia;
  // Whether it may drive a display, so that the system resets it if a launch takes too long.
  bool has_watchdog;
  // A simulator checks accesses against a buffer's size, which must then be exact.
  bool simulator;
  uint64_t compute_units;
  // A low guess at the operations on floats that one compute unit does in a second.
  double unit_rate;
  uint64_t global_bytes;
  uint64_t max_buffer_bytes;
  uint64_t local_bytes;
  uint64_t constant_bytes;
  // In bytes: where a sub-buffer may begin.
  uint64_t base_alignment;
  uint64_t max_work_items;
  size_t max_group_items;
  size_t max_group_extent[3];
} traits_t;

// Asks the driver for a device's traits. It must tell the type, extensions, memory and work-group
// sizes. Any other query that fails gets an answer that is safe on every device.
traits_t traits_of(cl_device_id device, cl_platform_id platform);

// Gives `unit_rate` for work in floats or in doubles.
static inline double traits_unit_rate(const traits_t *traits, bool in_doubles) {
  return in_doubles && !traits->fast_fp64 ? NARROW_UNIT_RATE : traits->unit_rate;
}

#endif
