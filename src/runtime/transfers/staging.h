// The route through pinned slots, for devices with memory of their own.
#ifndef ROPENCL_STAGING_H
#define ROPENCL_STAGING_H

#include "route.h"

// Converts into pinned slots while earlier slots cross the bus, for discrete devices.
route_t route_staged;

// Tells whether an unfinished transfer, interrupted by R code, holds this device's slots.
bool staging_busy(const device_state_t *device_state);

#endif
