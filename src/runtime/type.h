// OpenCL's element types, and the ways in which R stores values.
#ifndef ROPENCL_TYPE_H
#define ROPENCL_TYPE_H

#include <stdbool.h>
#include <stddef.h>

typedef enum {
  SCALAR_CHAR,
  SCALAR_UCHAR,
  SCALAR_SHORT,
  SCALAR_USHORT,
  SCALAR_INT,
  SCALAR_UINT,
  SCALAR_LONG,
  SCALAR_ULONG,
  SCALAR_HALF,
  SCALAR_FLOAT,
  SCALAR_DOUBLE,
  // These two exist only in R's memory: a `long` that has an NA, and an `int` of 0, 1 or NA.
  SCALAR_INTEGER64,
  SCALAR_LOGICAL,
  SCALAR_COUNT
} scalar_t;

typedef struct {
  scalar_t scalar;
  // R values per element.
  size_t width;
} type_t;

enum { MAX_ELEMENT_BYTES = 128 };

typedef enum {
  STORAGE_DOUBLE,
  STORAGE_INTEGER,
  STORAGE_LOGICAL,
  STORAGE_RAW,
  STORAGE_COMPLEX,
  STORAGE_INTEGER64
} storage_t;

// In the order of storage_t, then NULL.
extern const char *const storage_names[];

size_t scalar_bytes(scalar_t scalar);
bool scalar_is_floating(scalar_t scalar);

bool type_parse(const char *name, type_t *type);

// Lasts until the entry point returns.
const char *type_name(type_t type);

// An element of three values takes the room of four.
size_t type_bytes(type_t type);

static inline bool type_equal(type_t a, type_t b) {
  return a.scalar == b.scalar && a.width == b.width;
}

scalar_t storage_scalar(storage_t storage);
type_t storage_default_type(storage_t storage);

// How elements of `type` come back to R, when they came from `source`.
storage_t storage_for_reading(type_t type, storage_t source);

#endif
