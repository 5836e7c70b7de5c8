#include "array.h"

#include "../runtime/error.h"
#include "../runtime/keepsake.h"
#include "entries.h"

static SEXP prototype;
static SEXP pointer_symbol;
static SEXP shape_symbol;
static SEXP saver_symbol;
static SEXP tag;

void array_init(SEXP empty_array) {
  R_PreserveObject(empty_array);
  prototype = empty_array;
  pointer_symbol = Rf_install("pointer");
  shape_symbol = Rf_install("shape");
  saver_symbol = Rf_install("save_array");
  tag = Rf_install("ropencl_array");
}

bool is_array(SEXP x) {
  SEXP pointer = TYPEOF(x) == S4SXP ? Rf_getAttrib(x, pointer_symbol) : R_NilValue;
  return TYPEOF(pointer) == EXTPTRSXP && R_ExternalPtrTag(pointer) == tag;
}

SEXP array_new(SEXP node, SEXP shape) {
  PROTECT(node);
  SEXP x = PROTECT(Rf_shallow_duplicate(prototype));
  SEXP keepsake = PROTECT(keepsake_new(node, saver_symbol));
  // The address is only for identical() to compare.
  Rf_setAttrib(x, pointer_symbol, PROTECT(R_MakeExternalPtr(node, tag, keepsake)));
  if (shape != R_NilValue) {
    Rf_setAttrib(x, shape_symbol, shape);
  }
  UNPROTECT(4);
  return x;
}

static SEXP pointer_of(SEXP x) {
  if (!is_array(x)) {
    fail("argument", "Expected an array from `cl_array()`, but got %s.", describe(x));
  }
  return Rf_getAttrib(x, pointer_symbol);
}

SEXP array_node(SEXP x) {
  SEXP pointer = pointer_of(x);
  SEXP keepsake = R_ExternalPtrProtected(pointer);
  if (keepsake_content(keepsake) == R_NilValue) {
    SEXP fresh = pointer_of(call_package("restore_array", keepsake_state(keepsake)));
    R_SetExternalPtrAddr(pointer, R_ExternalPtrAddr(fresh));
    R_SetExternalPtrProtected(pointer, R_ExternalPtrProtected(fresh));
  }
  return keepsake_content(R_ExternalPtrProtected(pointer));
}

SEXP array_shape(SEXP x) {
  SEXP shape = Rf_getAttrib(x, shape_symbol);
  return Rf_xlength(shape) > 0 ? shape : R_NilValue;
}

void fail_contexts(void) {
  fail("argument",
       "These arrays belong to different contexts. Move one with `cl_array(x, context =)`.");
}

void fail_changed_slots(void) {
  fail("argument", "The array's dimensions do not match its length. Its slots were changed.");
}

SEXP ffi_is_array(SEXP x) {
  return Rf_ScalarLogical(is_array(x));
}

SEXP ffi_array_of_node(SEXP node) {
  return array_new(node, R_NilValue);
}

// What was read from disk, if the array has not been used since. Otherwise NULL.
SEXP ffi_array_state(SEXP x) {
  return keepsake_state(R_ExternalPtrProtected(pointer_of(x)));
}

SEXP ffi_array_length(SEXP x) {
  const uint64_t length = node_data(array_node(x))->length;
  return length <= INT32_MAX ? Rf_ScalarInteger((int)length) : Rf_ScalarReal((double)length);
}

// `type` counts from 1.
SEXP ffi_array_facts(SEXP x) {
  const char *names[] = {"type", "context", "stored", ""};
  SEXP node = PROTECT(array_node(x));
  SEXP facts = PROTECT(Rf_mkNamed(VECSXP, names));
  SET_VECTOR_ELT(facts, 0, Rf_ScalarInteger((int)node_data(node)->type + 1));
  SET_VECTOR_ELT(facts, 1, VECTOR_ELT(node, NODE_CONTEXT));
  SET_VECTOR_ELT(facts, 2, Rf_ScalarLogical(node_data(node)->kind == NODE_STORED));
  UNPROTECT(2);
  return facts;
}

// An array of a buffer of `int`, `float` or `double`, or their vectors, that nothing else has.
SEXP ffi_array_adopt(SEXP buffer_, SEXP is_logical, SEXP shape) {
  const buffer_t *buffer = handle_get(buffer_, KIND_BUFFER, "`x`");
  value_type_t type = Rf_asLogical(is_logical) ? VALUE_LOGICAL : VALUE_INTEGER;
  if (buffer->type.scalar != SCALAR_INT) {
    type = buffer->type.scalar == SCALAR_FLOAT ? VALUE_FLOAT : VALUE_DOUBLE;
  }
  SEXP node = PROTECT(node_new(NODE_STORED, type, buffer->length * buffer->type.width,
                               handle_ancestor(buffer_, KIND_CONTEXT), 0, 0));
  node_store(node, buffer_);
  UNPROTECT(1);
  return array_new(node, shape);
}
