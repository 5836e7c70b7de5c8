#include "driver.h"

#include "os.h"

#include <stdio.h>
#include <stdlib.h>

#if defined(_WIN32)
#define DEFAULT_LOADER "OpenCL.dll"
#elif defined(__APPLE__)
#define DEFAULT_LOADER "/System/Library/Frameworks/OpenCL.framework/OpenCL"
#elif defined(__linux__)
#define DEFAULT_LOADER "libOpenCL.so.1"
#else
#define DEFAULT_LOADER "libOpenCL.so"
#endif

driver_t driver;

static bool opened;
// For messages only, so a longer text may be cut.
static char path[1024];
static char problem[1024];

#define KEEP_TEXT(slot, ...) (void)snprintf(slot, sizeof(slot), __VA_ARGS__)

// Fills `driver` from a library. Gives the first required routine that it lacks, or NULL.
static const char *look_up_routines(void *library) {
  const char *absent = NULL;
#define LOOK_UP(routine) \
  driver.routine = (__typeof__(driver.routine))os_library_function(library, #routine);
#define REQUIRE(routine) LOOK_UP(routine) absent = absent || driver.routine ? absent : #routine;
  DRIVER_ROUTINES(REQUIRE)
  LOOK_UP(clCreateProgramWithIL)
#undef REQUIRE
#undef LOOK_UP
  return absent;
}

bool driver_open(void) {
  if (opened) {
    return true;
  }
  const char *chosen = getenv("ROPENCL_LOADER");
  chosen = chosen && *chosen ? chosen : NULL;
  // Tools such as `oclgrind` preload their own OpenCL, beside which the system's loader crashes.
  void *preloaded = chosen ? NULL : os_library_open(NULL);
  if (preloaded && !look_up_routines(preloaded)) {
    KEEP_TEXT(path, "a library that was already loaded");
    opened = true;
    return true;
  }
  const char *wanted = chosen ? chosen : DEFAULT_LOADER;
  KEEP_TEXT(path, "%s", wanted);
  void *library = os_library_open(wanted);
  if (!library) {
    KEEP_TEXT(problem, "%s", os_library_error());
    return false;
  }
  const char *absent = look_up_routines(library);
  if (absent) {
    KEEP_TEXT(problem, "it lacks %s, so it is no OpenCL 1.2 loader", absent);
    return false;
  }
  opened = true;
  return true;
}

const char *driver_path(void) {
  return path;
}

const char *driver_problem(void) {
  return opened ? NULL : problem;
}
