// Applies primitives to arrays, and shows R code the graph that this makes.
#include "../graph/activity.h"
#include "../graph/admit.h"
#include "../graph/call.h"
#include "../graph/dry_run.h"
#include "../graph/operation.h"
#include "../graph/reduction.h"
#include "../graph/view.h"
#include "../runtime/system/error.h"
#include "../runtime/system/fields.h"
#include "../runtime/system/scope.h"
#include "array.h"
#include "entries.h"

// Replaces each array in a list by one that has only its node, and so can never change. It does the
// same in plain lists within, up to that depth. The nodes go on the end of the pairlist `tail`.
// NOLINTNEXTLINE(misc-no-recursion): the depth bounds it
static SEXP take_operands(SEXP list, SEXP tail, int depth) {
  for (R_xlen_t i = 0; i < XLENGTH(list); i++) {
    SEXP x = VECTOR_ELT(list, i);
    if (is_array(x)) {
      tail = SETCDR(tail, Rf_cons(array_node(x), R_NilValue));
      SET_VECTOR_ELT(list, i, array_new(CAR(tail), array_shape(x)));
    } else if (depth > 0 && TYPEOF(x) == VECSXP && !Rf_isObject(x)) {
      tail = take_operands(SET_VECTOR_ELT(list, i, Rf_shallow_duplicate(x)), tail, depth - 1);
    }
  }
  return tail;
}

// Gives a list of one member.
static SEXP list_of(SEXP member) {
  SEXP list = Rf_allocVector(VECSXP, 1);
  SET_VECTOR_ELT(list, 0, member);
  return list;
}

// Does the work of apply_primitive(). `specs_` is what the primitive's `result` gave.
SEXP ffi_primitive_apply(SEXP primitive, SEXP arguments_, SEXP specs_) {
  const bool is_eager = field_flag(primitive, "is_eager");
  if (is_eager) {
    check_not_dry_run();
  }
  SEXP arguments = PROTECT(Rf_shallow_duplicate(arguments_));
  SEXP head = PROTECT(Rf_cons(R_NilValue, R_NilValue));
  take_operands(arguments, head, 1);
  for (SEXP rest = CDR(head); !field_flag(primitive, "takes_complex") && rest != R_NilValue;
       rest = CDR(rest)) {
    check_not_complex(node_data(CAR(rest))->type);
  }
  // The R values of an eager primitive would lose a derivative unseen.
  const bool may_lose = is_eager && field(primitive, "derivative") == R_NilValue;
  for (SEXP rest = CDR(head); may_lose && rest != R_NilValue; rest = CDR(rest)) {
    activity_check_read(CAR(rest));
  }
  if (specs_ == R_NilValue) {
    SEXP outcome = primitive_lower(primitive, arguments);
    UNPROTECT(2);
    return outcome;
  }
  const bool is_single = Rf_isNumeric(field(specs_, "length"));
  SEXP specs = PROTECT(is_single ? list_of(specs_) : specs_);
  SEXP context = CDR(head) != R_NilValue ? VECTOR_ELT(CADR(head), NODE_CONTEXT)
                                         : field(VECTOR_ELT(specs, 0), "context");
  array_context(context);
  SEXP call = PROTECT(call_new(primitive, arguments, CDR(head), specs, context));
  SEXP results = PROTECT(Rf_allocVector(VECSXP, XLENGTH(specs)));
  for (R_xlen_t i = 0; i < XLENGTH(specs); i++) {
    SET_VECTOR_ELT(results, i, call_result_new(call, (size_t)i));
  }
  SEXP outcome = PROTECT(admit_call(call, results, is_eager));
  SEXP answer = PROTECT(is_single ? results : Rf_shallow_duplicate(is_eager ? outcome : specs));
  SEXP names = Rf_getAttrib(specs, R_NamesSymbol);
  for (R_xlen_t i = 0; i < XLENGTH(specs); i++) {
    SEXP array = array_new(VECTOR_ELT(results, i), field(VECTOR_ELT(specs, i), "shape"));
    if (is_single) {
      answer = array;
    } else {
      set_field(answer, CHAR(STRING_ELT(names, i)), array);
    }
  }
  UNPROTECT(7);
  return answer;
}

// Makes the gather of an array that is not empty, at an array of integers or doubles.
SEXP ffi_array_gather(SEXP x, SEXP positions) {
  SEXP source = PROTECT(array_node(x));
  SEXP node = admit_node(gather_new(source, PROTECT(array_node(positions))));
  UNPROTECT(2);
  return array_new(node, R_NilValue);
}

// Makes a view of an array. `extents` and `strides` are double vectors, and must stay inside it.
SEXP ffi_array_view(SEXP x, SEXP length_, SEXP offset, SEXP extents, SEXP strides, SEXP shape) {
  SEXP operand = PROTECT(array_node(x));
  const uint64_t length = (uint64_t)Rf_asReal(length_);
  term_t *terms = scope_allocate((size_t)XLENGTH(extents), sizeof *terms);
  size_t n_terms = 0;
  double first = Rf_asReal(offset);
  double last = first;
  for (R_xlen_t i = 0; length > 0 && i < XLENGTH(extents); i++) {
    const double span = (REAL_ELT(extents, i) - 1) * REAL_ELT(strides, i);
    *(span < 0 ? &first : &last) += span;
    if (REAL_ELT(extents, i) > 1) {
      terms[n_terms++] =
          (term_t){(uint64_t)REAL_ELT(extents, i), (uint64_t)(int64_t)REAL_ELT(strides, i)};
    }
  }
  if (length > 0 && !(first >= 0 && last < (double)node_data(operand)->length)) {
    fail_changed_slots();
  }
  SEXP node = admit_node(
      view_new(operand, length, length > 0 ? (uint64_t)Rf_asReal(offset) : 0, terms, n_terms));
  UNPROTECT(1);
  return array_new(node, shape);
}

