// Elementwise operations, as C needs them. new_operation() in R makes their definitions.
//
// An operation is an R list, which the nodes that apply it keep alive. Those of `operations` in R
// can also be found by name.
#ifndef ROPENCL_OPERATION_H
#define ROPENCL_OPERATION_H

#include "node.h"

enum { MAX_OPERANDS = 16 };

// The members of its list. Its key is a string that two operations share just if they make the
// same code.
enum { OPERATION_DATA, OPERATION_KEY, OPERATION_DEFINITION, OPERATION_MEMBERS };

typedef struct {
  size_t arity;
  // How much code it makes.
  uint32_t weight;
  // Whether it takes its element's position, and the length.
  bool positional;
  // Whether neighbouring elements share most of their work.
  bool paired;
  // Whether its derivative is 0 in all its operands.
  bool is_flat;
  // Whether each operand is a table, which every element sees whole.
  bool is_table[MAX_OPERANDS];
  // The type that each operand always has, or NO_ELEMENT for the domain.
  element_t fixed[MAX_OPERANDS];
  // The type to work in and that of the result, by the widest type among the operands.
  element_t domain[MAX_ELEMENT_TYPES];
  element_t result[MAX_ELEMENT_TYPES];
} operation_t;

// Gives an operation's fixed part.
static inline const operation_t *operation_data(SEXP operation) {
  return (const operation_t *)RAW(VECTOR_ELT(operation, OPERATION_DATA));
}

// Gives that of the operation which a node applies.
static inline const operation_t *node_operation(SEXP node) {
  return operation_data(VECTOR_ELT(node, NODE_DEFINITION));
}

// Makes the operation of a definition, or gives R_NilValue if it has too many operands.
SEXP operation_new(SEXP definition);

// Makes the operations that can be found by name, from a list of definitions.
void operations_load(SEXP definitions);

// Finds one of those by its name, which is a CHARSXP, or raises an error.
SEXP operation_find(SEXP name, size_t arity);

#endif
