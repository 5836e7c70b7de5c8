// The element types of arrays. `element_table` in R is the table, and C copies it at load.
#ifndef ROPENCL_ELEMENT_H
#define ROPENCL_ELEMENT_H

#include "../runtime/objects/context.h"
#include "../runtime/system/type.h"

// A row of the table, from 0. Later rows are wider.
typedef uint8_t element_t;

enum { MAX_ELEMENT_TYPES = 8, NO_ELEMENT = MAX_ELEMENT_TYPES };

typedef struct {
  // A character vector of one string, which lasts.
  SEXP name;
  // How R holds the values, and how a device does.
  SEXPTYPE r_type;
  storage_t storage;
  type_t device;
  // Whether it has floating-point numbers, also as the parts of complex ones.
  bool is_real;
  // The type of its means, and the one that stands in for it where there is no fp64.
  element_t real;
  element_t single;
  // That of its real part, which differs from it only if it is complex.
  element_t part;
} element_type_t;

extern element_type_t element_types[MAX_ELEMENT_TYPES];

// Copies the table, which is a list of named lists.
void elements_load(SEXP table);

// Finds the type of that name, or gives NO_ELEMENT.
element_t element_named(const char *name);

// Finds the widest type that R holds in such a vector, or gives NO_ELEMENT.
element_t element_of_vector(SEXP x);

// Finds the widest type that a device holds in such scalars, or gives NO_ELEMENT.
element_t element_of_scalar(scalar_t scalar);

// Gives the bytes of one value of an R vector of a type that arrays have.
static inline size_t vector_element_bytes(SEXP x) {
  return TYPEOF(x) == CPLXSXP   ? sizeof(Rcomplex)
         : TYPEOF(x) == REALSXP ? sizeof(double)
                                : sizeof(int32_t);
}

// Tells whether a type is complex.
static inline bool element_is_complex(element_t type) {
  return element_types[type].part != type;
}

// Refuses a complex type, for work that has no form for one. Base R then gets the user's call.
void check_not_complex(element_t type);

// Tells whether a type is in double precision.
static inline bool element_needs_fp64(element_t type) {
  return element_types[type].single != type;
}

// Gives the type itself, or its stand-in if the context has no fp64.
static inline element_t element_available(element_t type, const context_t *context) {
  return context->fp64 ? type : element_types[type].single;
}

#endif
