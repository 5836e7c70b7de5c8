// The class `cl_array`.
#ifndef ROPENCL_CLASS_H
#define ROPENCL_CLASS_H

#include <Rinternals.h>
#include <stdbool.h>

// Takes the class from `prototype`: an S4 vector that has no other attribute.
void class_init(SEXP prototype);

// Tells whether any R value is an array, in any of the forms of array.h.
bool is_array(SEXP x);

// Gives a vector the class, in place of all attributes that it had.
void class_set_only(SEXP x);

// Gives a vector the class beside its other attributes, unless it has just that one.
SEXP class_add(SEXP x);

#endif
