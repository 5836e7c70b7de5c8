#include "threads.h"

#include "argument.h"
#include "count.h"
#include "os.h"

#include <stdlib.h>

// Memory bandwidth, not cores, bounds a copy past the default.
enum { DEFAULT_THREADS = 16, MAX_THREADS = 64, CHECK_THREADS = 2 };

size_t workers_allowed(void) {
  static SEXP name;
  static size_t cores;
  static size_t by_default;
  if (!name) {
    name = Rf_install("ropencl.threads");
    cores = smaller((size_t)os_core_count(), MAX_THREADS);
    by_default = getenv("_R_CHECK_PACKAGE_NAME_") ? CHECK_THREADS : DEFAULT_THREADS;
  }
  SEXP option = Rf_GetOption1(name);
  const uint64_t cap =
      option == R_NilValue ? by_default : as_count(option, "Option `ropencl.threads`", 1);
  return smaller(cap, cores);
}
