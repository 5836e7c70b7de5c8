// A node as an R vector of doubles, integers or logicals (ALTREP).
//
// Its values come to the host when R first reads them, and stay there as long as the vector does.
// Saved files name the three classes, so their names never change.
#ifndef ROPENCL_VECTOR_H
#define ROPENCL_VECTOR_H

#include "node.h"

#include <R_ext/Rdynload.h>

void vector_init(DllInfo *dll);

// `samples` is a list of vectors that R has put in wrappers of its own, to change their attributes.
void vector_learn_wrappers(SEXP samples);

// These three give a vector without attributes.
SEXP vector_new(SEXP node);
SEXP vector_copy(SEXP vector);
SEXP vector_restore(SEXP saved_state);

// Gives the vector of this kind that any R value is or wraps, or R_NilValue.
SEXP vector_within(SEXP x);

// Gives the node of its values, uploading those if they were read from disk or have been changed.
SEXP vector_node(SEXP vector);

// Gives a node with its type, length and context, whose values may be out of date.
SEXP vector_any_node(SEXP vector);

value_type_t vector_type(SEXP vector);

// Gives the ordinary vector that has its values on the host, or R_NilValue. Nothing may change it.
SEXP vector_host(SEXP vector);

// Uploads an ordinary vector and gives its node. R_NilValue stands for the current context.
SEXP upload_values(SEXP values, value_type_t type, SEXP context);

// Gives the values of an ordinary vector in a new one, without attributes.
SEXP copy_values(SEXP values);

#endif
