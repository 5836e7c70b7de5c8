#include "process.h"

#include "build.h"
#include "error.h"
#include "os.h"

#include <inttypes.h>

// Longer than PoCL takes to compile a launch, short enough not to hold up quitting.
static const double EXIT_LIMIT_SECONDS = 5;

static int64_t owner;
static bool forked;
static bool (*has_no_work)(void);

void process_set_idle_test(bool (*is_idle)(void)) {
  has_no_work = is_idle;
}

// Marks this process as a forked child.
static void note_fork(void) {
  forked = true;
}

// Waits a few seconds at most for queued work and builds. Exit handlers tear down a driver's
// compiler, which crashes if its threads still use it.
static void drain_at_exit(SEXP sentinel) {
  (void)sentinel;
  const double deadline = os_clock() + EXIT_LIMIT_SECONDS;
  while (!forked && (!has_no_work() || builds_running()) && os_clock() < deadline) {
    os_sleep(1e-3);
  }
}

void process_claim(void) {
  if (owner != 0) {
    return;
  }
  SEXP sentinel = PROTECT(R_MakeExternalPtr(NULL, R_NilValue, R_NilValue));
  R_PreserveObject(sentinel);
  R_RegisterCFinalizerEx(sentinel, drain_at_exit, TRUE);
  UNPROTECT(1);
  os_pin_library();
  os_on_fork(note_fork);
  owner = os_process_id();
}

bool process_is_fork(void) {
  return forked;
}

void process_check(void) {
  if (forked) {
    fail("state",
         "OpenCL cannot be used in this forked process, because its parent (process %" PRId64
         ") has already used it. Use socket workers, such as parallel::makeCluster(), in place "
         "of mclapply() and other forks.",
         owner);
  }
}
