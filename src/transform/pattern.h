// Patterns: R values with holes, which stand for the tape's slots.
//
// A replay matches each input and each call's outcome with its pattern, which checks all that must
// stay the same and fills the slots. It builds each call's arguments, and its own result, from one.
#ifndef ROPENCL_PATTERN_H
#define ROPENCL_PATTERN_H

#include "../graph/node.h"

#include <Rversion.h>

#if R_VERSION < R_Version(4, 5, 0)
#define R_ClosureEnv CLOENV
#define R_ClosureFormals FORMALS
#define R_ParentEnv ENCLOS
#endif

typedef enum {
  PATTERN_CONSTANT,
  // A node of one type, length and context, or the very node that a slot already has.
  PATTERN_ARRAY,
  PATTERN_SAME_ARRAY,
  // An R vector of one type and length.
  PATTERN_VALUES,
  // An R vector whose values a node has.
  PATTERN_DEVICE_VALUES,
  PATTERN_LIST,
  PATTERN_OBJECT,
  // A function with the same code, wherever it was made.
  PATTERN_CLOSURE,
  // Anything at all.
  PATTERN_ANY
} pattern_kind_t;

// The members of a pattern's list. Its `value` is a constant, an array's context, a list of a
// list's patterns, or a closure's formals and body. Its attributes are a pairlist of patterns.
enum { PATTERN_HEAD, PATTERN_VALUE, PATTERN_ATTRIBUTES, PATTERN_MEMBERS };

typedef struct {
  pattern_kind_t kind;
  // The slot that it fills or stands for, or 0.
  uint32_t slot;
  // The SEXPTYPE of an R vector, or an array's element type.
  int type;
  R_xlen_t length;
  bool is_s4;
} pattern_t;

// The slots of a replay: a list of their nodes and R values, and how many uses each has left.
typedef struct {
  SEXP values;
  int *uses;
  // The nodes that it has made, by slot, for garbage.h. A long replay lets R's collector have them.
  SEXP made;
} slots_t;

// Makes a pattern with no attributes.
SEXP pattern_new(pattern_t head, SEXP value);

// Gives a pattern's fixed part.
static inline const pattern_t *pattern_head(SEXP pattern) {
  return (const pattern_t *)RAW(VECTOR_ELT(pattern, PATTERN_HEAD));
}

// Tells whether a value fits a pattern, and fills that's slots on the way.
bool pattern_match(SEXP pattern, SEXP x, const slots_t *slots);

// Builds a pattern's value. What the device has stays there.
SEXP pattern_fill(SEXP pattern, const slots_t *slots);

// Gives a slot's value, unprotected. The slot lets go of it at its last use.
SEXP slot_take(const slots_t *slots, uint32_t slot);

// Gives a pairlist of a value's attributes, as R keeps them.
SEXP attribute_pairs(SEXP x);

// Sets an attribute, or the slot of an S4 object.
void set_attribute(SEXP x, SEXP name, SEXP value);

#endif
