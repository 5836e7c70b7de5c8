// OpenCL's element types, and the ways in which R stores values.
#ifndef ROPENCL_TYPE_H
#define ROPENCL_TYPE_H

#include <stdbool.h>
#include <stddef.h>

// The type of one value. Those up to SCALAR_DOUBLE are OpenCL's.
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

// An element type, such as `float4`.
typedef struct {
  scalar_t scalar;
  // R values per element.
  size_t width;
} type_t;

// The size of the largest element, a `double16`.
enum { MAX_ELEMENT_BYTES = 128 };

// The kind of R vector that values come from or go to.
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

// R's name for each storage. STORAGE_BYTES has NULL, which ends the list for as_choice().
extern const char *const storage_names[];

// Gives the size of one value.
size_t scalar_bytes(scalar_t scalar);

// Tells whether the type is `half`, `float` or `double`.
bool scalar_is_floating(scalar_t scalar);

// Reads a name such as "float4" into `type`. Gives false, and leaves `type` as it is, for a name
// that is no element type.
bool type_parse(const char *name, type_t *type);

// Gives a name such as "float4", which lasts until the entry point returns.
const char *type_name(type_t type);

// Gives the size of an element on a device, where three values take the room of four.
size_t type_bytes(type_t type);

// Tells whether two types have the same scalar and width.
static inline bool type_equal(type_t a, type_t b) {
  return a.scalar == b.scalar && a.width == b.width;
}

// Gives the type of one value in R's memory.
scalar_t storage_scalar(storage_t storage);

// Gives the element type for R's values where the user states none.
type_t storage_default_type(storage_t storage);

// Gives the type as it converts to or from `storage`. An `int` is SCALAR_FULL_INT where R can hold
// -2^31.
type_t type_in_full(type_t type, storage_t storage);

// Chooses how elements of `type` come back to R, when they came from `source`.
storage_t storage_for_reading(type_t type, storage_t source);

#endif
