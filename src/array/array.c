#include "array.h"

#include "../graph/operation.h"
#include "../graph/schedule.h"
#include "../graph/tape.h"
#include "../runtime/memory/allocator.h"
#include "../runtime/objects/handle.h"
#include "../runtime/system/error.h"
#include "../runtime/system/fields.h"
#include "../runtime/system/scope.h"
#include "../runtime/system/state_box.h"
#include "download.h"
#include "entries.h"
#include "upload.h"
#include "vector.h"

#include <Rversion.h>

// The slots of format 1, and the attribute that has the class of a table or a time series.
static SEXP pointer_symbol;
static SEXP shape_symbol;
static SEXP kept_class_symbol;

// Sets the layer up at load. `prototype` is for class_init(), `wrappers` for
// vector_learn_wrappers(), and the other two are R's tables.
SEXP ffi_array_setup(SEXP prototype, SEXP wrappers, SEXP types, SEXP operations) {
  pointer_symbol = Rf_install("pointer");
  shape_symbol = Rf_install("shape");
  kept_class_symbol = Rf_install("r_class");
  elements_load(types);
  operations_load(operations);
  class_init(prototype);
  deferred_work = schedule_make_room;
  drop_kept = uploads_drop;
  vector_learn_wrappers(wrappers);
  return R_NilValue;
}

// Tells whether an R value is a vector of a type that arrays have.
static bool holds_values(SEXP x) {
  return element_of_vector(x) != NO_ELEMENT;
}

// Adds a shape, as array_new() takes it, to a vector that has no attributes or only the class.
static void set_shape(SEXP x, SEXP shape) {
  if (TYPEOF(shape) == VECSXP) {
    SEXP names = Rf_getAttrib(shape, R_NamesSymbol);
    for (R_xlen_t i = 0; i < XLENGTH(shape); i++) {
      Rf_setAttrib(x, Rf_installTrChar(STRING_ELT(names, i)), VECTOR_ELT(shape, i));
    }
  } else if (shape != R_NilValue) {
    SHALLOW_DUPLICATE_ATTRIB(x, shape);
  }
}

SEXP array_new(SEXP node, SEXP shape) {
  PROTECT(shape);
  SEXP x = PROTECT(vector_new(PROTECT(node)));
  if (holds_values(shape)) {
    set_shape(x, shape);
    x = class_add(x);
  } else {
    class_set_only(x);
    set_shape(x, shape);
  }
  UNPROTECT(3);
  return x;
}

SEXP array_vector(SEXP x) {
  if (TYPEOF(x) != S4SXP) {
    return vector_within(x);
  }
  SEXP pointer = Rf_getAttrib(x, pointer_symbol);
  if (TYPEOF(pointer) != EXTPTRSXP) {
    return R_NilValue;
  }
  if (vector_within(R_ExternalPtrProtected(pointer)) == R_NilValue) {
    SEXP vector = PROTECT(vector_restore(state_box_state(R_ExternalPtrProtected(pointer))));
    class_set_only(vector);
    R_SetExternalPtrProtected(pointer, vector);
    UNPROTECT(1);
  }
  return R_ExternalPtrProtected(pointer);
}

// Gives an array's vector as array_vector() does, and refuses anything that has no numbers.
static SEXP checked_vector(SEXP x) {
  SEXP vector = is_array(x) ? array_vector(x) : R_NilValue;
  if (vector == R_NilValue && !(is_array(x) && holds_values(x))) {
    call_package("fail_not_array", x);
  }
  return vector;
}

SEXP array_node(SEXP x) {
  SEXP vector = checked_vector(x);
  if (vector != R_NilValue) {
    SEXP node = vector_node(vector);
    // If the device is lost, the call must fail now, while base R could still take it over.
    if (vector_host(vector) != R_NilValue) {
      node_context(node);
    }
    return node;
  }
  SEXP node =
      scope_protect(upload_values(PROTECT(copy_values(x)), element_of_vector(x), R_NilValue));
  UNPROTECT(1);
  return node;
}

SEXP array_shape(SEXP x) {
  return TYPEOF(x) == S4SXP ? call_package("attributes_of", x) : x;
}

