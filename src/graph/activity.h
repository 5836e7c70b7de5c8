// Which nodes depend on what a gradient is taken of. Those are *active*.
//
// Each differentiation that is going on has a *level*, from 0, which is a bit in its nodes' notes.
// R code may not read an active node, since a derivative cannot follow the values there.
#ifndef ROPENCL_ACTIVITY_H
#define ROPENCL_ACTIVITY_H

#include "node.h"

// The last bit marks a node that was active in a differentiation which has ended.
enum { MAX_LEVELS = 7, STALE_LEVEL = 1 << MAX_LEVELS };

// The bits of the levels whose functions are running.
extern uint8_t open_levels;

// Tells whether a level is open, and a node is active at one that is, or stale.
static inline bool node_is_active(SEXP node) {
  return open_levels != 0 && (node_data(node)->notes.levels & (open_levels | STALE_LEVEL)) != 0;
}

// Gives a new node the levels of its operands, if it has a derivative in them.
void activity_inherit(SEXP node);

// Raises an error if a node that is about to be read is active.
void activity_check_read(SEXP node);

// Closes all levels until the scope ends.
void activity_suspend(void);

// Opens a level, and makes a node one of its inputs.
void level_open(size_t level);
void level_add_input(size_t level, SEXP node);

// Closes a level, whose nodes keep their bit until it ends.
void level_close(size_t level);
void level_end(size_t level);

#endif
