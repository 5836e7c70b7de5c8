#include "pattern.h"

#include "../array/array.h"
#include "../array/vector.h"

// Numbers count as the same only if their bits are, and closures only if their environments are.
enum { EXACTLY = IDENT_NUM_AS_BITS | IDENT_NA_AS_BITS | IDENT_USE_CLOENV };

SEXP pattern_new(pattern_t head, SEXP value) {
  PROTECT(value);
  SEXP pattern = PROTECT(Rf_allocVector(VECSXP, PATTERN_MEMBERS));
  *(pattern_t *)RAW(SET_VECTOR_ELT(pattern, PATTERN_HEAD, Rf_allocVector(RAWSXP, sizeof head))) =
      head;
  SET_VECTOR_ELT(pattern, PATTERN_VALUE, value);
  UNPROTECT(2);
  return pattern;
}

// Adds an attribute to the pairlist whose last cell is at `data`.
static SEXP append_pair(SEXP name, SEXP value, void *data) {
  SEXP *last = data;
  *last = SETCDR(*last, Rf_cons(value, R_NilValue));
  SET_TAG(*last, name);
  return NULL;
}

SEXP attribute_pairs(SEXP x) {
  SEXP head = PROTECT(Rf_cons(R_NilValue, R_NilValue));
  SEXP last = head;
  each_attribute(x, append_pair, &last);
  UNPROTECT(1);
  return CDR(head);
}

void set_attribute(SEXP x, SEXP name, SEXP value) {
  if (TYPEOF(x) == S4SXP && name != R_ClassSymbol) {
    R_do_slot_assign(x, name, value);
  } else {
    Rf_setAttrib(x, name, value);
  }
}

SEXP slot_take(const slots_t *slots, uint32_t slot) {
  SEXP value = VECTOR_ELT(slots->values, slot);
  if (--slots->uses[slot] == 0) {
    SET_VECTOR_ELT(slots->values, slot, R_NilValue);
  }
  return value;
}

// Tells whether two values are the same in every way.
static bool are_same(SEXP a, SEXP b) {
  return a == b || (!is_array(a) && R_compute_identical(a, b, EXACTLY));
}

// Tells whether a value is an array that fits a pattern, and gives its node.
static SEXP matching_node(SEXP pattern, SEXP x, const slots_t *slots) {
  const pattern_t *head = pattern_head(pattern);
  SEXP node = is_array(x) ? array_node(x) : NULL;
  if (node && head->kind == PATTERN_SAME_ARRAY) {
    return slot_take(slots, head->slot) == node ? node : NULL;
  }
  return node && node_data(node)->type == head->type &&
                 node_data(node)->length == (uint64_t)head->length &&
                 VECTOR_ELT(node, NODE_CONTEXT) == VECTOR_ELT(pattern, PATTERN_VALUE)
             ? node
             : NULL;
}

// NOLINTBEGIN(misc-no-recursion): a pattern is no deeper than tracing allowed

// Matches a value's attributes.
static bool match_attributes(SEXP patterns, SEXP x, const slots_t *slots) {
  SEXP pairs = PROTECT(attribute_pairs(x));
  bool fits = Rf_length(pairs) == Rf_length(patterns);
  for (; fits && patterns != R_NilValue; patterns = CDR(patterns)) {
    SEXP pair = pairs;
    while (pair != R_NilValue && TAG(pair) != TAG(patterns)) {
      pair = CDR(pair);
    }
    fits = pair != R_NilValue && pattern_match(CAR(patterns), CAR(pair), slots);
  }
  UNPROTECT(1);
  return fits;
}

