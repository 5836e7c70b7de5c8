#include "array.h"

#include "../runtime/objects/handle.h"
#include "../runtime/system/error.h"
#include "../runtime/system/scope.h"
#include "../runtime/system/state_box.h"
#include "download.h"
#include "entries.h"
#include "vector.h"

#include <Rversion.h>

static SEXP empty_array;
static SEXP array_class;
static SEXP pointer_symbol;
static SEXP shape_symbol;
static SEXP kept_class_symbol;

void array_init(SEXP prototype) {
  R_PreserveObject(prototype);
  empty_array = prototype;
  array_class = Rf_getAttrib(prototype, R_ClassSymbol);
  pointer_symbol = Rf_install("pointer");
  shape_symbol = Rf_install("shape");
  kept_class_symbol = Rf_install("r_class");
}

static bool holds_values(SEXP x) {
  return TYPEOF(x) == REALSXP || TYPEOF(x) == INTSXP || TYPEOF(x) == LGLSXP;
}

bool is_array(SEXP x) {
  if (!Rf_isObject(x)) {
    return false;
  }
  if (Rf_getAttrib(x, R_ClassSymbol) == array_class || Rf_inherits(x, "cl_array")) {
    return true;
  }
  // Not every release of R has Rf_inherits() follow S4 inheritance.
  return Rf_isS4(x) && (holds_values(x) || Rf_getAttrib(x, pointer_symbol) != R_NilValue) &&
         Rf_asLogical(call_package("extends_array", x));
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
  if (!holds_values(shape)) {
    SHALLOW_DUPLICATE_ATTRIB(x, empty_array);
  }
  set_shape(x, shape);
  if (holds_values(shape) && (!Rf_isS4(x) || Rf_getAttrib(x, R_ClassSymbol) != array_class)) {
    Rf_setAttrib(x, R_ClassSymbol, array_class);
    x = Rf_asS4(x, TRUE, 0);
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
    SHALLOW_DUPLICATE_ATTRIB(vector, empty_array);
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
  SEXP node = scope_protect(upload_values(PROTECT(copy_values(x)), value_type_of(x), R_NilValue));
  UNPROTECT(1);
  return node;
}

SEXP array_shape(SEXP x) {
  return TYPEOF(x) == S4SXP ? call_package("attributes_of", x) : x;
}

static SEXP note_attribute(SEXP name, SEXP value, void *data) {
  (void)value;
  uint32_t *kinds = data;
  if (name == R_DimSymbol || name == R_DimNamesSymbol || name == R_NamesSymbol) {
    *kinds |= HAS_SHAPE;
  } else if (name != R_ClassSymbol) {
    *kinds |= HAS_OTHER_ATTRIBUTES;
  }
  return NULL;
}

uint32_t attribute_kinds(SEXP x) {
  uint32_t kinds = 0;
#if R_VERSION >= R_Version(4, 6, 0)
  R_mapAttrib(x, note_attribute, &kinds);
#else
  for (SEXP rest = ATTRIB(x); rest != R_NilValue; rest = CDR(rest)) {
    note_attribute(TAG(rest), CAR(rest), &kinds);
  }
#endif
  return kinds;
}

// Gives the values of an array or of its vector, in a vector that nothing else has.
static SEXP bare_values(SEXP x, bool lazily) {
  SEXP vector = array_vector(x);
  if (vector == R_NilValue) {
    return holds_values(x) ? copy_values(x) : Rf_shallow_duplicate(x);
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

// The number of the type, from 1, of an array that has a vector. It needs no device.
SEXP ffi_array_type(SEXP x) {
  return Rf_ScalarInteger((int)vector_type(array_vector(x)) + 1);
}

// Where the values are: on the "device", on the "host", or on "both". Those that were read from
// "disk" are on the host until their first use.
SEXP ffi_array_place(SEXP x) {
  SEXP vector = array_vector(x);
  return Rf_mkString(vector == R_NilValue                   ? "host"
                     : vector_host(vector) == R_NilValue    ? "device"
                     : R_altrep_data1(vector) == R_NilValue ? "disk"
                                                            : "both");
}

SEXP ffi_array_reshape(SEXP x, SEXP shape) {
  return array_new(array_node(x), shape);
}

// The list of the dimensions and names of an array, a sparse matrix or an R value.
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

// Whether two lists have the same members, where arrays count as the same if their nodes are. It
// reads no values, as identical() would.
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
  const bool is_narrowed = TYPEOF(x) == REALSXP && !array_context(context)->fp64;
  SEXP node = node_new(NODE_STORED, is_narrowed ? VALUE_FLOAT : value_type_of(x), 0, context, 0, 0);
  UNPROTECT(1);
  return node;
}

// `type` counts from 1.
SEXP ffi_array_facts(SEXP x) {
  const char *names[] = {"type", "context", "stored", ""};
  SEXP node = PROTECT(sample_node(x));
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
