// Lets an external pointer survive serialization.
//
// A state box is an empty ALTREP raw vector for the pointer's protected slot. It hides its content
// from R's serializer, which stores in its place the state that an R function makes of it. Saved
// files name the class, so its name never changes.
#ifndef ROPENCL_STATE_BOX_H
#define ROPENCL_STATE_BOX_H

#include <Rinternals.h>

#include <R_ext/Rdynload.h>

// Registers the ALTREP class, when the DLL is loaded.
void state_box_init(DllInfo *dll);

// Makes a state box, which is not protected. `saver` is the symbol of the package's R function that
// turns `content` into the state to save.
SEXP state_box_new(SEXP content, SEXP saver);

// Gives a box's content. That is R_NilValue for a box that was read back, and for any other value.
SEXP state_box_content(SEXP x);

// Gives the state of a box that was read back, or R_NilValue for any other value.
SEXP state_box_state(SEXP x);

#endif
