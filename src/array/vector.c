// A vector's first datum is its node, or NULL if it was read from disk and has not been used. Its
// second is NULL until the host has to do with it, and then its mirror: what the host has of it.
#include "vector.h"

#include "../graph/activity.h"
#include "../graph/tape.h"
#include "../runtime/system/count.h"
#include "../runtime/system/error.h"
#include "../runtime/system/fields.h"
#include "../runtime/system/scope.h"
#include "class.h"
#include "digest.h"
#include "download.h"

#include <R_ext/Altrep.h>
#include <string.h>

// The members of a mirror.
enum {
  // A raw vector that holds a mirror_t.
  MIRROR_STATE,
  // All the values, as an ordinary vector.
  MIRROR_VALUES,
  // Until then, the window of them that was last read.
  MIRROR_WINDOW,
  // For a copy: the vector that it was made from, so that one download serves both.
  MIRROR_ORIGIN,
  // What was read from disk, if it has no usable values.
  MIRROR_SAVED,
  MIRROR_MEMBERS
};

typedef struct {
  // Those of a vector that has no node.
  element_t type;
  R_xlen_t length;
  R_xlen_t window_first;
  size_t n_windows;
  // Whether R has had a pointer to the values: of any kind, a writable one, and a writable one
  // since they were last compared with the digest.
  bool is_lent;
  bool is_exposed;
  bool is_touched;
  bool is_copy;
  // That of the node's values, once the host's are exposed.
  uint64_t digest;
} mirror_t;

// Single elements come in windows, unless the array is short or the reading looks like a scan. R's
// own scans take regions of SCAN_REGION.
enum { WINDOW = 1024, MAX_WINDOWS = 32, SHORT_LENGTH = 4096, SCAN_REGION = 512 };

// C code may keep a pointer, and write later. It may do so by right only to a copy that it has
// made, but up to this length any vector is cheap to check at each use.
enum { ALWAYS_CHECKED_LENGTH = 1 << 17 };

// Ours and R's wrappers, by SEXPTYPE.
static R_altrep_class_t classes[CPLXSXP + 1];
static SEXP wrapper_classes[CPLXSXP + 1];

SEXP vector_new(SEXP node) {
  return R_new_altrep(classes[element_types[node_data(node)->type].r_type], node, R_NilValue);
}

SEXP vector_within(SEXP x) {
  if (!ALTREP(x) || element_of_vector(x) == NO_ELEMENT) {
    return R_NilValue;
  }
  while (ALTREP(x) && ALTREP_CLASS(x) == wrapper_classes[TYPEOF(x)]) {
    x = R_altrep_data1(x);
  }
  return ALTREP(x) && R_altrep_inherits(x, classes[TYPEOF(x)]) ? x : R_NilValue;
}

void vector_learn_wrappers(SEXP samples) {
  for (R_xlen_t i = 0; i < XLENGTH(samples); i++) {
    SEXP sample = VECTOR_ELT(samples, i);
    wrapper_classes[TYPEOF(sample)] = ALTREP(sample) ? ALTREP_CLASS(sample) : NULL;
  }
}

// Gives a member of a vector's mirror, or R_NilValue if it has none.
static SEXP member(SEXP x, R_xlen_t which) {
  SEXP mirror = R_altrep_data2(x);
  return mirror == R_NilValue ? R_NilValue : VECTOR_ELT(mirror, which);
}

// Sets a member of a vector's mirror, which it must have.
static void set_member(SEXP x, R_xlen_t which, SEXP value) {
  SET_VECTOR_ELT(R_altrep_data2(x), which, value);
}

// Gives a vector's mirror, which it makes if there is none.
static mirror_t *mirror_of(SEXP x) {
  if (R_altrep_data2(x) == R_NilValue) {
    SEXP mirror = PROTECT(Rf_allocVector(VECSXP, MIRROR_MEMBERS));
    SEXP state = SET_VECTOR_ELT(mirror, MIRROR_STATE, Rf_allocVector(RAWSXP, sizeof(mirror_t)));
    memset(RAW(state), 0, sizeof(mirror_t));
    R_set_altrep_data2(x, mirror);
    UNPROTECT(1);
  }
  return (mirror_t *)RAW(member(x, MIRROR_STATE));
}

SEXP vector_host(SEXP vector) {
  return member(vector, MIRROR_VALUES);
}

void vector_take_host(SEXP vector, SEXP values) {
  mirror_of(vector);
  set_member(vector, MIRROR_VALUES, values);
  set_member(vector, MIRROR_WINDOW, R_NilValue);
  set_member(vector, MIRROR_ORIGIN, R_NilValue);
}

// Gives a vector's length.
static R_xlen_t length_of(SEXP x) {
  SEXP node = R_altrep_data1(x);
  return node == R_NilValue ? mirror_of(x)->length : (R_xlen_t)node_data(node)->length;
}

