// R vectors as the source or target of a transfer.
#ifndef ROPENCL_HOST_H
#define ROPENCL_HOST_H

#include "../system/type.h"

#include <Rinternals.h>

// A view of an R vector's values, or of some of its rows.
typedef struct {
  // The caller keeps it protected.
  SEXP vector;
  storage_t storage;
  // A complex number counts as two.
  size_t n_values;
  const char *label;
  // The values start at `first`. If `run` is not 0, `gap` others follow each run of that many.
  size_t first, run, gap;
} host_t;

// Describes an R vector, without copying it. Raises an error unless it holds plain numbers.
host_t host_view(SEXP x, const char *label);

// Describes `count` rows, after the first `before`, of a matrix that has `rows`. `count` is not 0.
host_t host_rows(const host_t *host, size_t before, size_t count, size_t rows);

// Counts the elements of `type` that the vector makes. Raises an error if values are left over.
size_t host_elements(const host_t *host, type_t type);

// Gives the address of the first value, or NULL for an ALTREP vector that has no memory.
const void *host_memory(const host_t *host);

// Copies values out without expanding an ALTREP vector. This may run R code.
void host_fetch(const host_t *host, size_t first, size_t count, void *target);

// Converts a vector that must make exactly one element. Raw of the element's size is its bytes.
void host_to_element(const host_t *host, type_t type, void *element);

// Gives the storage that `as` names, which is STORAGE_BYTES for "raw", or `otherwise` for NULL.
storage_t host_storage(SEXP as, const char *label, type_t type, storage_t otherwise);

// Makes an unprotected vector for `count` elements, and sets `memory` to where they go.
SEXP host_new(storage_t storage, type_t type, size_t count, void **memory);

#endif
