// The S4 object around a node.
//
// Its slot `pointer` is an external pointer that holds the node in a keepsake. Its slot `shape` is
// the list of attributes that the R value has. Saved arrays have both, so neither may change.
#ifndef ROPENCL_ARRAY_H
#define ROPENCL_ARRAY_H

#include "node.h"

void array_init(SEXP empty_array);

bool is_array(SEXP x);

// `shape` is R_NilValue for none.
SEXP array_new(SEXP node, SEXP shape);

// Uploads an array that was read from disk.
SEXP array_node(SEXP x);

// R_NilValue if it has none.
SEXP array_shape(SEXP x);

_Noreturn void fail_contexts(void);
_Noreturn void fail_changed_slots(void);

#endif