element_t vector_type(SEXP vector) {
  SEXP node = R_altrep_data1(vector);
  return node == R_NilValue ? mirror_of(vector)->type : node_data(node)->type;
}

SEXP copy_values(SEXP values) {
  SEXP copy = PROTECT(Rf_allocVector((SEXPTYPE)TYPEOF(values), XLENGTH(values)));
  if (XLENGTH(copy) > 0) {
    memcpy((void *)DATAPTR_RO(copy), DATAPTR_RO(values),
           (size_t)XLENGTH(copy) * vector_element_bytes(copy));
  }
  UNPROTECT(1);
  return copy;
}

// Tells whether the host's values are no longer those of the node.
static bool has_changed(SEXP x) {
  mirror_t *mirror = mirror_of(x);
  const bool is_suspect =
      mirror->is_touched || mirror->is_copy || length_of(x) <= ALWAYS_CHECKED_LENGTH;
  mirror->is_touched =
      mirror->is_exposed && is_suspect && digest_of(vector_host(x)) != mirror->digest;
  return mirror->is_touched;
}

// Raises the error of a vector that was read from disk without usable values.
static void check_saved(SEXP x) {
  if (R_altrep_data1(x) == R_NilValue && vector_host(x) == R_NilValue) {
    call_package("fail_saved_array", member(x, MIRROR_SAVED));
  }
}

SEXP node_made_by(const char *function, SEXP values, element_t type, SEXP context) {
  SEXP request = PROTECT(FIELDS("value", "type", "context"));
  set_field(request, "value", values);
  set_field(request, "type", element_types[type].name);
  set_field(request, "context", context);
  SEXP node = R_altrep_data1(vector_within(call_package(function, request)));
  UNPROTECT(1);
  return node;
}

SEXP upload_values(SEXP values, element_t type, SEXP context) {
  return node_made_by("upload_operand", values, type, context);
}

SEXP vector_node(SEXP vector) {
  SEXP node = R_altrep_data1(vector);
  if (R_altrep_data2(vector) == R_NilValue || (node != R_NilValue && !has_changed(vector))) {
    return node;
  }
  check_saved(vector);
  mirror_t *mirror = mirror_of(vector);
  SEXP values = vector_host(vector);
  node = upload_values(values, vector_type(vector),
                       node == R_NilValue ? R_NilValue : VECTOR_ELT(node, NODE_CONTEXT));
  R_set_altrep_data1(vector, node);
  mirror->digest = mirror->is_exposed ? digest_of(values) : 0;
  mirror->is_touched = false;
  if (!mirror->is_lent) {
    set_member(vector, MIRROR_VALUES, R_NilValue);
  }
  return node;
}

SEXP vector_any_node(SEXP vector) {
  return R_altrep_data1(vector) == R_NilValue ? vector_node(vector) : R_altrep_data1(vector);
}

// Brings all of a vector's values to the host, from its origin if that can serve.
// NOLINTNEXTLINE(misc-no-recursion): an origin has no origin of its own
static SEXP fetch_all(void *vector) {
  SEXP x = vector;
  check_saved(x);
  SEXP node = PROTECT(R_altrep_data1(x));
  SEXP origin = PROTECT(member(x, MIRROR_ORIGIN));
  bool is_copied = origin != R_NilValue && R_altrep_data1(origin) == node &&
                   (vector_host(origin) != R_NilValue || MAYBE_SHARED(origin));
  if (is_copied && vector_host(origin) == R_NilValue) {
    fetch_all(origin);
  }
  is_copied = is_copied && !has_changed(origin);
  SEXP known = PROTECT(mirror_of(x)->window_first == 0 ? member(x, MIRROR_WINDOW) : R_NilValue);
  SEXP values = is_copied ? copy_values(vector_host(origin))
                          : download_unasked(node, 0, node_data(node)->length, known);
  // A handler of the download's message may have read the vector meanwhile.
  if (vector_host(x) == R_NilValue) {
    set_member(x, MIRROR_VALUES, values);
  }
  set_member(x, MIRROR_WINDOW, R_NilValue);
  set_member(x, MIRROR_ORIGIN, R_NilValue);
  UNPROTECT(3);
  return R_NilValue;
}

// Where the next call of data_of() is to fetch a window, or -1 for all values. R turns its
// collector off for that method alone, and callers of the others do not expect a collection.
static R_xlen_t wanted_window = -1;

typedef struct {
  SEXP vector;
  R_xlen_t first;
} window_t;

