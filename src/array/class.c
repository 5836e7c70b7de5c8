#include "class.h"

#include "../graph/element.h"
#include "../runtime/system/error.h"

static SEXP empty_array;
static SEXP array_class;

void class_init(SEXP prototype) {
  R_PreserveObject(prototype);
  empty_array = prototype;
  array_class = Rf_getAttrib(prototype, R_ClassSymbol);
}

bool is_array(SEXP x) {
  if (!Rf_isObject(x)) {
    return false;
  }
  if (Rf_getAttrib(x, R_ClassSymbol) == array_class || Rf_inherits(x, "cl_array")) {
    return true;
  }
  // Not every release of R has Rf_inherits() follow S4 inheritance.
  return Rf_isS4(x) &&
         (element_of_vector(x) != NO_ELEMENT ||
          Rf_getAttrib(x, Rf_install("pointer")) != R_NilValue) &&
         Rf_asLogical(call_package("extends_array", x));
}

void class_set_only(SEXP x) {
  SHALLOW_DUPLICATE_ATTRIB(x, empty_array);
}

SEXP class_add(SEXP x) {
  if (Rf_isS4(x) && Rf_getAttrib(x, R_ClassSymbol) == array_class) {
    return x;
  }
  Rf_setAttrib(x, R_ClassSymbol, array_class);
  return Rf_asS4(x, TRUE, 0);
}
