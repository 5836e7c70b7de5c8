#include "trace.h"

#include "../array/array.h"
#include "../array/tracer.h"
#include "../array/vector.h"
#include "../graph/tape.h"

// Tells whether an attribute is one that R itself reads, and so is never traced.
static bool is_structural(SEXP name) {
  return name == R_DimSymbol || name == R_DimNamesSymbol || name == R_NamesSymbol ||
         name == R_ClassSymbol || name == R_TspSymbol || name == R_LevelsSymbol ||
         name == R_RowNamesSymbol;
}

// Makes the pattern of a value that must stay as it is.
static SEXP constant_pattern(SEXP x) {
  return pattern_new((pattern_t){.kind = PATTERN_CONSTANT}, x);
}

// Makes a pair of two values that nothing protects.
static SEXP pair_of(SEXP first, SEXP second) {
  PROTECT(first);
  PROTECT(second);
  SEXP pair = Rf_cons(first, second);
  UNPROTECT(2);
  return pair;
}

// Notes the slot that a value stands for.
static void remember(SEXP x, uint64_t serial, const tracing_t *tracing) {
  SEXP rest = PROTECT(Rf_cons(PROTECT(Rf_ScalarReal((double)serial)), CDR(tracing->known)));
  SETCDR(tracing->known, Rf_cons(x, rest));
  UNPROTECT(2);
}

// Gives the serial number that was noted for a value, or 0.
static uint64_t remembered(SEXP x, const tracing_t *tracing) {
  SEXP rest = CDR(tracing->known);
  while (rest != R_NilValue && CAR(rest) != x) {
    rest = CDDR(rest);
  }
  return rest == R_NilValue ? 0 : (uint64_t)REAL(CADR(rest))[0];
}

// Tells whether a function is a primitive, a generic, or one that a package defines.
static bool is_fixed_function(SEXP x) {
  return TYPEOF(x) != CLOSXP || Rf_isS4(x) || R_IsNamespaceEnv(R_ClosureEnv(x));
}

// Traces a function, as trace_value() does.
static SEXP trace_function(SEXP x, tracing_t *tracing) {
  const uint64_t serial = tape_new_serial();
  const uint32_t slot = tape_slot(serial);
  SEXP pattern = PROTECT(is_fixed_function(x)
                             ? pattern_new((pattern_t){.kind = PATTERN_CONSTANT, .slot = slot}, x)
                             : pattern_new((pattern_t){.kind = PATTERN_CLOSURE, .slot = slot},
                                           Rf_cons(R_ClosureFormals(x), R_ClosureExpr(x))));
  tracing->has_failed |= tracing->is_outcome;
  SEXP number = PROTECT(Rf_ScalarReal((double)serial));
  SEXP call = PROTECT(Rf_lang3(tracing->on_function, x, number));
  SEXP traced = PROTECT(tracing->is_outcome ? x : Rf_eval(call, R_BaseEnv));
  remember(x, serial, tracing);
  remember(traced, serial, tracing);
  UNPROTECT(4);
  return pair_of(pattern, traced);
}

// Traces an array, as trace_value() does, but not its attributes.
static SEXP trace_array(SEXP x) {
  SEXP node = PROTECT(array_node(x));
  node_t *data = node_data(node);
  pattern_t head = {PATTERN_SAME_ARRAY, tape_use(data->notes.serial), data->type,
                    (R_xlen_t)data->length, true};
  if (head.slot == 0) {
    data->notes.serial = tape_new_serial();
    head.kind = PATTERN_ARRAY;
    head.slot = tape_slot(data->notes.serial);
  }
  SEXP pattern = PROTECT(pattern_new(head, VECTOR_ELT(node, NODE_CONTEXT)));
  SEXP pair = pair_of(pattern, array_new(node, x));
  UNPROTECT(2);
  return pair;
}

static SEXP trace_within(SEXP x, tracing_t *tracing, bool is_in_object);

// NOLINTBEGIN(misc-no-recursion): R checks the stack

