#include "build.h"

#include "error.h"
#include "os.h"
#include "scope.h"
#include "wake.h"

#include <stdatomic.h>
#include <stdlib.h>

// Clang recurses as deeply as the source nests. Only the pages that it touches take memory.
enum { COMPILER_STACK_BYTES = 64 * 1024 * 1024 };

typedef enum { STEP_BUILD, STEP_COMPILE, STEP_LINK } step_t;

struct build_job {
  // Counts R's thread and the builder's. The last to release the job frees it.
  _Atomic int32_t owners;
  _Atomic bool done;
  step_t step;
  cl_int status;
  char *options;
  cl_context context;
  cl_program linked;
  // Retained until the step has ended.
  cl_uint n_inputs;
  cl_program inputs[];
};
typedef build_job_t job_t;

static _Atomic size_t running;

bool builds_running(void) {
  return running > 0;
}

// Releases the programs that a build links.
static void release_inputs(job_t *job) {
  while (job->n_inputs > 0) {
    driver.clReleaseProgram(job->inputs[--job->n_inputs]);
  }
}

// Drops one owner of the job, and frees it after the last. Either thread may call this.
static void release_job(void *data) {
  job_t *job = data;
  if (--job->owners == 0) {
    release_inputs(job);
    if (job->linked) {
      driver.clReleaseProgram(job->linked);
    }
    free(job->options);
    free(job);
  }
}

// Runs the job's step in the driver, on whichever thread calls this.
static void build(job_t *job) {
  if (job->step == STEP_BUILD) {
    job->status = driver.clBuildProgram(job->inputs[0], 0, NULL, job->options, NULL, NULL);
  } else if (job->step == STEP_COMPILE) {
    job->status =
        driver.clCompileProgram(job->inputs[0], 0, NULL, job->options, 0, NULL, NULL, NULL, NULL);
  } else {
    job->linked = driver.clLinkProgram(job->context, 0, NULL, job->options, job->n_inputs,
                                       job->inputs, NULL, NULL, &job->status);
  }
  release_inputs(job);
  job->done = true;
  running--;
}

// Runs a job as the body of its thread, and wakes R's thread at the end.
static void *run_build(void *job) {
  build(job);
  release_job(job);
  wait_wake();
  return NULL;
}

// Mutes stderr, and gives what os_unmute_stderr() needs. Clang prints its count of warnings and
// errors there, whatever the options say.
static int mute_compiler(void) {
  return getenv("POCL_DEBUG") ? -1 : os_mute_stderr();
}

// Makes a job that the scope owns, with its own copy of the options and references to the inputs.
static job_t *job_new(step_t step, const cl_program *inputs, size_t count, const char *options) {
  job_t *job = allocate(1, sizeof *job + count * sizeof(cl_program));
  job->owners = 1;
  job->step = step;
  scope_defer(release_job, job);
  job->options = copy_text(options);
  for (size_t i = 0; i < count; i++) {
    check_status(driver.clRetainProgram(inputs[i]), "clRetainProgram");
    job->inputs[job->n_inputs++] = inputs[i];
  }
  return job;
}

// Starts the job on a thread. After Ctrl-C the thread goes on, and frees the job.
static void start_job(job_t *job) {
  job->owners++;
  running++;
  if (!os_start_thread(run_build, job, COMPILER_STACK_BYTES)) {
    // There was no thread to be had, so this build cannot be interrupted.
    job->owners--;
    build(job);
  }
}

// Waits for a job, which it first starts unless that `is_started`, and gives its status.
static cl_int run_job(job_t *job, bool is_started) {
  int saved = mute_compiler();
  if (!is_started) {
    start_job(job);
  }
  for (uint64_t generation = wake_generation(); !job->done; generation = wake_generation()) {
    wait_pause(generation);
    if (!job->done) {
      os_unmute_stderr(saved);
      R_CheckUserInterrupt();
      saved = mute_compiler();
    }
  }
  os_unmute_stderr(saved);
  return job->status;
}

cl_int build_program(cl_program program, const char *options, bool links) {
  return run_job(job_new(links ? STEP_BUILD : STEP_COMPILE, &program, 1, options), false);
}

build_job_t *build_start(cl_program program, const char *options) {
  job_t *job = job_new(STEP_BUILD, &program, 1, options);
  job->owners++;
  start_job(job);
  return job;
}

cl_int build_wait(build_job_t *job) {
  return run_job(job, true);
}

void build_release(build_job_t *job) {
  release_job(job);
}

cl_int link_programs(cl_context context, const cl_program *inputs, size_t count,
                     const char *options, cl_program *linked) {
  job_t *job = job_new(STEP_LINK, inputs, count, options);
  job->context = context;
  const cl_int status = run_job(job, false);
  *linked = job->linked;
  job->linked = NULL;
  return status;
}