// Brings one window to the host, or all values if the reading looks like a scan.
static SEXP fetch_window(void *data) {
  const window_t *window = data;
  SEXP x = window->vector;
  mirror_t *mirror = mirror_of(x);
  const R_xlen_t last_end = mirror->window_first + Rf_xlength(member(x, MIRROR_WINDOW));
  if (R_altrep_data1(x) == R_NilValue || length_of(x) <= SHORT_LENGTH ||
      mirror->n_windows >= MAX_WINDOWS || (mirror->n_windows > 0 && window->first == last_end) ||
      (member(x, MIRROR_ORIGIN) != R_NilValue &&
       vector_host(member(x, MIRROR_ORIGIN)) != R_NilValue)) {
    return fetch_all(x);
  }
  const R_xlen_t count = smaller(length_of(x) - window->first, (R_xlen_t)WINDOW);
  set_member(
      x, MIRROR_WINDOW,
      download_unasked(R_altrep_data1(x), (uint64_t)window->first, (uint64_t)count, R_NilValue));
  mirror->window_first = window->first;
  mirror->n_windows++;
  return R_NilValue;
}

// Puts the values of a short node on the tape, as those that a replay must find too.
static SEXP guard_values(void *node) {
  const node_t *data = node_data(node);
  SEXP values = PROTECT(download_asked(node));
  tape_add_computed_guard(tape_slot(data->notes.serial), values,
                          !element_types[data->type].is_real);
  UNPROTECT(1);
  return R_NilValue;
}

void vector_note_read(SEXP vector) {
  static uint64_t last_guarded;
  SEXP node = R_altrep_data1(vector);
  activity_check_read(node);
  if (!is_recording) {
    return;
  }
  const uint32_t slot = node == R_NilValue ? 0 : tape_slot(node_data(node)->notes.serial);
  if (!tape_guards_computed || tape_depth > 0 || slot == 0 || length_of(vector) > SHORT_LENGTH) {
    tape_note_read(slot, R_NilValue);
  } else if (last_guarded != node_data(node)->notes.serial) {
    last_guarded = node_data(node)->notes.serial;
    scope_run(guard_values, node);
  }
}

// Gives R the address of the values on the host, fetching them first.
static void *data_of(SEXP x, Rboolean writable) {
  window_t window = {x, wanted_window};
  wanted_window = -1;
  mirror_t *mirror = mirror_of(x);
  vector_note_read(x);
  if (window.first >= 0) {
    if (vector_host(x) == R_NilValue) {
      scope_run(fetch_window, &window);
    }
    return mirror;
  }
  if (vector_host(x) == R_NilValue) {
    scope_run(fetch_all, x);
  }
  // R asks for a writable pointer even to read, so only the digest can tell what it did.
  if (writable && !mirror->is_exposed) {
    mirror->digest = digest_of(vector_host(x));
    mirror->is_exposed = true;
  }
  mirror->is_touched |= writable == TRUE;
  mirror->is_lent = true;
  return (void *)DATAPTR_RO(vector_host(x));
}

// Gives that address if the values are on the host already.
static const void *data_or_null(SEXP x) {
  return vector_host(x) == R_NilValue || is_recording ? NULL : data_of(x, FALSE);
}

// Gives the address of an element on the host, which lasts until the next read.
static const void *element_at(SEXP x, R_xlen_t i) {
  const R_xlen_t first = i / WINDOW * WINDOW;
  if (is_recording || open_levels != 0 ||
      (vector_host(x) == R_NilValue &&
       (member(x, MIRROR_WINDOW) == R_NilValue || mirror_of(x)->window_first != first))) {
    wanted_window = first;
    (void)DATAPTR_RO(x);
  }
  const bool has_all = vector_host(x) != R_NilValue;
  const char *values = DATAPTR_RO(member(x, has_all ? MIRROR_VALUES : MIRROR_WINDOW));
  return values + (size_t)(has_all ? i : i - first) * vector_element_bytes(x);
}

// Gives R one double.
static double real_element(SEXP x, R_xlen_t i) {
  return *(const double *)element_at(x, i);
}

// Gives R one integer or logical.
static int integer_element(SEXP x, R_xlen_t i) {
  return *(const int *)element_at(x, i);
}

// Gives R one complex number.
static Rcomplex complex_element(SEXP x, R_xlen_t i) {
  return *(const Rcomplex *)element_at(x, i);
}

// Copies some elements to `target`, and gives how many there were.
static R_xlen_t read_region(SEXP x, R_xlen_t first, R_xlen_t wanted, char *target) {
  const R_xlen_t count = smaller(wanted, length_of(x) - first);
  const size_t size = vector_element_bytes(x);
  if (count >= SCAN_REGION) {
    memcpy(target, (const char *)DATAPTR_RO(x) + (size_t)first * size, (size_t)count * size);
    return count;
  }
  for (R_xlen_t i = 0; i < count; i++) {
    memcpy(target + (size_t)i * size, element_at(x, first + i), size);
  }
  return count;
}