// Traces a list, an S4 object or an R vector, as trace_value() does, but not its attributes.
static SEXP trace_body(SEXP x, tracing_t *tracing, bool is_in_object) {
  pattern_t head = {PATTERN_OBJECT, 0, TYPEOF(x), Rf_xlength(x), Rf_isS4(x)};
  SEXP parts = PROTECT(TYPEOF(x) == VECSXP ? Rf_allocVector(VECSXP, head.length) : R_NilValue);
  const bool is_vector = Rf_isVectorAtomic(x);
  const uint64_t serial = is_vector ? tape_new_serial() : 0;
  SEXP traced =
      PROTECT(is_vector ? tracer_new(x, serial, tracing->is_computed) : Rf_shallow_duplicate(x));
  if (is_vector) {
    SHALLOW_DUPLICATE_ATTRIB(traced, x);
  }
  for (R_xlen_t i = 0; i < Rf_xlength(parts); i++) {
    SEXP pair = trace_within(VECTOR_ELT(x, i), tracing, is_in_object);
    SET_VECTOR_ELT(parts, i, CAR(pair));
    SET_VECTOR_ELT(traced, i, CDR(pair));
  }
  head.kind = is_vector ? PATTERN_VALUES : TYPEOF(x) == VECSXP ? PATTERN_LIST : PATTERN_OBJECT;
  head.slot = tape_slot(serial);
  SEXP pair = pair_of(pattern_new(head, parts), traced);
  UNPROTECT(2);
  return pair;
}

// Traces the attributes of a value into the pair that trace_value() gives.
static void trace_attributes(SEXP x, SEXP pair, tracing_t *tracing, bool is_in_object) {
  SEXP attributes = SET_VECTOR_ELT(CAR(pair), PATTERN_ATTRIBUTES, attribute_pairs(x));
  for (; attributes != R_NilValue; attributes = CDR(attributes)) {
    SEXP value = CAR(attributes);
    SEXP own = PROTECT(is_structural(TAG(attributes)) ? pair_of(constant_pattern(value), value)
                                                      : trace_within(value, tracing, is_in_object));
    if (CDR(own) != value) {
      set_attribute(CDR(pair), TAG(attributes), CDR(own));
    }
    SETCAR(attributes, CAR(own));
    UNPROTECT(1);
  }
}

// Does the work of trace_value(). Within an S4 object, only arrays and pointers may change.
static SEXP trace_within(SEXP x, tracing_t *tracing, bool is_in_object) {
  R_CheckStack();
  const bool has_numbers = element_of_vector(x) != NO_ELEMENT && XLENGTH(x) > 0 && !is_in_object &&
                           (TYPEOF(x) == REALSXP || (tracing->is_outcome && TYPEOF(x) != CPLXSXP));
  if (Rf_isFunction(x)) {
    return trace_function(x, tracing);
  }
  if (TYPEOF(x) == EXTPTRSXP && is_in_object) {
    const uint64_t serial = tape_new_serial();
    remember(x, serial, tracing);
    return pair_of(
        pattern_new((pattern_t){.kind = PATTERN_ANY, .slot = tape_slot(serial)}, R_NilValue), x);
  }
  if (TYPEOF(x) == ENVSXP || Rf_isEnvironment(x) || Rf_inherits(x, "formula")) {
    tracing->has_failed = true;
    return pair_of(pattern_new((pattern_t){.kind = PATTERN_ANY}, R_NilValue), x);
  }
  if (!has_numbers && !is_array(x) && TYPEOF(x) != VECSXP && TYPEOF(x) != S4SXP) {
    return pair_of(constant_pattern(x), x);
  }
  x = PROTECT(is_array(x) && TYPEOF(x) == S4SXP ? array_new(array_node(x), array_shape(x)) : x);
  SEXP pair = PROTECT(is_array(x) ? trace_array(x) : trace_body(x, tracing, is_in_object));
  trace_attributes(x, pair, tracing, is_in_object || TYPEOF(x) == S4SXP);
  UNPROTECT(2);
  return pair;
}

SEXP trace_value(SEXP x, tracing_t *tracing) {
  return trace_within(x, tracing, false);
}

// Tells whether a pattern gives the value that it was made from.
static bool is_constant(SEXP pattern) {
  return pattern_head(pattern)->kind == PATTERN_CONSTANT &&
         VECTOR_ELT(pattern, PATTERN_ATTRIBUTES) == R_NilValue;
}

// Gives a vector's values in a form that no tape hears of. That is a read of any tracer within it.
static SEXP untraced(SEXP x) {
  if (!ALTREP(x) || element_of_vector(x) == NO_ELEMENT || !DATAPTR_OR_NULL(x)) {
    return x;
  }
  SEXP copy = PROTECT(copy_values(x));
  SHALLOW_DUPLICATE_ATTRIB(copy, x);
  UNPROTECT(1);
  return copy;
}

