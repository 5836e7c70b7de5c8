// Runs the driver's compiler on another thread, so that Ctrl-C ends the wait for it.
#ifndef ROPENCL_BUILD_H
#define ROPENCL_BUILD_H

#include "driver.h"

// Builds the program, or only compiles it unless `links`, and gives the driver's status.
cl_int build_program(cl_program program, const char *options, bool links);

// Links programs, and gives the driver's status. Sets `linked`, which the caller then owns, and
// which may be NULL after a failure.
cl_int link_programs(cl_context context, const cl_program *inputs, size_t count,
                     const char *options, cl_program *linked);

// Tells whether a build that R stopped waiting for is still at work.
bool builds_running(void);

#endif