// Lists the arguments of a view, by the names that view() in R has for them.
static SEXP view_arguments(SEXP node) {
  const node_t *data = node_data(node);
  SEXP list = PROTECT(FIELDS("x", "extents", "strides", "length", "offset"));
  set_field(list, "x", array_new(node_operand(node, 0), R_NilValue));
  SEXP extents = set_field(list, "extents", Rf_allocVector(REALSXP, data->n_terms));
  SEXP strides = set_field(list, "strides", Rf_allocVector(REALSXP, data->n_terms));
  for (size_t i = 0; i < data->n_terms; i++) {
    REAL(extents)[i] = (double)data->terms[i].extent;
    REAL(strides)[i] = (double)(int64_t)data->terms[i].stride;
  }
  set_field(list, "length", Rf_ScalarReal((double)data->length));
  set_field(list, "offset", Rf_ScalarReal((double)data->offset));
  UNPROTECT(1);
  return list;
}

// Lists the operands of an operation or a gather: arrays without a shape, and R's numbers.
static SEXP operand_list(SEXP node) {
  SEXP list = PROTECT(Rf_allocVector(VECSXP, node_data(node)->n_operands));
  for (size_t i = 0; i < node_data(node)->n_operands; i++) {
    SEXP operand = node_operand(node, i);
    SET_VECTOR_ELT(list, (R_xlen_t)i,
                   operand == R_NilValue ? Rf_ScalarReal(node_constants(node)[i])
                                         : array_new(operand, R_NilValue));
  }
  UNPROTECT(1);
  return list;
}

// Lists the arguments of an update, by the names that replace_slice() in R has for them.
static SEXP update_arguments(SEXP node) {
  SEXP list = PROTECT(FIELDS("x", "ranges", "value"));
  set_field(list, "x", array_new(node_operand(node, 0), R_NilValue));
  set_field(list, "value", array_new(node_operand(node, 1), R_NilValue));
  const int count = (int)node_data(node)->n_terms;
  double *numbers = REAL(set_field(list, "ranges", Rf_allocMatrix(REALSXP, 4, count)));
  for (const slice_t *slice = node_slices(node); slice < node_slices(node) + count; slice++) {
    *numbers++ = (double)slice->extent;
    *numbers++ = (double)slice->first + 1;
    *numbers++ = (double)slice->count;
    *numbers++ = (double)slice->by;
  }
  UNPROTECT(1);
  return list;
}

// Lists the arguments of a reduction, by the names that reduction_of() in R has for them.
// The `x` of a dot product is a list of two.
static SEXP reduction_arguments(SEXP node) {
  const reduction_t *reduction = node_reduction(node);
  SEXP list = PROTECT(FIELDS("x", "reducer", "count", "of_rows", "skips_na"));
  SEXP operands = set_field(list, "x", operand_list(node));
  set_field(list, "x", XLENGTH(operands) > 1 ? operands : VECTOR_ELT(operands, 0));
  set_field(list, "reducer", Rf_mkString(reducer_names[reduction->method.reducer]));
  set_field(list, "count", Rf_ScalarReal((double)node_data(node)->length));
  set_field(list, "of_rows", Rf_ScalarLogical(reduction->of_rows));
  set_field(list, "skips_na", Rf_ScalarLogical(reduction->method.skips_na));
  UNPROTECT(1);
  return list;
}

// The primitives that R code finds by name, and what lists the arguments of each.
static const struct {
  const char *name;
  SEXP (*arguments)(SEXP node);
} named_kinds[] = {[NODE_VIEW] = {"view", view_arguments},
                   [NODE_GATHER] = {"gather", operand_list},
                   [NODE_UPDATE] = {"update", update_arguments},
                   [NODE_REDUCTION] = {"reduce", reduction_arguments}};

// Does the work of origin_of(). The `primitive` of one of `named_kinds` is only its name.
SEXP ffi_describe_node(SEXP x) {
  SEXP node = PROTECT(array_node(x));
  const node_t *data = node_data(node);
  SEXP maker = data->kind == NODE_RESULT ? node_operand(node, 0) : node;
  if (data->kind == NODE_INPUT ||
      ((data->is_stored || node_has_parts(data)) && !data->keeps_operands) ||
      (node_data(maker)->is_stored && !node_data(maker)->keeps_operands)) {
    UNPROTECT(1);
    return R_NilValue;
  }
  SEXP origin = PROTECT(FIELDS("primitive", "arguments", "result"));
  set_field(origin, "result",
            Rf_ScalarInteger(data->kind == NODE_RESULT ? (int)data->result + 1 : 1));
  if (data->kind == NODE_RESULT) {
    set_field(origin, "primitive", call_member(maker, CALL_PRIMITIVE));
    set_field(origin, "arguments", call_member(maker, CALL_ARGUMENTS));
  } else {
    set_field(origin, "primitive",
              data->kind == NODE_OPERATION
                  ? VECTOR_ELT(VECTOR_ELT(node, NODE_DEFINITION), OPERATION_DEFINITION)
                  : Rf_mkString(named_kinds[data->kind].name));
    set_field(origin, "arguments",
              data->kind == NODE_OPERATION ? operand_list(node)
                                           : named_kinds[data->kind].arguments(node));
  }
  UNPROTECT(2);
  return origin;
}

// Starts or ends a transformation, for with_operands_kept().
SEXP ffi_count_transformation(SEXP starts) {
  nodes_count_transformation(Rf_asLogical(starts) == TRUE);
  return R_NilValue;
}
