// Makes the node for an elementwise operation on arrays and R values.
#include "../runtime/system/error.h"
#include "array.h"
#include "entries.h"
#include "graph.h"
#include "operation.h"
#include "vector.h"

// The members of a frame: the list that tells a result's length, shape and context. That of
// a compiled function also has its `loop_work`, as in node.h.
enum { FRAME_LENGTH, FRAME_SHAPE, FRAME_CONTEXT, FRAME_LOOP_WORK };

typedef struct {
  SEXP value;
  // R_NilValue for an R value. `value` protects it.
  SEXP node;
  value_type_t type;
  uint64_t length;
} operand_t;

static bool is_plain(SEXP x) {
  return (TYPEOF(x) == REALSXP || TYPEOF(x) == INTSXP || TYPEOF(x) == LGLSXP) && !Rf_isObject(x);
}

// `kept` is a list that protects what R code makes of other values.
static operand_t read_operand(SEXP x, SEXP kept, size_t i) {
  if (is_array(x) && array_vector(x) != R_NilValue) {
    SEXP node = array_node(x);
    return (operand_t){x, node, node_data(node)->type, node_data(node)->length};
  }
  // An array whose values are only on the host goes where the other operands are.
  if (!is_plain(x)) {
    x = SET_VECTOR_ELT(kept, (R_xlen_t)i, call_package("host_operand", x));
  }
  return (operand_t){x, R_NilValue, value_type_of(x), (uint64_t)XLENGTH(x)};
}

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

// An R double beside a float array does not widen it.
static value_type_t widest_type(const operation_t *operation, const operand_t *operands) {
  value_type_t of_arrays = VALUE_LOGICAL;
  value_type_t of_all = VALUE_LOGICAL;
  for (size_t i = 0; i < operation->arity; i++) {
    const value_type_t type = operation->fixed[i] == VALUE_TYPES ? operands[i].type : VALUE_LOGICAL;
    of_all = type > of_all ? type : of_all;
    of_arrays = operands[i].node != R_NilValue && type > of_arrays ? type : of_arrays;
  }
  return of_arrays == VALUE_FLOAT ? VALUE_FLOAT : of_all;
}

static value_type_t available_type(value_type_t type, const context_t *context) {
  return type == VALUE_DOUBLE && !context->fp64 ? VALUE_FLOAT : type;
}

// Has R code put an R vector on the device, in no wider a type than `wanted`.
static SEXP upload(const operand_t *operand, value_type_t wanted, SEXP context) {
  return upload_values(operand->value, wanted < operand->type ? wanted : operand->type, context);
}

static void attach(SEXP node, size_t i, const operand_t *operand) {
  node_t *data = node_data(node);
  if (is_table(operation_at(data->operation), i)) {
    graph_compute(operand->node);
    SET_VECTOR_ELT(node, NODE_OPERANDS + (R_xlen_t)i, operand->node);
    return;
  }
  if (operand->length == 0 || data->length == 0) {
    node_constants(node)[i] = NA_REAL;
    return;
  }
  if (operand->node == R_NilValue && operand->length == 1) {
    node_constants(node)[i] = Rf_asReal(operand->value);
    return;
  }
  const value_type_t fixed = operation_at(data->operation)->fixed[i];
  SEXP source = operand->node != R_NilValue
                    ? operand->node
                    : upload(operand, fixed == VALUE_TYPES ? (value_type_t)data->domain : fixed,
                             VECTOR_ELT(node, NODE_CONTEXT));
  if (operand->length != data->length) {
    source =
        graph_view(source, data->length, 0, &(term_t){operand->length, 1}, operand->length > 1);
  }
  SET_VECTOR_ELT(node, NODE_OPERANDS + (R_xlen_t)i, source);
}

