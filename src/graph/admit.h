// Takes new nodes into the graph. Each gets its cost, and some work is done at once so that long
// loops stay within bounds on memory and builds.
#ifndef ROPENCL_ADMIT_H
#define ROPENCL_ADMIT_H

#include "node.h"

// Takes in a node of any kind but a call or its result, whose operands are set. Gives it back.
SEXP admit_node(SEXP node);

// Takes in a new call, and the list of its results' nodes. It runs now if it `is_eager`, or if it
// cannot wait. Gives what its lowering gave in that case, and else R_NilValue.
SEXP admit_call(SEXP call, SEXP results, bool is_eager);

// Sets whether nodes are left for whoever needs them, however large, and gives the old setting.
bool admit_defer_all(bool defers);

#endif