// Adds the kind of one attribute to the bits at `data`.
static SEXP note_attribute(SEXP name, SEXP value, void *data) {
  (void)value;
  uint32_t *kinds = data;
  if (name == R_DimSymbol || name == R_DimNamesSymbol || name == R_NamesSymbol) {
    *kinds |= name == R_DimSymbol ? HAS_DIM : HAS_NAMES;
  } else if (name != R_ClassSymbol) {
    *kinds |= HAS_OTHER_ATTRIBUTES;
  }
  return NULL;
}

void each_attribute(SEXP x, SEXP (*visit)(SEXP name, SEXP value, void *data), void *data) {
#if R_VERSION >= R_Version(4, 6, 0)
  R_mapAttrib(x, visit, data);
#else
  for (SEXP rest = ATTRIB(x); rest != R_NilValue; rest = CDR(rest)) {
    visit(TAG(rest), CAR(rest), data);
  }
#endif
}

uint32_t attribute_kinds(SEXP x) {
  uint32_t kinds = 0;
  each_attribute(x, note_attribute, &kinds);
  return kinds;
}

// Gives the values of an array or of its vector, in a vector that nothing else has.
static SEXP bare_values(SEXP x, bool lazily) {
  SEXP vector = array_vector(x);
  if (vector == R_NilValue) {
    return holds_values(x) ? copy_values(x) : Rf_shallow_duplicate(x);
  }
  if (!lazily || vector_host(vector) != R_NilValue) {
    vector_note_read(vector);
  }
  if (vector_host(vector) != R_NilValue) {
    return copy_values(vector_host(vector));
  }
  return lazily ? vector_copy(vector) : download_asked(vector_node(vector));
}

SEXP array_values(SEXP x, bool lazily) {
  if (TYPEOF(x) == S4SXP) {
    checked_vector(x);
  }
  SEXP values = PROTECT(bare_values(x, lazily));
  if (holds_values(values)) {
    set_shape(values, PROTECT(array_shape(x)));
    UNPROTECT(1);
  }
  if (is_array(x)) {
    const bool has_others = XLENGTH(Rf_getAttrib(x, R_ClassSymbol)) > 1;
    SEXP class = PROTECT(has_others ? call_package("other_classes", x)
                                    : Rf_getAttrib(values, kept_class_symbol));
    Rf_setAttrib(values, R_ClassSymbol, class);
    UNPROTECT(1);
    Rf_setAttrib(values, kept_class_symbol, R_NilValue);
  }
  values = Rf_asS4(values, FALSE, 0);
  UNPROTECT(1);
  return values;
}

void fail_changed_slots(void) {
  fail("argument", "The array's dimensions do not match its length. Its slots were changed.");
}

// Calls is_array().
SEXP ffi_is_array(SEXP x) {
  return Rf_ScalarLogical(is_array(x));
}

// Calls array_values().
SEXP ffi_array_values(SEXP x, SEXP lazily) {
  return array_values(x, Rf_asLogical(lazily) == TRUE);
}

// Brings the values to the host, as R's own reading would.
SEXP ffi_array_fetch(SEXP x) {
  if (array_vector(x) != R_NilValue) {
    (void)DATAPTR_RO(array_vector(x));
  }
  return R_NilValue;
}

// Names the type of an array that has a vector. It needs no device.
SEXP ffi_array_type(SEXP x) {
  return element_types[vector_type(array_vector(x))].name;
}

// Says where the values are: on the "device", on the "host", or on "both". Those that were read
// from "disk" are on the host until their first use.
SEXP ffi_array_place(SEXP x) {
  SEXP vector = array_vector(x);
  return Rf_mkString(vector == R_NilValue                   ? "host"
                     : vector_host(vector) == R_NilValue    ? "device"
                     : R_altrep_data1(vector) == R_NilValue ? "disk"
                                                            : "both");
}

// Gives an array's values with another shape, as array_new() takes it.
SEXP ffi_array_reshape(SEXP x, SEXP shape) {
  return array_new(array_node(x), shape);
}

