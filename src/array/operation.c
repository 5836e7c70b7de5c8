#include "operation.h"

#include "../runtime/system/error.h"
#include "array.h"
#include "entries.h"
#include "vector.h"

#include <stdlib.h>

static operation_t *operations;
static size_t n_operations;

const operation_t *operation_at(size_t row) {
  return &operations[row];
}

size_t operation_find(SEXP name, size_t arity) {
  for (size_t row = 0; row < n_operations; row++) {
    if (operations[row].name == name && operations[row].arity == arity) {
      return row;
    }
  }
  fail("unsupported", "`%s` with %u argument%s has no device form. Use `cl_collect()` first.",
       CHAR(name), (unsigned)arity, arity == 1 ? "" : "s");
}

static const int *read_types(const int *numbers, value_type_t *types, size_t count) {
  for (size_t i = 0; i < count; i++) {
    types[i] = (value_type_t)(numbers[i] - 1);
  }
  return numbers + count;
}

// Adds rows. `table` is a named list of integer vectors, from operation_numbers() in R.
SEXP ffi_array_add_operations(SEXP table) {
  const size_t count = (size_t)XLENGTH(table);
  R_PreserveObject(table);
  operation_t *all = allocate(n_operations + count, sizeof *all);
  for (size_t row = 0; row < n_operations; row++) {
    all[row] = operations[row];
  }
  free(operations);
  operations = all;
  for (R_xlen_t i = 0; i < (R_xlen_t)count; i++) {
    const int *numbers = INTEGER(VECTOR_ELT(table, i));
    operation_t *row = &operations[n_operations++];
    *row = (operation_t){.name = STRING_ELT(Rf_getAttrib(table, R_NamesSymbol), i),
                         .arity = (size_t)numbers[0],
                         .weight = (uint32_t)numbers[1],
                         .positional = numbers[2],
                         .paired = numbers[3],
                         .tables = (uint32_t)numbers[4]};
    numbers = read_types(numbers + 5, row->domain, VALUE_TYPES);
    numbers = read_types(numbers, row->result, VALUE_TYPES);
    read_types(numbers, row->fixed, row->arity);
  }
  return R_NilValue;
}

SEXP ffi_array_setup(SEXP prototype, SEXP wrappers, SEXP table) {
  array_init(prototype);
  vector_learn_wrappers(wrappers);
  n_operations = 0;
  return ffi_array_add_operations(table);
}
