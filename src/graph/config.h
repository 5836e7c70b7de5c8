// Launch configurations: how work is laid out on a device.
#ifndef ROPENCL_CONFIG_H
#define ROPENCL_CONFIG_H

#include "../runtime/objects/context.h"

// On a CPU a work-item is a thread that loops over neighbouring elements. Elsewhere neighbouring
// work-items take neighbouring elements.
typedef struct {
  bool cpu;
  // The elements that a work-item evaluates at once.
  size_t lanes;
  // Whether a work-item's lanes are neighbours on a GPU too, because they share work.
  bool adjacent;
  size_t group_items;
  uint64_t compute_units;
  // Whether the driver builds several programs at once. Those that run on the host do not.
  bool builds_ahead;
} launch_config_t;

// Gives the usual configuration for a context's device.
launch_config_t launch_config_of(const context_t *context);

// Describes that to R code, with the device's limits and rates, as a named list.
SEXP launch_config_describe(const context_t *context);

// Gives what a context's handle keeps under a name. `make` makes it at the first use.
SEXP context_cached(SEXP context, const char *name, SEXP (*make)(const context_t *));

#endif
