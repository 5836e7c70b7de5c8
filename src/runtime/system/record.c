#include "record.h"

#include <string.h>

SEXP record_get(SEXP list, const char *name) {
  SEXP names = Rf_getAttrib(list, R_NamesSymbol);
  const R_xlen_t count = Rf_xlength(names);
  for (R_xlen_t i = 0; i < count; i++) {
    if (strcmp(CHAR(STRING_ELT(names, i)), name) == 0) {
      return VECTOR_ELT(list, i);
    }
  }
  return R_NilValue;
}
