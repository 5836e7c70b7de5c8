// Values to and from a device's layout in a raw vector, for R code that packs structs.
#include "../system/argument.h"
#include "../system/entries.h"
#include "../system/error.h"
#include "../system/scope.h"
#include "convert.h"
#include "host.h"

// Reads the name of an element type, or raises an error.
static type_t known_type(SEXP name) {
  type_t type;
  if (!type_parse(as_string(name, "`type`"), &type)) {
    fail("argument", "%s is no element type.", describe(name));
  }
  return type;
}

// Gives an R vector's values as the bytes of elements of a type. `label` starts any error.
SEXP ffi_encode(SEXP x, SEXP type_, SEXP label) {
  const type_t type = known_type(type_);
  const host_t host = host_view(x, as_string(label, "`label`"));
  const size_t count = host_elements(&host, type);
  const conversion_t conversion = conversion_new(type, host.storage, true, host.label);
  void *values = scope_allocate(count, conversion_host_bytes(&conversion));
  host_fetch(&host, 0, host.n_values, values);
  void *memory = NULL;
  SEXP bytes =
      PROTECT(host_new(STORAGE_RAW, (type_t){SCALAR_UCHAR, 1}, count * type_bytes(type), &memory));
  convert(&conversion, values, memory, count, 0);
  UNPROTECT(1);
  return bytes;
}

// Gives the values of some elements' bytes as an R vector. `as` is as for cl_read().
SEXP ffi_decode(SEXP bytes, SEXP type_, SEXP label, SEXP as) {
  const type_t type = known_type(type_);
  const size_t count = (size_t)XLENGTH(bytes) / type_bytes(type);
  const conversion_t conversion = conversion_new(
      type, host_storage(as, "`long`", type, storage_for_reading(type, STORAGE_DOUBLE)), false,
      as_string(label, "`label`"));
  void *memory = NULL;
  SEXP values = PROTECT(host_new(conversion.storage, type, count, &memory));
  convert(&conversion, RAW(bytes), memory, count, 0);
  UNPROTECT(1);
  return values;
}
