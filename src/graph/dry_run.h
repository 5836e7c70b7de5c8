// Dry runs, in which cl_explain() or the scheduler finds out what would be launched.
//
// The scheduler and the lowerings do all that they would, but buffers get no memory and launches
// are only reported. So what is shown cannot drift from what runs.
#ifndef ROPENCL_DRY_RUN_H
#define ROPENCL_DRY_RUN_H

#include "../runtime/programs/direct.h"

extern bool is_dry_run;

// Whether the dry run is there to start the builds of its kernels, and reports nothing.
extern bool is_looking_ahead;

// Starts a dry run, which ends with the scope.
void dry_run_start(bool looks_ahead);

// Makes a buffer for kernels to write, which holds garbage and belongs to the scope. In a dry run
// it has no memory.
buffer_t *work_buffer_new(context_t *context, type_t type, uint64_t length);

// Tells R code of a launch. `what` is a kernel's description, or the name of a library's routine.
void dry_run_report(SEXP what, const kernel_arg_t *args, size_t count);

// Gives the string by which reports know a buffer.
SEXP dry_run_buffer_id(const buffer_t *buffer);

// Raises an error in a dry run, where there are no values to read.
void check_not_dry_run(void);

#endif
