// Arrays as R has them: anything of the class `cl_array`. There are three forms.
//
// * The usual one is a vector from vector.h, with R's own attributes.
// * R copies attributes to its results, so an ordinary vector may have the class. Its values are
//   uploaded at each use.
// * One that was saved in format 1 is an S4 object. Its slot `pointer` holds the values in a
//   state box, and its slot `shape` is the list of its dimensions and names.
#ifndef ROPENCL_ARRAY_H
#define ROPENCL_ARRAY_H

#include "../graph/node.h"
#include "class.h"

// Makes the array of a node. `shape` is R_NilValue, a named list of attributes, or a vector whose
// attributes to take.
SEXP array_new(SEXP node, SEXP shape);

// Gives an array's vector from vector.h, or R_NilValue if it has none.
SEXP array_vector(SEXP x);

// Gives the node of an array's values, uploading those if it has to. The scope or `x` protects it.
SEXP array_node(SEXP x);

// Gives the R value that an array stands for. With `lazily`, it downloads only when it is read.
SEXP array_values(SEXP x, bool lazily);

// Gives what array_new() needs to give another array the attributes of any array or R value.
SEXP array_shape(SEXP x);

// Calls a function, which must give NULL, for each attribute of any R value.
void each_attribute(SEXP x, SEXP (*visit)(SEXP name, SEXP value, void *data), void *data);

// Tells whether it has dimensions, names of any kind, and other attributes than those and the
// class.
enum { HAS_DIM = 1, HAS_NAMES = 2, HAS_OTHER_ATTRIBUTES = 4 };
uint32_t attribute_kinds(SEXP x);

// Raises the error for an array whose dimensions are not those of its values.
_Noreturn void fail_changed_slots(void);

#endif
