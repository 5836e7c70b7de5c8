// Tracers: ordinary R vectors in all but one thing. The tape hears when their values are read.
#ifndef ROPENCL_TRACER_H
#define ROPENCL_TRACER_H

#include <R_ext/Rdynload.h>
#include <Rinternals.h>
#include <stdbool.h>
#include <stdint.h>

// Registers the ALTREP classes.
void tracer_init(DllInfo *dll);

// Makes a tracer without attributes, for a double, integer or logical vector. If it `is_computed`,
// its values depend on the device's.
SEXP tracer_new(SEXP values, uint64_t serial, bool is_computed);

// Tells whether any R value is a tracer.
bool is_tracer(SEXP x);

// Tells whether a tracer still has the values and attributes that it was made with.
bool tracer_is_unchanged(SEXP tracer);

// Gives a tracer's serial number, or 0 for any other R value.
uint64_t tracer_serial(SEXP x);

// Gives the vector that a tracer stands for, or any other R value itself. That counts as no read.
SEXP tracer_values(SEXP x);

// Notes a read of a tracer, if it has a slot on a tape that is recording.
void tracer_note_read(SEXP tracer);

#endif