// Copies a run of doubles for R, and gives their number.
static R_xlen_t real_region(SEXP x, R_xlen_t first, R_xlen_t count, double *target) {
  return read_region(x, first, count, (char *)target);
}

// Does the same for integers or logicals.
static R_xlen_t integer_region(SEXP x, R_xlen_t first, R_xlen_t count, int *target) {
  return read_region(x, first, count, (char *)target);
}

// Does the same for complex numbers.
static R_xlen_t complex_region(SEXP x, R_xlen_t first, R_xlen_t count, Rcomplex *target) {
  return read_region(x, first, count, (char *)target);
}

SEXP vector_copy(SEXP vector) {
  SEXP copy = PROTECT(R_new_altrep(classes[TYPEOF(vector)], R_altrep_data1(vector), R_NilValue));
  mirror_t *mirror = mirror_of(copy);
  if (R_altrep_data2(vector) != R_NilValue) {
    const mirror_t *own = mirror_of(vector);
    *mirror = (mirror_t){.type = own->type,
                         .length = own->length,
                         .is_lent = own->is_lent,
                         .is_exposed = own->is_exposed,
                         .digest = own->digest};
  }
  mirror->is_copy = true;
  if (vector_host(vector) != R_NilValue) {
    set_member(copy, MIRROR_VALUES, copy_values(vector_host(vector)));
  } else {
    SEXP origin = member(vector, MIRROR_ORIGIN);
    set_member(copy, MIRROR_ORIGIN, origin == R_NilValue ? vector : origin);
    set_member(copy, MIRROR_SAVED, member(vector, MIRROR_SAVED));
  }
  UNPROTECT(1);
  return copy;
}

// Copies a vector for R.
static SEXP duplicate_of(SEXP x, Rboolean deep) {
  (void)deep;
  return vector_copy(x);
}

// Gives the state that R saves. One that has lost its class is saved as an ordinary vector, which
// opens without the package.
static SEXP saved_state_of(SEXP x) {
  if (member(x, MIRROR_SAVED) != R_NilValue) {
    return member(x, MIRROR_SAVED);
  }
  return is_array(x) ? call_package("save_array", x) : NULL;
}

// Nothing fails here, so that the rest of a workspace loads whatever this holds.
SEXP vector_restore(SEXP saved_state) {
  PROTECT(saved_state);
  SEXP parts = PROTECT(call_package("saved_array_parts", saved_state));
  const element_t type = element_named(field_text(parts, "type"));
  SEXP values = field(parts, "values");
  SEXP x = PROTECT(R_new_altrep(classes[element_types[type].r_type], R_NilValue, R_NilValue));
  *mirror_of(x) = (mirror_t){.type = type, .length = (R_xlen_t)field_number(parts, "length")};
  set_member(x, MIRROR_VALUES, values);
  set_member(x, MIRROR_SAVED, values == R_NilValue ? saved_state : R_NilValue);
  UNPROTECT(3);
  return x;
}

// Makes the vector that R has read the state of.
static SEXP unserialize(SEXP class, SEXP saved_state) {
  (void)class;
  return vector_restore(saved_state);
}

// Sets the methods that all the classes share, and gives the class.
static R_altrep_class_t with_methods(R_altrep_class_t class) {
  R_set_altrep_Length_method(class, length_of);
  R_set_altrep_Duplicate_method(class, duplicate_of);
  R_set_altrep_Serialized_state_method(class, saved_state_of);
  R_set_altrep_Unserialize_method(class, unserialize);
  R_set_altvec_Dataptr_method(class, data_of);
  R_set_altvec_Dataptr_or_null_method(class, data_or_null);
  return class;
}

void vector_init(DllInfo *dll) {
  classes[LGLSXP] = with_methods(R_make_altlogical_class("logical_array", "ropencl", dll));
  R_set_altlogical_Elt_method(classes[LGLSXP], integer_element);
  R_set_altlogical_Get_region_method(classes[LGLSXP], integer_region);
  classes[INTSXP] = with_methods(R_make_altinteger_class("integer_array", "ropencl", dll));
  R_set_altinteger_Elt_method(classes[INTSXP], integer_element);
  R_set_altinteger_Get_region_method(classes[INTSXP], integer_region);
  classes[REALSXP] = with_methods(R_make_altreal_class("real_array", "ropencl", dll));
  R_set_altreal_Elt_method(classes[REALSXP], real_element);
  R_set_altreal_Get_region_method(classes[REALSXP], real_region);
  classes[CPLXSXP] = with_methods(R_make_altcomplex_class("complex_array", "ropencl", dll));
  R_set_altcomplex_Elt_method(classes[CPLXSXP], complex_element);
  R_set_altcomplex_Get_region_method(classes[CPLXSXP], complex_region);
}
