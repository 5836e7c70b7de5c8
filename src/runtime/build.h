// Runs the driver's compiler on another thread, so that Ctrl-C ends the wait for it.
#ifndef ROPENCL_BUILD_H
#define ROPENCL_BUILD_H

#include "driver.h"

// Returns the status of clBuildProgram().
cl_int build_program(cl_program program, const char *options);

// Whether a build that R stopped waiting for is still at work.
bool builds_running(void);

#endif
