// Calls of the primitives that have kernels of their own. R/graph-primitive.R describes those.
#ifndef ROPENCL_CALL_H
#define ROPENCL_CALL_H

#include "node.h"

// The members of a call's definition: the primitive, the named list of its arguments, and the
// list of its results' specs.
enum { CALL_PRIMITIVE, CALL_ARGUMENTS, CALL_SPECS, CALL_MEMBERS };

// Makes a call's node. `operands` is a pairlist of the nodes of the arrays among `arguments`.
// `specs` is a list of result specs, which has names unless the primitive has just one result.
SEXP call_new(SEXP primitive, SEXP arguments, SEXP operands, SEXP specs, SEXP context);

// Makes the node of one of a call's results, from 0.
SEXP call_result_new(SEXP call, size_t result);

// Gives a member of a call's definition.
static inline SEXP call_member(SEXP call, R_xlen_t member) {
  return VECTOR_ELT(VECTOR_ELT(call, NODE_DEFINITION), member);
}

// Gives the size of all of a call's results on the device.
uint64_t call_result_bytes(SEXP call);

// Runs a primitive's lowering on a list of arguments, and gives what that gave.
SEXP primitive_lower(SEXP primitive, SEXP arguments);

// Runs a call's lowering, and checks its results against their specs. Gives a list of their
// buffers, in order, and then all that the lowering gave.
SEXP call_lower(SEXP call);

// Tells whether a call has yet to run, and its lowering can take an epilogue: see epilogue.h.
bool call_takes_epilogue(SEXP call);

// Runs the lowering of a result's call with a node as its epilogue, and gives that node's buffer.
SEXP call_lower_into(SEXP result, SEXP node);

#endif
