#include "type.h"

#include "entries.h"
#include "error.h"

#include <string.h>

const char *const storage_names[] = {
    [STORAGE_DOUBLE] = "double", [STORAGE_INTEGER] = "integer", [STORAGE_LOGICAL] = "logical",
    [STORAGE_RAW] = "raw",       [STORAGE_COMPLEX] = "complex", [STORAGE_INTEGER64] = "integer64",
    [STORAGE_BYTES] = NULL,
};

static const struct {
  const char *name;
  size_t bytes;
} scalars[SCALAR_COUNT] = {
    [SCALAR_CHAR] = {"char", 1},       [SCALAR_UCHAR] = {"uchar", 1},
    [SCALAR_SHORT] = {"short", 2},     [SCALAR_USHORT] = {"ushort", 2},
    [SCALAR_INT] = {"int", 4},         [SCALAR_UINT] = {"uint", 4},
    [SCALAR_LONG] = {"long", 8},       [SCALAR_ULONG] = {"ulong", 8},
    [SCALAR_HALF] = {"half", 2},       [SCALAR_FLOAT] = {"float", 4},
    [SCALAR_DOUBLE] = {"double", 8},   [SCALAR_INTEGER64] = {"integer64", 8},
    [SCALAR_LOGICAL] = {"logical", 4}, [SCALAR_FULL_INT] = {"int", 4},
};

static const struct {
  const char *suffix;
  size_t width;
} widths[] = {{"", 1}, {"2", 2}, {"3", 3}, {"4", 4}, {"8", 8}, {"16", 16}};

static const struct {
  scalar_t scalar;
  type_t type;
} storages[] = {
    [STORAGE_DOUBLE] = {SCALAR_DOUBLE, {SCALAR_DOUBLE, 1}},
    [STORAGE_INTEGER] = {SCALAR_INT, {SCALAR_INT, 1}},
    [STORAGE_LOGICAL] = {SCALAR_LOGICAL, {SCALAR_INT, 1}},
    [STORAGE_RAW] = {SCALAR_UCHAR, {SCALAR_UCHAR, 1}},
    [STORAGE_COMPLEX] = {SCALAR_DOUBLE, {SCALAR_DOUBLE, 2}},
    [STORAGE_INTEGER64] = {SCALAR_INTEGER64, {SCALAR_LONG, 1}},
    [STORAGE_BYTES] = {SCALAR_UCHAR, {SCALAR_UCHAR, 1}},
};

size_t scalar_bytes(scalar_t scalar) {
  return scalars[scalar].bytes;
}

bool scalar_is_floating(scalar_t scalar) {
  return scalar == SCALAR_HALF || scalar == SCALAR_FLOAT || scalar == SCALAR_DOUBLE;
}

// Tells whether `name` is `stem` followed by a width, and if so sets `type`.
static bool parse_as(const char *name, const char *stem, scalar_t scalar, type_t *type) {
  const size_t length = strlen(stem);
  if (strncmp(name, stem, length) != 0) {
    return false;
  }
  for (size_t i = 0; i < sizeof widths / sizeof widths[0]; i++) {
    if (strcmp(name + length, widths[i].suffix) == 0) {
      *type = (type_t){scalar, widths[i].width};
      return true;
    }
  }
  return false;
}

bool type_parse(const char *name, type_t *type) {
  for (size_t scalar = 0; scalar <= SCALAR_DOUBLE; scalar++) {
    if (parse_as(name, scalars[scalar].name, (scalar_t)scalar, type)) {
      return true;
    }
  }
  return parse_as(name, "integer", SCALAR_INT, type);
}

const char *type_name(type_t type) {
  const char *stem = scalars[type.scalar].name;
  return type.width == 1 ? stem : format_text("%s%u", stem, (unsigned)type.width);
}

size_t type_bytes(type_t type) {
  return scalar_bytes(type.scalar) * (type.width == 3 ? 4 : type.width);
}

scalar_t storage_scalar(storage_t storage) {
  return storages[storage].scalar;
}

type_t storage_default_type(storage_t storage) {
  return storages[storage].type;
}

type_t type_in_full(type_t type, storage_t storage) {
  const bool is_wide = storage == STORAGE_DOUBLE || storage == STORAGE_INTEGER64;
  return type.scalar == SCALAR_INT && is_wide ? (type_t){SCALAR_FULL_INT, type.width} : type;
}

storage_t storage_for_reading(type_t type, storage_t source) {
  const size_t bytes = scalar_bytes(type.scalar);
  const bool floating = scalar_is_floating(type.scalar);
  if ((source == STORAGE_RAW && bytes == 1) || source == STORAGE_COMPLEX ||
      (source == STORAGE_INTEGER64 && bytes == 8 && !floating)) {
    return source;
  }
  return type.scalar <= SCALAR_INT ? STORAGE_INTEGER : STORAGE_DOUBLE;
}

// Lists every element type: its `name`, its `width` in values, and its `bytes` on a device.
SEXP ffi_element_types(void) {
  const size_t n_scalars = SCALAR_DOUBLE + 1;
  const size_t count = n_scalars * (sizeof widths / sizeof widths[0]);
  const char *columns[] = {"name", "width", "bytes", ""};
  SEXP table = PROTECT(Rf_mkNamed(VECSXP, columns));
  SEXP name = SET_VECTOR_ELT(table, 0, Rf_allocVector(STRSXP, (R_xlen_t)count));
  SEXP width = SET_VECTOR_ELT(table, 1, Rf_allocVector(REALSXP, (R_xlen_t)count));
  SEXP bytes = SET_VECTOR_ELT(table, 2, Rf_allocVector(REALSXP, (R_xlen_t)count));
  for (size_t i = 0; i < count; i++) {
    const type_t type = {(scalar_t)(i % n_scalars), widths[i / n_scalars].width};
    SET_STRING_ELT(name, (R_xlen_t)i, Rf_mkChar(type_name(type)));
    REAL(width)[i] = (double)type.width;
    REAL(bytes)[i] = (double)type_bytes(type);
  }
  UNPROTECT(1);
  return table;
}
