// What C needs of the table of operations in R/codegen-operations.R.
#ifndef ROPENCL_OPERATION_H
#define ROPENCL_OPERATION_H

#include "node.h"

typedef struct {
  // A CHARSXP.
  SEXP name;
  size_t arity;
  // How much code it makes.
  uint32_t weight;
  // Whether it takes its element's position, and the length.
  bool positional;
  // Whether neighbouring elements share most of their work.
  bool paired;
  // A bit for each operand that is a table, which every element sees whole.
  uint32_t tables;
  // By the widest type among the operands.
  value_type_t domain[VALUE_TYPES];
  value_type_t result[VALUE_TYPES];
  // The type that an operand always has, or VALUE_TYPES for the domain.
  value_type_t fixed[MAX_OPERANDS];
} operation_t;

// Valid until R code runs, which may add rows and so move the table.
const operation_t *operation_at(size_t row);

static inline bool is_table(const operation_t *operation, size_t operand) {
  return operation->tables >> operand & 1;
}

// `name` is a CHARSXP.
size_t operation_find(SEXP name, size_t arity);

#endif
