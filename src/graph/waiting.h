// The nodes of a context that are to be computed sooner or later: calls, reductions, and what a
// kernel is about to need. They wait so that they can fuse, or share a pass.
//
// The list holds them, so that what runs does not depend on when R's collector does.
#ifndef ROPENCL_WAITING_H
#define ROPENCL_WAITING_H

#include "node.h"

enum { MAX_WAITING = 32 };

// Gives the list of a context's waiting nodes, oldest first. It ends at the first R_NilValue.
SEXP waiting_nodes(SEXP context);

// Adds a node unless it is there. Gives false if the list is full.
bool waiting_add(SEXP node);

// Takes a node off the list, if it is there.
void waiting_remove(SEXP node);

// Tells whether a call that holds and needs so much memory may wait.
bool waiting_affords(SEXP context, uint64_t bytes);

// Tells whether the waiting nodes should run before `bytes` more are taken, because memory is
// short.
bool waiting_lacks_room(SEXP context, uint64_t bytes);

// Tells whether a node should run before `bytes` more are taken, because it may be all that holds
// about as much.
bool waiting_holds_much(SEXP node, uint64_t bytes);

// Has the list put back as it is now when the scope ends.
void waiting_restore_later(SEXP context);

#endif
