#include "watch.h"

#include "os.h"
#include "wake.h"

#include <stdatomic.h>
#include <stdlib.h>

// No watchdog is quicker than this, and the package's own launches are shorter.
static const double WATCH_AFTER_SECONDS = 0.5;

enum { STACK_BYTES = 1024 * 1024 };

struct watcher {
  // Counts R's thread and the watcher's. The last to release it frees it.
  _Atomic int32_t owners;
  _Atomic bool has_failed;
  // Retained until the wait has ended.
  cl_event event;
};

// Drops one owner of the watcher, and frees it after the last. Accepts NULL.
static void release_watcher(watcher_t *watcher) {
  if (watcher && --watcher->owners == 0) {
    free(watcher);
  }
}

// Waits in the driver as the body of a thread, and notes whether that wait failed.
static void *run_watcher(void *data) {
  watcher_t *watcher = data;
  watcher->has_failed = driver.clWaitForEvents(1, &watcher->event) != CL_SUCCESS;
  driver.clReleaseEvent(watcher->event);
  release_watcher(watcher);
  wait_wake();
  return NULL;
}

// Starts a watcher, or gives NULL if something is short. The next poll then tries again.
static watcher_t *start_watcher(cl_event event) {
  watcher_t *watcher = calloc(1, sizeof *watcher);
  if (watcher && driver.clRetainEvent(event) == CL_SUCCESS) {
    watcher->owners = 2;
    watcher->event = event;
    if (os_start_thread(run_watcher, watcher, STACK_BYTES)) {
      return watcher;
    }
    driver.clReleaseEvent(event);
  }
  free(watcher);
  return NULL;
}

bool watch_has_failed(watch_t *watch, uint64_t serial, cl_event event) {
  if (!watch->is_set || watch->serial != serial) {
    watch_clear(watch);
    *watch = (watch_t){true, serial, os_clock(), NULL};
    return false;
  }
  if (!watch->watcher && os_clock() - watch->since > WATCH_AFTER_SECONDS) {
    watch->watcher = start_watcher(event);
  }
  return watch->watcher && watch->watcher->has_failed;
}

void watch_clear(watch_t *watch) {
  release_watcher(watch->watcher);
  *watch = (watch_t){0};
}
