#include "build.h"

#include "error.h"
#include "os.h"
#include "scope.h"
#include "wait.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

// Clang recurses as deeply as the source nests. Only the pages that it touches take memory.
enum { COMPILER_STACK_BYTES = 64 * 1024 * 1024 };

typedef struct {
  // R's thread and the builder: the last to let go frees the job.
  _Atomic int32_t owners;
  _Atomic bool done;
  cl_int status;
  cl_program program;
  char options[];
} job_t;

static _Atomic size_t running;

bool builds_running(void) {
  return running > 0;
}

static void let_go(void *data) {
  job_t *job = data;
  if (--job->owners == 0) {
    free(job);
  }
}

static void build(job_t *job) {
  job->status = driver.clBuildProgram(job->program, 0, NULL, job->options, NULL, NULL);
  driver.clReleaseProgram(job->program);
  job->done = true;
  running--;
}

static void *run_build(void *job) {
  build(job);
  let_go(job);
  wait_wake();
  return NULL;
}

// Clang prints its count of warnings and errors to stderr, whatever the options say.
static int mute_compiler(void) {
  return getenv("POCL_DEBUG") ? -1 : os_mute_stderr();
}

cl_int build_program(cl_program program, const char *options) {
  const size_t size = strlen(options) + 1;
  job_t *job = allocate(1, sizeof *job + size);
  job->owners = 1;
  job->program = program;
  memcpy(job->options, options, size);
  scope_defer(let_go, job);
  check_status(driver.clRetainProgram(program), "clRetainProgram");
  job->owners++;
  running++;
  int saved = mute_compiler();
  if (!os_start_thread(run_build, job, COMPILER_STACK_BYTES)) {
    // There was no thread to be had, so this build cannot be interrupted.
    job->owners--;
    build(job);
  }
  for (uint64_t ticket = wait_ticket(); !job->done; ticket = wait_ticket()) {
    wait_pause(ticket);
    if (!job->done) {
      os_unmute_stderr(saved);
      R_CheckUserInterrupt();
      saved = mute_compiler();
    }
  }
  os_unmute_stderr(saved);
  return job->status;
}
