// A node as an R vector of doubles, integers or logicals (ALTREP).
//
// Its values come to the host when R first reads them, and stay there as long as the vector does.
// Saved files name the three classes, so their names never change.
#ifndef ROPENCL_VECTOR_H
#define ROPENCL_VECTOR_H

#include "../graph/node.h"

#include <R_ext/Rdynload.h>

// Registers the ALTREP classes.
void vector_init(DllInfo *dll);

// Learns the classes of R's own wrappers, from a list of vectors that R has put in those to change
// their attributes.
void vector_learn_wrappers(SEXP samples);

// These three make a vector without attributes: for a node, as a copy, and from a saved state.
SEXP vector_new(SEXP node);
SEXP vector_copy(SEXP vector);
SEXP vector_restore(SEXP saved_state);

// Gives the vector of this kind that any R value is or wraps, or R_NilValue.
SEXP vector_within(SEXP x);

// Gives the node of its values, uploading those if they were read from disk or have been changed.
SEXP vector_node(SEXP vector);

// Gives a node with its type, length and context, whose values may be out of date.
SEXP vector_any_node(SEXP vector);

// Notes a read of its values, if a tape is recording.
void vector_note_read(SEXP vector);

// Gives the type of its values, without using a device.
element_t vector_type(SEXP vector);

// Gives the ordinary vector that has its values on the host, or R_NilValue. Nothing may change it.
SEXP vector_host(SEXP vector);

// Gives a vector that has nothing on the host its node's values, in an ordinary vector.
void vector_take_host(SEXP vector, SEXP values);

// Uploads an ordinary vector and gives its node. R_NilValue stands for the current context.
SEXP upload_values(SEXP values, element_t type, SEXP context);

// Has a function of the package make an array of values, with a type and a context. Gives its node.
SEXP node_made_by(const char *function, SEXP values, element_t type, SEXP context);

// Gives the values of an ordinary vector in a new one, without attributes.
SEXP copy_values(SEXP values);

#endif
