// Makes the node for an elementwise operation on arrays and R values.
#include "../graph/activity.h"
#include "../graph/admit.h"
#include "../graph/operation.h"
#include "../graph/tape.h"
#include "../graph/view.h"
#include "../runtime/system/error.h"
#include "../runtime/system/fields.h"
#include "array.h"
#include "entries.h"
#include "tracer.h"
#include "vector.h"

typedef struct {
  SEXP value;
  // R_NilValue for an R value. `value` protects it.
  SEXP node;
  element_t type;
  uint64_t length;
} operand_t;

// What result_spec() in R says of a result. The caller protects its members.
typedef struct {
  uint64_t length;
  SEXP shape;
  // R_NilValue for that of the operands.
  SEXP context;
  uint64_t loop_work;
} result_spec_t;

// Reads operand `i`. `kept` is a list that protects what R code makes of other values.
static operand_t read_operand(SEXP x, SEXP kept, size_t i) {
  if (is_array(x) && array_vector(x) != R_NilValue) {
    SEXP node = array_node(x);
    return (operand_t){x, node, node_data(node)->type, node_data(node)->length};
  }
  // An array whose values are only on the host goes where the other operands are.
  if (element_of_vector(x) == NO_ELEMENT || Rf_isObject(x)) {
    x = SET_VECTOR_ELT(kept, (R_xlen_t)i, call_package("host_operand", x));
  }
  return (operand_t){x, R_NilValue, element_of_vector(x), (uint64_t)XLENGTH(x)};
}

// Finds the context that the operands share with `context`. With none at all, it is the current.
static SEXP shared_context(const operand_t *operands, size_t count, SEXP context) {
  for (size_t i = 0; i < count; i++) {
    SEXP own =
        operands[i].node == R_NilValue ? context : VECTOR_ELT(operands[i].node, NODE_CONTEXT);
    if (context != R_NilValue && own != context) {
      fail_contexts();
    }
    context = own;
  }
  return context == R_NilValue ? call_package("as_context", R_NilValue) : context;
}

// Finds the widest type among the operands. An R double beside a float array does not widen it,
// but a double array widens a complex float.
static element_t widest_type(const operation_t *operation, const operand_t *operands) {
  element_t of_all = 0;
  bool has_singles = false;
  bool has_doubles = false;
  for (size_t i = 0; i < operation->arity; i++) {
    const element_t type = operation->fixed[i] == NO_ELEMENT ? operands[i].type : 0;
    const bool is_floating = operands[i].node != R_NilValue && element_types[type].is_real;
    of_all = type > of_all ? type : of_all;
    has_singles |= is_floating && !element_needs_fp64(type);
    has_doubles |= is_floating && element_needs_fp64(type);
  }
  if (has_doubles && element_is_complex(of_all)) {
    return element_named("complex");
  }
  return has_singles && !has_doubles ? element_types[of_all].single : of_all;
}

// Gives a node its operand `i`: as a constant, or as a node that is uploaded and recycled as
// needed.
static void attach(SEXP node, size_t i, const operand_t *operand, bool is_active) {
  const node_t *data = node_data(node);
  const operation_t *operation = node_operation(node);
  const element_t wanted = operation->fixed[i] == NO_ELEMENT ? data->domain : operation->fixed[i];
  if (!element_is_complex(wanted) && element_types[wanted].r_type != LGLSXP) {
    check_not_complex(operand->type);
  }
  if (operation->is_table[i]) {
    node_set_operand(node, i, operand->node);
    return;
  }
  if (operand->length == 0 || data->length == 0) {
    node_constants(node)[i] = NA_REAL;
    return;
  }
  const bool is_number = operand->node == R_NilValue && operand->length == 1;
  // A derivative would not know that a constant changes from one replay to the next.
  if (is_number && !element_is_complex(operand->type) &&
      !(is_active && is_recording && is_tracer(operand->value))) {
    node_constants(node)[i] = Rf_asReal(tracer_values(operand->value));
    return;
  }
  SEXP source =
      operand->node != R_NilValue ? operand->node
      : is_number
          ? node_made_by("number_operand", operand->value, wanted, VECTOR_ELT(node, NODE_CONTEXT))
          : upload_values(operand->value, wanted < operand->type ? wanted : operand->type,
                          VECTOR_ELT(node, NODE_CONTEXT));
  if (operand->length != data->length) {
    source = admit_node(
        view_new(source, data->length, 0, &(term_t){operand->length, 1}, operand->length > 1));
  }
  node_set_operand(node, i, source);
}

// Makes the array of an operation on as many operands as it takes.
static SEXP apply(SEXP operation_, const operand_t *operands, result_spec_t spec) {
  const operation_t *operation = operation_data(operation_);
  PROTECT(spec.shape);
  SEXP context_ = PROTECT(shared_context(operands, operation->arity, spec.context));
  const context_t *context = array_context(context_);
  const element_t widest = widest_type(operation, operands);
  const element_t type = element_available(operation->result[widest], context);
  if (type != operation->result[widest]) {
    call_package("warn_no_fp64", R_NilValue);
  }
  SEXP node = PROTECT(node_new(NODE_OPERATION, type, spec.length, context_, operation->arity,
                               operation->arity * sizeof(double)));
  SET_VECTOR_ELT(node, NODE_DEFINITION, operation_);
  node_data(node)->domain = element_available(operation->domain[widest], context);
  node_data(node)->loop_work = spec.loop_work;
  bool is_active = false;
  for (size_t i = 0; open_levels != 0 && i < operation->arity; i++) {
    is_active |= operands[i].node != R_NilValue && node_is_active(operands[i].node);
  }
  for (size_t i = 0; i < operation->arity; i++) {
    attach(node, i, &operands[i], is_active);
  }
  admit_node(node);
  for (size_t i = 0; is_recording && spec.length > 0 && i < operation->arity; i++) {
    if (!is_active && operands[i].length == 1 && tracer_serial(operands[i].value) > 0) {
      tape_bind(i, tracer_serial(operands[i].value));
    }
  }
  UNPROTECT(3);
  return array_new(node, spec.shape);
}

