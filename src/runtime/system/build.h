// Runs the driver's compiler on another thread, so that Ctrl-C ends the wait for it.
#ifndef ROPENCL_BUILD_H
#define ROPENCL_BUILD_H

#include "driver.h"

// Builds the program, or only compiles it unless `links`, and gives the driver's status.
cl_int build_program(cl_program program, const char *options, bool links);

// A build that goes on while R does other things.
typedef struct build_job build_job_t;

// Starts a program's build. The caller must pass the job to build_release().
build_job_t *build_start(cl_program program, const char *options);

// Waits for such a build, and gives the driver's status.
cl_int build_wait(build_job_t *job);

// Lets go of such a build, which need not have ended.
void build_release(build_job_t *job);

// Links programs, and gives the driver's status. Sets `linked`, which the caller then owns, and
// which may be NULL after a failure.
cl_int link_programs(cl_context context, const cl_program *inputs, size_t count,
                     const char *options, cl_program *linked);

// Tells whether a build that R stopped waiting for is still at work.
bool builds_running(void);

#endif
