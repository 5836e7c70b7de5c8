// Epilogues: maps of a call's result, which the call's last kernel stores in place of that result.
//
// In `Mod(fft(x))^2` the transform is then never stored. If it is wanted later after all, the call
// runs a second time, and is stored.
#ifndef ROPENCL_EPILOGUE_H
#define ROPENCL_EPILOGUE_H

#include "step.h"

// Finds the need of a map's plan that can take the map as its epilogue, or gives R_NilValue.
SEXP epilogue_source(const plan_t *plan);

#endif
