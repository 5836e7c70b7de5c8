// Named lists, which is how C and R pass each other several values.
#ifndef ROPENCL_FIELDS_H
#define ROPENCL_FIELDS_H

#include <Rinternals.h>
#include <stdbool.h>

// Gives the member of a list that has this name, or R_NilValue if none has.
SEXP field(SEXP list, const char *name);

// Gives a member that is one number.
static inline double field_number(SEXP list, const char *name) {
  return Rf_asReal(field(list, name));
}

// Tells whether a member is there, and is TRUE.
static inline bool field_flag(SEXP list, const char *name) {
  return Rf_asLogical(field(list, name)) == TRUE;
}

// Gives a member that is one string. The list protects it.
static inline const char *field_text(SEXP list, const char *name) {
  return CHAR(STRING_ELT(field(list, name), 0));
}

// Makes a list with these names, whose members are NULL.
#define FIELDS(...) Rf_mkNamed(VECSXP, (const char *[]){__VA_ARGS__, ""})

// Sets the member that has this name, and gives the value, which the list now protects.
SEXP set_field(SEXP list, const char *name, SEXP value);

#endif