// Matches a value, but not its attributes. Gives what its slot gets, or NULL if it does not fit.
static SEXP match_body(SEXP pattern, SEXP x, const slots_t *slots) {
  const pattern_t *head = pattern_head(pattern);
  SEXP value = VECTOR_ELT(pattern, PATTERN_VALUE);
  bool fits = true;
  switch (head->kind) {
  case PATTERN_CONSTANT:
    return are_same(x, value) ? x : NULL;
  case PATTERN_ARRAY:
  case PATTERN_SAME_ARRAY:
    return matching_node(pattern, x, slots);
  case PATTERN_CLOSURE:
    return TYPEOF(x) == CLOSXP && are_same(R_ClosureFormals(x), CAR(value)) &&
                   are_same(R_ClosureExpr(x), CDR(value))
               ? x
               : NULL;
  case PATTERN_ANY:
    return x;
  default:
    fits = TYPEOF(x) == head->type && (head->kind == PATTERN_OBJECT || XLENGTH(x) == head->length);
  }
  for (R_xlen_t i = 0; fits && head->kind == PATTERN_LIST && i < head->length; i++) {
    fits = pattern_match(VECTOR_ELT(value, i), VECTOR_ELT(x, i), slots);
  }
  return fits ? x : NULL;
}

bool pattern_match(SEXP pattern, SEXP x, const slots_t *slots) {
  const pattern_t *head = pattern_head(pattern);
  x = PROTECT(is_array(x) && TYPEOF(x) == S4SXP ? array_new(array_node(x), array_shape(x)) : x);
  SEXP value = match_body(pattern, x, slots);
  if (value && head->kind != PATTERN_SAME_ARRAY && head->slot > 0 && slots->uses[head->slot] > 0) {
    SET_VECTOR_ELT(slots->values, head->slot, value);
  }
  const bool fits = value && (head->kind == PATTERN_CONSTANT || head->kind >= PATTERN_CLOSURE ||
                              match_attributes(VECTOR_ELT(pattern, PATTERN_ATTRIBUTES), x, slots));
  UNPROTECT(1);
  return fits;
}

// Builds a pattern's value without its attributes, as an object that nothing else has.
static SEXP fill_body(SEXP pattern, const slots_t *slots) {
  const pattern_t *head = pattern_head(pattern);
  SEXP value = VECTOR_ELT(pattern, PATTERN_VALUE);
  if (head->kind == PATTERN_ARRAY || head->kind == PATTERN_DEVICE_VALUES) {
    SEXP node = PROTECT(slot_take(slots, head->slot));
    SEXP x = head->kind == PATTERN_ARRAY ? array_new(node, R_NilValue) : vector_new(node);
    UNPROTECT(1);
    return x;
  }
  if (head->kind != PATTERN_LIST) {
    return head->kind == PATTERN_OBJECT ? Rf_allocS4Object() : Rf_shallow_duplicate(value);
  }
  SEXP list = PROTECT(Rf_allocVector(VECSXP, head->length));
  for (R_xlen_t i = 0; i < head->length; i++) {
    SET_VECTOR_ELT(list, i, pattern_fill(VECTOR_ELT(value, i), slots));
  }
  UNPROTECT(1);
  return list;
}

SEXP pattern_fill(SEXP pattern, const slots_t *slots) {
  const pattern_t *head = pattern_head(pattern);
  SEXP attributes = VECTOR_ELT(pattern, PATTERN_ATTRIBUTES);
  if (head->kind == PATTERN_ANY) {
    return slot_take(slots, head->slot);
  }
  if (head->kind == PATTERN_CONSTANT && attributes == R_NilValue) {
    return VECTOR_ELT(pattern, PATTERN_VALUE);
  }
  SEXP x = PROTECT(fill_body(pattern, slots));
  for (; attributes != R_NilValue; attributes = CDR(attributes)) {
    set_attribute(x, TAG(attributes), PROTECT(pattern_fill(CAR(attributes), slots)));
    UNPROTECT(1);
  }
  x = head->is_s4 ? Rf_asS4(x, TRUE, 0) : x;
  UNPROTECT(1);
  return x;
}

// NOLINTEND(misc-no-recursion)
