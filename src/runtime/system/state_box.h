// Lets an external pointer survive serialization.
//
// A state box is an empty ALTREP raw vector for the pointer's protected slot. It hides its content
// from R's serializer, which stores in its place the state that an R function makes of it. Saved
// files name the class, so its name never changes.
#ifndef ROPENCL_STATE_BOX_H
#define ROPENCL_STATE_BOX_H

#include <Rinternals.h>

#include <R_ext/Rdynload.h>

void state_box_init(DllInfo *dll);

// `saver` is the symbol of a function of this package.
SEXP state_box_new(SEXP content, SEXP saver);

// Both take any R value, and give R_NilValue unless it is a state box that has what they ask for.
// One that was read back has a state, and no content.
SEXP state_box_content(SEXP x);
SEXP state_box_state(SEXP x);

#endif
