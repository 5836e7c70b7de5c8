#include "host.h"

#include "../system/argument.h"
#include "../system/count.h"
#include "../system/entries.h"
#include "../system/error.h"
#include "convert.h"

#include <inttypes.h>
#include <string.h>

static const SEXPTYPE vector_types[] = {
    [STORAGE_DOUBLE] = REALSXP, [STORAGE_INTEGER] = INTSXP,  [STORAGE_LOGICAL] = LGLSXP,
    [STORAGE_RAW] = RAWSXP,     [STORAGE_COMPLEX] = CPLXSXP, [STORAGE_INTEGER64] = REALSXP,
    [STORAGE_BYTES] = RAWSXP,
};

host_t host_view(SEXP x, const char *label) {
  size_t storage = STORAGE_DOUBLE;
  while (storage < STORAGE_INTEGER64 && vector_types[storage] != (SEXPTYPE)TYPEOF(x)) {
    storage++;
  }
  bool plain = storage < STORAGE_INTEGER64;
  if (plain && Rf_isObject(x)) {
    if (storage == STORAGE_DOUBLE && Rf_inherits(x, "integer64")) {
      storage = STORAGE_INTEGER64;
    } else {
      plain = Rf_asLogical(call_package("holds_numbers", x)) == TRUE;
    }
  }
  if (!plain) {
    fail("argument", "%s must be a numeric, logical, raw or complex vector, but got %s.", label,
         describe(x));
  }
  const size_t n_values = (size_t)XLENGTH(x) * (storage == STORAGE_COMPLEX ? 2 : 1);
  return (host_t){.vector = x, .storage = (storage_t)storage, .n_values = n_values, .label = label};
}

host_t host_rows(const host_t *host, size_t before, size_t count, size_t rows) {
  host_t block = *host;
  block.n_values = host->n_values / rows * count;
  block.first = before;
  block.run = count < rows ? count : 0;
  block.gap = rows - count;
  return block;
}

// Tells whether an element of the type can be a complex number.
static bool holds_complex(type_t type) {
  return scalar_is_floating(type.scalar) && type.width == 2;
}

size_t host_elements(const host_t *host, type_t type) {
  if (host->storage == STORAGE_COMPLEX && !holds_complex(type)) {
    fail("argument", "%s is complex, which fits `double2`, `float2` or `half2`, but not `%s`.",
         host->label, type_name(type));
  }
  if (host->n_values % type.width != 0) {
    fail("argument", "%s has length %" PRIu64 ", but each `%s` takes %u values.", host->label,
         (uint64_t)host->n_values, type_name(type), (unsigned)type.width);
  }
  return host->n_values / type.width;
}

const void *host_memory(const host_t *host) {
  const char *memory = DATAPTR_OR_NULL(host->vector);
  return memory ? memory + host->first * scalar_bytes(storage_scalar(host->storage)) : NULL;
}

// Copies up to `count` values out of a vector, and gives how many it got. A complex number counts
// as two.
static R_xlen_t fetch_region(SEXP x, R_xlen_t first, R_xlen_t count, void *target) {
  switch (TYPEOF(x)) {
  case REALSXP:
    return REAL_GET_REGION(x, first, count, target);
  case INTSXP:
    return INTEGER_GET_REGION(x, first, count, target);
  case LGLSXP:
    return LOGICAL_GET_REGION(x, first, count, target);
  case RAWSXP:
    return RAW_GET_REGION(x, first, count, target);
  default:
    return 2 * COMPLEX_GET_REGION(x, first / 2, count / 2, target);
  }
}

void host_fetch(const host_t *host, size_t first, size_t count, void *target) {
  const size_t bytes = scalar_bytes(storage_scalar(host->storage));
  for (size_t done = 0; done < count;) {
    size_t at = first + done;
    size_t wanted = count - done;
    if (host->run > 0) {
      wanted = smaller(wanted, host->run - at % host->run);
      at += at / host->run * host->gap;
    }
    const R_xlen_t got = fetch_region(host->vector, (R_xlen_t)(host->first + at), (R_xlen_t)wanted,
                                      (char *)target + done * bytes);
    if (got <= 0) {
      fail("argument", "%s is an ALTREP vector that gave fewer values than its length.",
           host->label);
    }
    done += (size_t)got;
  }
}