// Lists the dimensions and names of an array, a sparse matrix or an R value.
SEXP ffi_array_shape(SEXP x) {
  if (TYPEOF(x) == S4SXP && TYPEOF(Rf_getAttrib(x, shape_symbol)) == VECSXP) {
    return Rf_getAttrib(x, shape_symbol);
  }
  const SEXP symbols[] = {R_DimSymbol, R_DimNamesSymbol, R_NamesSymbol};
  // The names of a one-dimensional array are its dimnames.
  const size_t n_symbols = Rf_xlength(Rf_getAttrib(x, R_DimSymbol)) == 1 ? 2 : 3;
  R_xlen_t count = 0;
  for (size_t i = 0; i < n_symbols; i++) {
    count += Rf_getAttrib(x, symbols[i]) != R_NilValue;
  }
  SEXP shape = PROTECT(Rf_allocVector(VECSXP, count));
  SEXP names = PROTECT(Rf_allocVector(STRSXP, count));
  for (size_t i = n_symbols; i-- > 0;) {
    if (Rf_getAttrib(x, symbols[i]) != R_NilValue) {
      SET_STRING_ELT(names, --count, PRINTNAME(symbols[i]));
      SET_VECTOR_ELT(shape, count, Rf_getAttrib(x, symbols[i]));
    }
  }
  if (XLENGTH(shape) > 0) {
    Rf_setAttrib(shape, R_NamesSymbol, names);
  }
  UNPROTECT(2);
  return shape;
}

// Tells whether two lists have the same members, where arrays count as the same if their nodes are.
// It reads no values, as identical() would.
SEXP ffi_array_same(SEXP a, SEXP b) {
  bool same = Rf_xlength(a) == Rf_xlength(b);
  for (R_xlen_t i = 0; same && i < Rf_xlength(a); i++) {
    SEXP x = VECTOR_ELT(a, i);
    SEXP y = VECTOR_ELT(b, i);
    same = x == y || (is_array(x) && is_array(y) ? array_node(x) == array_node(y)
                                                 : R_compute_identical(x, y, 0));
  }
  return Rf_ScalarLogical(same);
}

// Gives an array's length, without dispatch.
SEXP ffi_array_length(SEXP x) {
  const R_xlen_t length = Rf_xlength(TYPEOF(x) == S4SXP ? array_vector(x) : x);
  return length <= INT32_MAX ? Rf_ScalarInteger((int)length) : Rf_ScalarReal((double)length);
}

// Gives a node with the type and context of an array, and uploads nothing that would not be kept.
static SEXP sample_node(SEXP x) {
  SEXP vector = checked_vector(x);
  if (vector != R_NilValue) {
    return vector_any_node(vector);
  }
  SEXP context = PROTECT(call_package("as_context", R_NilValue));
  const element_t type = element_available(element_of_vector(x), array_context(context));
  SEXP node = node_new(NODE_INPUT, type, 0, context, 0, 0);
  UNPROTECT(1);
  return node;
}

// Gives the list of an array's `type` and `context`.
SEXP ffi_array_facts(SEXP x) {
  static SEXP names;
  if (!names) {
    names = Rf_getAttrib(PROTECT(FIELDS("type", "context")), R_NamesSymbol);
    R_PreserveObject(names);
    MARK_NOT_MUTABLE(names);
    UNPROTECT(1);
  }
  SEXP node = PROTECT(sample_node(x));
  SEXP facts = PROTECT(Rf_allocVector(VECSXP, 2));
  Rf_setAttrib(facts, R_NamesSymbol, names);
  set_field(facts, "type", element_types[node_data(node)->type].name);
  set_field(facts, "context", VECTOR_ELT(node, NODE_CONTEXT));
  UNPROTECT(2);
  return facts;
}

// Tells whether a tape is recording.
SEXP ffi_is_recording(void) {
  return Rf_ScalarLogical(is_recording);
}

// Does the work of input_array(). A `type` of NULL is the widest that the buffer's scalars hold.
SEXP ffi_array_of_buffer(SEXP buffer_, SEXP type, SEXP shape) {
  const buffer_t *buffer = handle_get(buffer_, KIND_BUFFER, "`x`");
  return array_new(node_of_buffer(buffer_, type == R_NilValue
                                               ? element_of_scalar(buffer->type.scalar)
                                               : element_named(CHAR(STRING_ELT(type, 0)))),
                   shape);
}

// Does the work of upload_once().
SEXP ffi_upload_operand(SEXP values, SEXP type, SEXP context) {
  SEXP shape = PROTECT(ffi_array_shape(values));
  SEXP array =
      array_new(upload_operand(values, element_named(CHAR(STRING_ELT(type, 0))), context), shape);
  UNPROTECT(1);
  return array;
}