// Reads what result_spec() made. That of a compiled function also has its `loop_work`.
static result_spec_t read_spec(SEXP spec) {
  SEXP loop_work = field(spec, "loop_work");
  return (result_spec_t){(uint64_t)field_number(spec, "length"), field(spec, "shape"),
                         field(spec, "context"),
                         loop_work == R_NilValue ? 0 : (uint64_t)Rf_asReal(loop_work)};
}

// Gives the spec of a result that is like an operand.
static result_spec_t spec_like(const operand_t *operand) {
  return (result_spec_t){operand->length, array_shape(operand->value), R_NilValue, 0};
}

// Calls operation_new().
SEXP ffi_operation_new(SEXP definition) {
  return operation_new(definition);
}

// Does the work of apply_operation().
SEXP ffi_array_apply(SEXP operation, SEXP operands_, SEXP spec) {
  const size_t count = (size_t)XLENGTH(operands_);
  if (TYPEOF(operation) == STRSXP) {
    operation = operation_find(STRING_ELT(operation, 0), count);
  }
  if (count != operation_data(operation)->arity) {
    fail("argument", "An operation got %u operands, but takes another number.", (unsigned)count);
  }
  SEXP kept = PROTECT(Rf_allocVector(VECSXP, (R_xlen_t)count));
  operand_t operands[MAX_OPERANDS] = {0};
  for (size_t i = 0; i < count; i++) {
    operands[i] = read_operand(VECTOR_ELT(operands_, (R_xlen_t)i), kept, i);
  }
  SEXP result =
      apply(operation, operands, spec == R_NilValue ? spec_like(operands) : read_spec(spec));
  UNPROTECT(1);
  return result;
}

// Tells whether a list's first member is an array on a device, and each other is a vector of
// numbers that is not empty and no longer.
SEXP ffi_first_is_longest(SEXP operands) {
  SEXP first = VECTOR_ELT(operands, 0);
  bool holds = is_array(first) && vector_within(first) != R_NilValue;
  for (R_xlen_t i = 1; holds && i < XLENGTH(operands); i++) {
    SEXP other = VECTOR_ELT(operands, i);
    holds = element_of_vector(other) != NO_ELEMENT && XLENGTH(other) > 0 &&
            XLENGTH(other) <= XLENGTH(first);
  }
  return Rf_ScalarLogical(holds);
}

// Tells whether two values have the same attribute of that name.
static bool have_same(SEXP x, SEXP y, SEXP attribute) {
  return R_compute_identical(Rf_getAttrib(x, attribute), Rf_getAttrib(y, attribute), 0);
}

// Tells whether the result of an operator is like the array `a`, whichever side that is on.
static bool decides_spec(const operand_t *a, const operand_t *b) {
  const uint32_t others = attribute_kinds(b->value);
  const bool recycles = b->length == a->length || b->length == 1 ||
                        (b->length > 0 && a->length > 0 && a->length % b->length == 0);
  if (a->node == R_NilValue || !recycles ||
      (attribute_kinds(a->value) | others) & HAS_OTHER_ATTRIBUTES) {
    return false;
  }
  return !others || (a->length == b->length && have_same(a->value, b->value, R_DimSymbol) &&
                     have_same(a->value, b->value, R_DimNamesSymbol) &&
                     have_same(a->value, b->value, R_NamesSymbol));
}

// Applies one of R's binary operators. R code works out the result's spec only where it is not
// plain.
SEXP ffi_array_operate(SEXP name_, SEXP e1, SEXP e2) {
  static SEXP power;
  static SEXP square;
  power = power ? power : PRINTNAME(Rf_install("^"));
  square = square ? square : PRINTNAME(Rf_install("square"));
  SEXP name = STRING_ELT(name_, 0);
  SEXP kept = PROTECT(Rf_allocVector(VECSXP, 4));
  operand_t operands[2];
  operands[0] = read_operand(e1, kept, 0);
  operands[1] = read_operand(e2, kept, 1);
  const operand_t *decider = decides_spec(&operands[0], &operands[1])   ? &operands[0]
                             : decides_spec(&operands[1], &operands[0]) ? &operands[1]
                                                                        : NULL;
  if (!decider) {
    SEXP request = SET_VECTOR_ELT(kept, 2, FIELDS("name", "e1", "e2"));
    set_field(request, "name", name_);
    set_field(request, "e1", operands[0].value);
    set_field(request, "e2", operands[1].value);
    SET_VECTOR_ELT(kept, 3, call_package("operator_spec", request));
  }
  // The commonest power gets no code for the others.
  const bool squares = name == power && operands[1].node == R_NilValue && operands[1].length == 1 &&
                       !is_tracer(operands[1].value) && TYPEOF(operands[1].value) != CPLXSXP &&
                       Rf_asReal(operands[1].value) == 2;
  SEXP operation = squares ? operation_find(square, 1) : operation_find(name, 2);
  SEXP result =
      apply(operation, operands, decider ? spec_like(decider) : read_spec(VECTOR_ELT(kept, 3)));
  UNPROTECT(1);
  return result;
}