void host_to_element(const host_t *host, type_t type, void *element) {
  const bool is_raw = host->storage == STORAGE_RAW;
  if (is_raw && host->n_values == type_bytes(type)) {
    host_fetch(host, 0, host->n_values, element);
    return;
  }
  if (host->n_values != type.width && host->storage != STORAGE_COMPLEX) {
    fail("argument", "%s is one `%s`, which takes %u value%s%s, but got %s.", host->label,
         type_name(type), (unsigned)type.width, type.width == 1 ? "" : "s",
         is_raw && type_bytes(type) > type.width
             ? format_text(" or its %u bytes", (unsigned)type_bytes(type))
             : "",
         describe(host->vector));
  }
  if (host_elements(host, type) != 1) {
    fail("argument", "%s is one `%s`, which takes 1 complex number, but got %s.", host->label,
         type_name(type), describe(host->vector));
  }
  uint64_t values[MAX_ELEMENT_BYTES / sizeof(uint64_t)];
  host_fetch(host, 0, type.width, values);
  const conversion_t conversion =
      conversion_new(type_in_full(type, host->storage), host->storage, true, host->label);
  convert(&conversion, values, element, 1, 0);
}

storage_t host_storage(SEXP as, const char *label, type_t type, storage_t otherwise) {
  if (as == R_NilValue) {
    return otherwise;
  }
  const storage_t storage = (storage_t)as_choice(as, label, storage_names);
  if (storage == STORAGE_COMPLEX && !holds_complex(type)) {
    fail("argument", "%s is \"complex\", which needs `double2`, `float2` or `half2`, not `%s`.",
         label, type_name(type));
  }
  if (storage == STORAGE_INTEGER64) {
    call_package("load_bit64", R_NilValue);
  }
  return storage == STORAGE_RAW ? STORAGE_BYTES : storage;
}

typedef struct {
  SEXPTYPE type;
  R_xlen_t length;
  uint64_t bytes;
} shape_t;

// Allocates the vector that a shape_t describes.
static SEXP allocate_vector(void *data) {
  const shape_t *shape = data;
  return Rf_allocVector(shape->type, shape->length);
}

// Turns R's own error from allocate_vector() into a memory error.
static SEXP fail_allocation(SEXP condition, void *data) {
  (void)condition;
  fail("memory", "R cannot allocate a vector of %s for the result. Read it in pieces.",
       format_bytes(((const shape_t *)data)->bytes));
}

SEXP host_new(storage_t storage, type_t type, size_t count, void **memory) {
  const size_t n_values = count * type.width;
  shape_t shape = {vector_types[storage], (R_xlen_t)(storage == STORAGE_COMPLEX ? count : n_values),
                   (uint64_t)n_values * scalar_bytes(storage_scalar(storage))};
  SEXP x = PROTECT(R_withCallingErrorHandler(allocate_vector, &shape, fail_allocation, &shape));
  switch (shape.type) {
  case REALSXP:
    *memory = REAL(x);
    break;
  case RAWSXP:
    *memory = RAW(x);
    break;
  case CPLXSXP:
    *memory = COMPLEX(x);
    break;
  default:
    *memory = shape.type == LGLSXP ? LOGICAL(x) : INTEGER(x);
  }
  if (storage == STORAGE_INTEGER64) {
    Rf_setAttrib(x, R_ClassSymbol, Rf_mkString("integer64"));
  }
  UNPROTECT(1);
  return x;
}

// Writes `values` into `target` itself, from the 0-based `offset`, against R's copy-on-modify. Both
// are double or both integer, and the range fits. Gives FALSE for an ALTREP target, which it leaves
// as it is.
SEXP ffi_host_overwrite(SEXP target, SEXP offset, SEXP values) {
  if (ALTREP(target)) {
    return Rf_ScalarLogical(FALSE);
  }
  const size_t first = (size_t)Rf_asReal(offset);
  const size_t count = (size_t)XLENGTH(values);
  if (count > 0 && TYPEOF(target) == REALSXP) {
    memcpy(REAL(target) + first, REAL(values), count * sizeof(double));
  } else if (count > 0) {
    memcpy(INTEGER(target) + first, INTEGER(values), count * sizeof(int32_t));
  }
  return Rf_ScalarLogical(TRUE);
}
