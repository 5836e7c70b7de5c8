#include "argument.h"

#include "error.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

bool read_count(SEXP x, R_xlen_t i, uint64_t min_value, uint64_t *count) {
  if ((TYPEOF(x) != INTSXP && TYPEOF(x) != REALSXP) || i >= XLENGTH(x)) {
    return false;
  }
  double value = TYPEOF(x) == INTSXP ? INTEGER_ELT(x, i) : REAL_ELT(x, i);
  if (Rf_inherits(x, "integer64")) {
    int64_t integer = 0;
    memcpy(&integer, &value, sizeof integer);
    value = integer > (int64_t)MAX_COUNT ? INFINITY : (double)integer;
  } else if (Rf_isObject(x) && !Rf_asLogical(call_package("holds_numbers", x))) {
    return false;
  }
  if (!(value >= (double)min_value && value <= (double)MAX_COUNT) || value != floor(value)) {
    return false;
  }
  *count = (uint64_t)value;
  return true;
}

uint64_t as_count(SEXP x, const char *label, uint64_t min_value) {
  uint64_t count = 0;
  if (!read_count(x, 0, min_value, &count) || XLENGTH(x) != 1) {
    fail("argument", "%s must be one whole number from %" PRIu64 " to 2^53, but got %s.", label,
         min_value, describe(x));
  }
  return count;
}

bool as_flag(SEXP x, const char *label) {
  if (TYPEOF(x) != LGLSXP || XLENGTH(x) != 1 || LOGICAL_ELT(x, 0) == NA_LOGICAL) {
    fail("argument", "%s must be TRUE or FALSE, but got %s.", label, describe(x));
  }
  return LOGICAL_ELT(x, 0) != 0;
}

const char *as_string(SEXP x, const char *label) {
  if (TYPEOF(x) != STRSXP || XLENGTH(x) != 1 || STRING_ELT(x, 0) == NA_STRING) {
    fail("argument", "%s must be one string, but got %s.", label, describe(x));
  }
  SEXP text = STRING_ELT(x, 0);
  return Rf_getCharCE(text) == CE_BYTES ? CHAR(text) : Rf_translateCharUTF8(text);
}

size_t as_choice(SEXP x, const char *label, const char *const *choices) {
  const char *text = as_string(x, label);
  for (size_t i = 0; choices[i]; i++) {
    if (strcmp(text, choices[i]) == 0) {
      return i;
    }
  }
  const char *listed = "";
  for (size_t i = 0; choices[i]; i++) {
    listed = format_text("%s%s\"%s\"", listed, i ? ", " : "", choices[i]);
  }
  fail("argument", "%s must be one of %s, but got %s.", label, listed, describe(x));
}
