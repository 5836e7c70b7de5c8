#include "call.h"

#include "../runtime/objects/handle.h"
#include "../runtime/system/argument.h"
#include "../runtime/system/error.h"
#include "../runtime/system/fields.h"
#include "../runtime/system/scope.h"
#include "activity.h"
#include "tape.h"

SEXP call_new(SEXP primitive, SEXP arguments, SEXP operands, SEXP specs, SEXP context) {
  SEXP call = PROTECT(node_new(NODE_CALL, 0, 0, context, (size_t)Rf_xlength(operands), 0));
  for (size_t i = 0; operands != R_NilValue; operands = CDR(operands)) {
    if (VECTOR_ELT(CAR(operands), NODE_CONTEXT) != context) {
      fail_contexts();
    }
    node_set_operand(call, i++, CAR(operands));
  }
  SEXP definition = SET_VECTOR_ELT(call, NODE_DEFINITION, Rf_allocVector(VECSXP, CALL_MEMBERS));
  SET_VECTOR_ELT(definition, CALL_PRIMITIVE, primitive);
  SET_VECTOR_ELT(definition, CALL_ARGUMENTS, arguments);
  SET_VECTOR_ELT(definition, CALL_SPECS, specs);
  UNPROTECT(1);
  return call;
}

// Gives the type and length of one of a call's results, as those of a node.
static node_t result_of(SEXP call, R_xlen_t result) {
  SEXP spec = VECTOR_ELT(call_member(call, CALL_SPECS), result);
  SEXP name = field(spec, "type");
  const element_t type = Rf_isString(name) ? element_named(field_text(spec, "type")) : NO_ELEMENT;
  if (type == NO_ELEMENT) {
    fail("argument", "The result of a primitive needs an element type, but got %s.",
         describe(name));
  }
  return (node_t){.type = type, .length = (uint64_t)field_number(spec, "length")};
}

SEXP call_result_new(SEXP call, size_t result) {
  const node_t spec = result_of(call, (R_xlen_t)result);
  SEXP node = node_new(NODE_RESULT, spec.type, spec.length, VECTOR_ELT(call, NODE_CONTEXT), 1, 0);
  node_set_operand(node, 0, call);
  node_data(node)->result = result;
  return node;
}

uint64_t call_result_bytes(SEXP call) {
  uint64_t bytes = 0;
  for (R_xlen_t i = 0; i < XLENGTH(call_member(call, CALL_SPECS)); i++) {
    const node_t spec = result_of(call, i);
    bytes += node_bytes(&spec);
  }
  return bytes;
}

// Has new nodes keep their operands again, after a lowering.
static void resume_keeping(void *unused) {
  (void)unused;
  nodes_keep_operands(true);
}

SEXP primitive_lower(SEXP primitive, SEXP arguments) {
  const size_t mark = scope_mark();
  // The arrays that a lowering makes on its way are no part of the user's graph.
  if (nodes_keep_operands(false)) {
    scope_defer(resume_keeping, NULL);
  }
  tape_pause();
  activity_suspend();
  SEXP lower = field(primitive, "lower");
  SEXP names = Rf_getAttrib(arguments, R_NamesSymbol);
  SEXP code = PROTECT(Rf_lcons(lower, PROTECT(Rf_allocList((int)XLENGTH(arguments)))));
  SEXP rest = CDR(code);
  for (R_xlen_t i = 0; i < XLENGTH(arguments); i++, rest = CDR(rest)) {
    SETCAR(rest, VECTOR_ELT(arguments, i));
    if (names != R_NilValue && STRING_ELT(names, i) != R_BlankString) {
      SET_TAG(rest, Rf_installChar(STRING_ELT(names, i)));
    }
  }
  SEXP outcome = PROTECT(Rf_eval(code, R_BaseNamespace));
  scope_unwind(mark);
  UNPROTECT(3);
  return outcome;
}

// Refuses a buffer from a call's lowering unless it has the type and length of a node.
static void check_lowered(SEXP call, SEXP handle, const node_t *spec) {
  const buffer_t *buffer =
      handle_get_in(handle, KIND_BUFFER, "What a lowering gives", node_context(call));
  if (buffer->length != spec->length ||
      !type_equal(buffer->type, element_types[spec->type].device)) {
    fail("argument", "The lowering of `%s` gave another type or length than its result has.",
         field_text(call_member(call, CALL_PRIMITIVE), "name"));
  }
}

SEXP call_lower(SEXP call) {
  SEXP definition = PROTECT(VECTOR_ELT(call, NODE_DEFINITION));
  SEXP primitive = VECTOR_ELT(definition, CALL_PRIMITIVE);
  SEXP specs = VECTOR_ELT(definition, CALL_SPECS);
  SEXP names = Rf_getAttrib(specs, R_NamesSymbol);
  SEXP buffers = PROTECT(Rf_allocVector(VECSXP, XLENGTH(specs) + 1));
  SEXP outcome = SET_VECTOR_ELT(buffers, XLENGTH(specs),
                                primitive_lower(primitive, VECTOR_ELT(definition, CALL_ARGUMENTS)));
  for (R_xlen_t i = 0; i < XLENGTH(specs) && !node_data(call)->is_stored; i++) {
    SEXP handle = names == R_NilValue ? outcome : field(outcome, CHAR(STRING_ELT(names, i)));
    const node_t spec = result_of(call, i);
    check_lowered(call, handle, &spec);
    SET_VECTOR_ELT(buffers, i, handle);
  }
  UNPROTECT(2);
  return buffers;
}

bool call_takes_epilogue(SEXP call) {
  return !node_data(call)->is_stored &&
         field_flag(call_member(call, CALL_PRIMITIVE), "takes_epilogue");
}

SEXP call_lower_into(SEXP result, SEXP node) {
  SEXP call = PROTECT(node_operand(result, 0));
  SEXP epilogue = PROTECT(FIELDS("given", "node", "type", "length"));
  set_field(epilogue, "given", result);
  set_field(epilogue, "node", node);
  set_field(epilogue, "type", element_types[node_data(node)->type].name);
  set_field(epilogue, "length", Rf_ScalarReal((double)node_data(node)->length));
  SEXP arguments = PROTECT(Rf_shallow_duplicate(call_member(call, CALL_ARGUMENTS)));
  set_field(arguments, "epilogue", epilogue);
  SEXP handle = PROTECT(primitive_lower(call_member(call, CALL_PRIMITIVE), arguments));
  check_lowered(call, handle, node_data(node));
  UNPROTECT(4);
  return handle;
}