// Tells whether a call, a pairlist or an expression holds anything that may change.
static bool has_traced_part(SEXP x, tracing_t *tracing) {
  SEXP parts = PROTECT(TYPEOF(x) == EXPRSXP ? x : Rf_PairToVectorList(x));
  bool has_part = false;
  for (R_xlen_t i = 0; !has_part && i < XLENGTH(parts); i++) {
    has_part = !is_constant(abstract_value(VECTOR_ELT(parts, i), tracing));
  }
  UNPROTECT(1);
  return has_part;
}

// Gives the pattern of a value that is neither a function nor a tracer, without its attributes.
static SEXP abstract_body(SEXP x, tracing_t *tracing) {
  pattern_t head = {PATTERN_CONSTANT, 0, TYPEOF(x), Rf_xlength(x), Rf_isS4(x)};
  if (is_array(x) || vector_within(x) != R_NilValue) {
    head.kind = is_array(x) ? PATTERN_ARRAY : PATTERN_DEVICE_VALUES;
    head.slot = tape_use(
        node_data(is_array(x) ? array_node(x) : vector_node(vector_within(x)))->notes.serial);
    tracing->has_failed |= head.slot == 0;
    return pattern_new(head, R_NilValue);
  }
  if ((TYPEOF(x) == LANGSXP || TYPEOF(x) == LISTSXP || TYPEOF(x) == EXPRSXP) && !tracing->is_own &&
      has_traced_part(x, tracing)) {
    tracing->has_failed = true;
  }
  if (TYPEOF(x) != VECSXP) {
    head.kind = TYPEOF(x) == S4SXP ? PATTERN_OBJECT : PATTERN_CONSTANT;
    return pattern_new(head, TYPEOF(x) == S4SXP ? R_NilValue : untraced(x));
  }
  SEXP parts = PROTECT(Rf_allocVector(VECSXP, head.length));
  for (R_xlen_t i = 0; i < head.length; i++) {
    SET_VECTOR_ELT(parts, i, abstract_value(VECTOR_ELT(x, i), tracing));
  }
  head.kind = PATTERN_LIST;
  UNPROTECT(1);
  return pattern_new(head, parts);
}

SEXP abstract_value(SEXP x, tracing_t *tracing) {
  R_CheckStack();
  const bool is_opaque = Rf_isFunction(x) || TYPEOF(x) == EXTPTRSXP || TYPEOF(x) == ENVSXP;
  const uint32_t slot = tape_use(is_opaque                                ? remembered(x, tracing)
                                 : is_tracer(x) && tracer_is_unchanged(x) ? tracer_serial(x)
                                                                          : 0);
  if (slot > 0) {
    return pattern_new((pattern_t){.kind = PATTERN_ANY, .slot = slot}, R_NilValue);
  }
  if (is_opaque) {
    tracing->has_failed |=
        !tracing->is_own && (TYPEOF(x) == ENVSXP || (Rf_isFunction(x) && !is_fixed_function(x)));
    return constant_pattern(x);
  }
  SEXP pattern = PROTECT(abstract_body(x, tracing));
  const bool is_fixed = is_constant(pattern);
  SEXP attributes = SET_VECTOR_ELT(pattern, PATTERN_ATTRIBUTES, attribute_pairs(x));
  for (SEXP rest = attributes; rest != R_NilValue; rest = CDR(rest)) {
    SETCAR(rest, is_structural(TAG(rest)) ? constant_pattern(untraced(CAR(rest)))
                                          : abstract_value(CAR(rest), tracing));
    // The pattern must not hold what the attribute has now.
    if (is_fixed && !is_constant(CAR(rest))) {
      SEXP bare = Rf_shallow_duplicate(VECTOR_ELT(pattern, PATTERN_VALUE));
      Rf_setAttrib(SET_VECTOR_ELT(pattern, PATTERN_VALUE, bare), TAG(rest), R_NilValue);
    }
  }
  bool are_fixed = is_fixed;
  for (; are_fixed && attributes != R_NilValue; attributes = CDR(attributes)) {
    are_fixed = is_constant(CAR(attributes));
  }
  if (are_fixed) {
    SET_VECTOR_ELT(pattern, PATTERN_ATTRIBUTES, R_NilValue);
  }
  UNPROTECT(1);
  return pattern;
}

// NOLINTEND(misc-no-recursion)
