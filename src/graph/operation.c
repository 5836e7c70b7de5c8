#include "operation.h"

#include "../runtime/system/error.h"
#include "../runtime/system/fields.h"

#include <stdlib.h>
#include <string.h>

// The operations that have names, which `named_list` protects.
typedef struct {
  SEXP name;
  size_t arity;
  SEXP operation;
} named_t;
static named_t *named;
static size_t n_named;

// Reads a character vector of the names of types, in which NA stands for none.
static void read_types(SEXP names, element_t *types) {
  for (R_xlen_t i = 0; i < XLENGTH(names); i++) {
    types[i] = element_named(CHAR(STRING_ELT(names, i)));
  }
}

SEXP operation_new(SEXP definition) {
  const size_t arity = (size_t)field_number(definition, "arity");
  if (arity > MAX_OPERANDS) {
    return R_NilValue;
  }
  SEXP operation = PROTECT(Rf_allocVector(VECSXP, OPERATION_MEMBERS));
  SET_VECTOR_ELT(operation, OPERATION_KEY, field(definition, "key"));
  SET_VECTOR_ELT(operation, OPERATION_DEFINITION, definition);
  SEXP raw = SET_VECTOR_ELT(operation, OPERATION_DATA, Rf_allocVector(RAWSXP, sizeof(operation_t)));
  operation_t *data = memset(RAW(raw), 0, sizeof *data);
  data->arity = arity;
  data->weight = (uint32_t)field_number(definition, "weight");
  data->positional = field_flag(definition, "positional");
  data->paired = field_flag(definition, "paired");
  data->is_flat = field_flag(definition, "is_flat");
  for (size_t i = 0; i < arity; i++) {
    data->is_table[i] = LOGICAL_ELT(field(definition, "is_table"), (R_xlen_t)i);
  }
  read_types(field(definition, "fixed"), data->fixed);
  read_types(field(definition, "domains"), data->domain);
  read_types(field(definition, "results"), data->result);
  UNPROTECT(1);
  return operation;
}

void operations_load(SEXP definitions) {
  const R_xlen_t count = XLENGTH(definitions);
  SEXP named_list = Rf_allocVector(VECSXP, count);
  R_PreserveObject(named_list);
  n_named = 0;
  free(named);
  named = NULL;
  named = allocate((size_t)count, sizeof *named);
  for (R_xlen_t i = 0; i < count; i++) {
    SEXP definition = VECTOR_ELT(definitions, i);
    SEXP operation = SET_VECTOR_ELT(named_list, i, operation_new(definition));
    named[n_named++] = (named_t){STRING_ELT(field(definition, "name"), 0),
                                 operation_data(operation)->arity, operation};
  }
}

SEXP operation_find(SEXP name, size_t arity) {
  for (size_t i = 0; i < n_named; i++) {
    if (named[i].name == name && named[i].arity == arity) {
      return named[i].operation;
    }
  }
  fail("unsupported", "`%s` with %u argument%s has no device form. Use `cl_collect()` first.",
       CHAR(name), (unsigned)arity, arity == 1 ? "" : "s");
}
