#include "fields.h"

#include <string.h>

// Gives the place of a name in a list, or -1.
static R_xlen_t place_of(SEXP list, const char *name) {
  SEXP names = Rf_getAttrib(list, R_NamesSymbol);
  const R_xlen_t count = Rf_xlength(names);
  for (R_xlen_t i = 0; i < count; i++) {
    if (strcmp(CHAR(STRING_ELT(names, i)), name) == 0) {
      return i;
    }
  }
  return -1;
}

SEXP field(SEXP list, const char *name) {
  const R_xlen_t place = TYPEOF(list) == VECSXP ? place_of(list, name) : -1;
  return place < 0 ? R_NilValue : VECTOR_ELT(list, place);
}

SEXP set_field(SEXP list, const char *name, SEXP value) {
  return SET_VECTOR_ELT(list, place_of(list, name), value);
}