static SEXP apply(SEXP name, const operand_t *operands, size_t count, uint64_t length, SEXP shape,
                  SEXP context_, uint64_t loop_work) {
  const size_t row = operation_find(name, count);
  PROTECT(shape);
  context_ = PROTECT(shared_context(operands, count, context_));
  const context_t *context = array_context(context_);
  const operation_t *operation = operation_at(row);
  const value_type_t widest = widest_type(operation, operands);
  const value_type_t type = available_type(operation->result[widest], context);
  const value_type_t domain = available_type(operation->domain[widest], context);
  if (type != operation->result[widest]) {
    call_package("warn_no_fp64", R_NilValue);
  }
  SEXP node = PROTECT(node_new(NODE_OPERATION, type, length, context_, count, 0));
  node_data(node)->operation = (uint16_t)row;
  node_data(node)->domain = (uint8_t)domain;
  node_data(node)->loop_work = loop_work;
  for (size_t i = 0; i < count; i++) {
    attach(node, i, &operands[i]);
  }
  graph_admit(node);
  UNPROTECT(3);
  return array_new(node, shape);
}

static uint64_t frame_length(SEXP frame) {
  return (uint64_t)Rf_asReal(VECTOR_ELT(frame, FRAME_LENGTH));
}

static uint64_t frame_loop_work(SEXP frame) {
  return XLENGTH(frame) > FRAME_LOOP_WORK ? (uint64_t)Rf_asReal(VECTOR_ELT(frame, FRAME_LOOP_WORK))
                                          : 0;
}

// `operands_` is a list. With no `frame`, the result is framed like the first, which is an array.
SEXP ffi_array_apply(SEXP name, SEXP operands_, SEXP frame) {
  const size_t count = (size_t)XLENGTH(operands_);
  operation_find(STRING_ELT(name, 0), count);
  SEXP kept = PROTECT(Rf_allocVector(VECSXP, (R_xlen_t)count));
  operand_t operands[MAX_OPERANDS] = {0};
  for (size_t i = 0; i < count; i++) {
    operands[i] = read_operand(VECTOR_ELT(operands_, (R_xlen_t)i), kept, i);
  }
  SEXP result = frame == R_NilValue
                    ? apply(STRING_ELT(name, 0), operands, count, operands[0].length,
                            array_shape(operands[0].value), R_NilValue, 0)
                    : apply(STRING_ELT(name, 0), operands, count, frame_length(frame),
                            VECTOR_ELT(frame, FRAME_SHAPE), VECTOR_ELT(frame, FRAME_CONTEXT),
                            frame_loop_work(frame));
  UNPROTECT(1);
  return result;
}

static bool have_same(SEXP x, SEXP y, SEXP attribute) {
  return R_compute_identical(Rf_getAttrib(x, attribute), Rf_getAttrib(y, attribute), 0);
}

// Whether the result of an operator is framed like the array `a`, whichever side that is on.
static bool decides_frame(const operand_t *a, const operand_t *b) {
  const uint32_t others = attribute_kinds(b->value);
  if (a->node == R_NilValue || (b->length != a->length && b->length != 1) ||
      (attribute_kinds(a->value) | others) & HAS_OTHER_ATTRIBUTES) {
    return false;
  }
  return !others || (a->length == b->length && have_same(a->value, b->value, R_DimSymbol) &&
                     have_same(a->value, b->value, R_DimNamesSymbol) &&
                     have_same(a->value, b->value, R_NamesSymbol));
}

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
  const operand_t *decider = decides_frame(&operands[0], &operands[1])   ? &operands[0]
                             : decides_frame(&operands[1], &operands[0]) ? &operands[1]
                                                                         : NULL;
  uint64_t length = decider ? decider->length : 0;
  SEXP shape = decider ? decider->value : R_NilValue;
  if (!decider) {
    SEXP request = SET_VECTOR_ELT(kept, 2, Rf_allocVector(VECSXP, 3));
    SET_VECTOR_ELT(request, 0, name_);
    SET_VECTOR_ELT(request, 1, operands[0].value);
    SET_VECTOR_ELT(request, 2, operands[1].value);
    SEXP frame = SET_VECTOR_ELT(kept, 3, call_package("operator_frame", request));
    length = frame_length(frame);
    shape = VECTOR_ELT(frame, FRAME_SHAPE);
  }
  // The commonest power gets no code for the others.
  const bool squares = name == power && operands[1].node == R_NilValue && operands[1].length == 1 &&
                       Rf_asReal(operands[1].value) == 2;
  SEXP result =
      apply(squares ? square : name, operands, squares ? 1 : 2, length, shape, R_NilValue, 0);
  UNPROTECT(1);
  return result;
}
