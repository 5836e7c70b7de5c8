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
  // An `int` whose lowest value is the number -2^31, where R's own has NA.
  SCALAR_FULL_INT,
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
  STORAGE_INTEGER64,
  // Only for reading: a raw vector of the device's bytes, where STORAGE_RAW has a byte per value.
  STORAGE_BYTES
} storage_t;

// In the order of storage_t, up to STORAGE_INTEGER64, then NULL.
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

// The type as it converts to or from `storage`: an `int` is SCALAR_FULL_INT where R can hold -2^31.
type_t type_in_full(type_t type, storage_t storage);

// How elements of `type` come back to R, when they came from `source`.
storage_t storage_for_reading(type_t type, storage_t source);

#endif
