// Stands in for an OpenCL loader that needs the library `beside`. With BESIDE it is that library.
// With LACKING it has no clFlush().
#ifdef BESIDE
int beside(void) {
  return 42;
}
#else
#define ROUTINE(name) \
  int name(void) { \
    return beside(); \
  }
int beside(void);
#ifdef LACKING
#define clFlush absent
#endif
#define EXPANDED(name) ROUTINE(name)
#include "routines.h"
#endif
