#include "value.h"

#include "../array/array.h"
#include "../array/download.h"
#include "../array/tracer.h"
#include "../array/vector.h"
#include "../graph/schedule.h"
#include "../graph/tape.h"
#include "../runtime/memory/allocator.h"
#include "entries.h"
#include "garbage.h"
#include "pattern.h"

// Tells whether any R value is a device value.
static bool is_device_value(SEXP x) {
  return vector_within(x) != R_NilValue && !is_array(x);
}

// Tells whether a node is worth computing before anything asks for it. A huge one that is made from
// little may be meant for a reduction.
static bool is_worth_computing(SEXP node) {
  const node_t *data = node_data(node);
  return (node_bytes(data) <= SMALL_BYTES || node_bytes(data) <= data->notes.cost.retained_bytes) &&
         allocator_has_room(node_context(node), 2 * node_bytes(data));
}

// NOLINTBEGIN(misc-no-recursion): R checks the stack

// Adds the nodes within a value that are not stored to a pairlist, after its head. `unread` gets
// the vectors of its device values likewise.
static void find_nodes(SEXP x, SEXP head, SEXP unread, bool is_result) {
  R_CheckStack();
  SEXP vector = vector_within(x);
  if (vector != R_NilValue && vector_host(vector) == R_NilValue) {
    SEXP node = vector_node(vector);
    if (!node_data(node)->is_stored && (!is_array(x) || (is_result && is_worth_computing(node)))) {
      SETCDR(head, Rf_cons(node, CDR(head)));
    }
    if (!is_array(x)) {
      SETCDR(unread, Rf_cons(vector, CDR(unread)));
    }
  }
  for (R_xlen_t i = TYPEOF(x) == VECSXP ? XLENGTH(x) : 0; i-- > 0;) {
    find_nodes(VECTOR_ELT(x, i), head, unread, is_result);
  }
}

// Gives a vector's values, as plain_value() does, with attributes that may not be plain yet.
static SEXP plain_vector(SEXP x, bool spares) {
  if (is_tracer(x)) {
    tracer_note_read(x);
    if (tracer_is_unchanged(x)) {
      return tracer_values(x);
    }
    SEXP copy = PROTECT(copy_values(tracer_values(x)));
    SHALLOW_DUPLICATE_ATTRIB(copy, x);
    UNPROTECT(1);
    return copy;
  }
  if (is_device_value(x)) {
    return array_values(x, false);
  }
  if (spares && vector_within(x) != R_NilValue && R_altrep_data1(vector_within(x)) != R_NilValue) {
    garbage_spare(vector_any_node(vector_within(x)));
  }
  return x;
}

// Does the work of plain_value(), and gives the value itself if it is plain.
static SEXP made_plain(SEXP x, bool spares) {
  if (!Rf_isVector(x) && TYPEOF(x) != S4SXP) {
    return x;
  }
  R_CheckStack();
  PROTECT_INDEX index = 0;
  SEXP plain = plain_vector(x, spares);
  PROTECT_WITH_INDEX(plain, &index);
  bool is_own = false;
  for (R_xlen_t i = 0; TYPEOF(x) == VECSXP && i < XLENGTH(x); i++) {
    SEXP part = PROTECT(made_plain(VECTOR_ELT(x, i), spares));
    if (part != VECTOR_ELT(x, i)) {
      REPROTECT(plain = is_own ? plain : Rf_shallow_duplicate(x), index);
      is_own = true;
      SET_VECTOR_ELT(plain, i, part);
    }
    UNPROTECT(1);
  }
  for (SEXP rest = PROTECT(attribute_pairs(plain)); rest != R_NilValue; rest = CDR(rest)) {
    SEXP part = PROTECT(made_plain(CAR(rest), spares));
    if (part != CAR(rest)) {
      REPROTECT(plain = is_own ? plain : Rf_shallow_duplicate(plain), index);
      is_own = true;
      set_attribute(plain, TAG(rest), part);
    }
    UNPROTECT(1);
  }
  UNPROTECT(2);
  return plain;
}

// NOLINTEND(misc-no-recursion)

// Brings the short ones among a list of vectors to the host, with one wait for all.
static void fetch_together(SEXP vectors) {
  SEXP nodes = PROTECT(Rf_allocVector(VECSXP, XLENGTH(vectors)));
  for (R_xlen_t i = 0; i < XLENGTH(vectors); i++) {
    SET_VECTOR_ELT(nodes, i, vector_node(VECTOR_ELT(vectors, i)));
  }
  SEXP values = PROTECT(download_together(nodes));
  for (R_xlen_t i = 0; i < XLENGTH(vectors); i++) {
    if (VECTOR_ELT(values, i) != R_NilValue && vector_host(VECTOR_ELT(vectors, i)) == R_NilValue) {
      vector_take_host(VECTOR_ELT(vectors, i), VECTOR_ELT(values, i));
    }
  }
  UNPROTECT(2);
}

SEXP plain_value(SEXP x, purpose_t purpose) {
  PROTECT(x);
  SEXP head = PROTECT(Rf_cons(R_NilValue, R_NilValue));
  SEXP unread = PROTECT(Rf_cons(R_NilValue, R_NilValue));
  find_nodes(x, head, unread, purpose == FOR_RESULT);
  // One alone is left to fuse with what uses it, or is computed as it is read.
  if (Rf_length(CDR(head)) > 1) {
    schedule_compute_all(PROTECT(Rf_PairToVectorList(CDR(head))));
    UNPROTECT(1);
  }
  if (Rf_length(CDR(unread)) > 1) {
    fetch_together(PROTECT(Rf_PairToVectorList(CDR(unread))));
    UNPROTECT(1);
  }
  x = made_plain(x, purpose != FOR_OWN_CALL);
  UNPROTECT(3);
  return x;
}

// Calls plain_value().
SEXP ffi_plain_value(SEXP x, SEXP is_result) {
  return plain_value(x, Rf_asLogical(is_result) ? FOR_RESULT : FOR_CALL);
}

// Gives the device value that an array stands for.
SEXP ffi_device_value(SEXP x) {
  SEXP value = PROTECT(vector_new(PROTECT(array_node(x))));
  SHALLOW_DUPLICATE_ATTRIB(value, x);
  Rf_setAttrib(value, R_ClassSymbol, R_NilValue);
  value = Rf_asS4(value, FALSE, 0);
  UNPROTECT(2);
  return value;
}

// Gives the array of a device value, and any other R value itself.
SEXP ffi_device_value_array(SEXP x) {
  return is_device_value(x) ? array_new(vector_node(vector_within(x)), x) : x;
}

// Says of each member of a list whether it is an "array", a "device" value, a "tracer", or "plain".
SEXP ffi_is_traced(SEXP values) {
  SEXP kinds = PROTECT(Rf_allocVector(STRSXP, XLENGTH(values)));
  for (R_xlen_t i = 0; i < XLENGTH(values); i++) {
    SEXP x = VECTOR_ELT(values, i);
    SET_STRING_ELT(kinds, i,
                   Rf_mkChar(is_array(x)          ? "array"
                             : is_device_value(x) ? "device"
                             : is_tracer(x)       ? "tracer"
                                                  : "plain"));
  }
  UNPROTECT(1);
  return kinds;
}
