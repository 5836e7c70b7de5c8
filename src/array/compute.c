// The entry points that ask the scheduler for an array's values, or for how it would get them.
#include "../graph/activity.h"
#include "../graph/admit.h"
#include "../graph/dry_run.h"
#include "../graph/schedule.h"
#include "../graph/tape.h"
#include "../runtime/objects/handle.h"
#include "../runtime/system/error.h"
#include "../runtime/system/scope.h"
#include "array.h"
#include "entries.h"
#include "vector.h"

// Queues the work for any R value that is an array, and gives it in the usual form.
SEXP ffi_array_compute(SEXP x) {
  if (!is_array(x)) {
    return x;
  }
  SEXP node = array_node(x);
  schedule_compute(node);
  return vector_within(x) != R_NilValue && Rf_isS4(x) ? x : array_new(node, array_shape(x));
}

// Gives the buffer of an array's values, which nothing may write or release.
SEXP ffi_array_buffer(SEXP x) {
  check_not_dry_run();
  SEXP node = array_node(x);
  node_context(node);
  activity_check_read(node);
  if (is_recording) {
    tape_note_read(tape_slot(node_data(node)->notes.serial), R_NilValue);
  }
  schedule_compute(node);
  return VECTOR_ELT(node, NODE_BUFFER);
}

// Writes an array's values to a buffer of its type and length, which the array does not read.
SEXP ffi_array_compute_into(SEXP x, SEXP buffer_) {
  SEXP node = array_node(x);
  const buffer_t *buffer = handle_get_in(buffer_, KIND_BUFFER, "`buffer`", node_context(node));
  if (buffer->length != node_data(node)->length ||
      !type_equal(buffer->type, element_types[node_data(node)->type].device)) {
    fail("argument", "`buffer` has another type or length than the array.");
  }
  activity_check_read(node);
  schedule_compute_into(node, buffer);
  return buffer_;
}

// Computes an array in a dry run, and gives the id of the buffer that would have its values.
SEXP ffi_dry_run(SEXP x) {
  SEXP node = array_node(x);
  schedule_start_dry_run(VECTOR_ELT(node, NODE_CONTEXT), false);
  schedule_compute(node);
  return Rf_ScalarString(dry_run_buffer_id(node_buffer(node)));
}

// Tells whether a dry run is going on.
SEXP ffi_is_dry_run(void) {
  return Rf_ScalarLogical(is_dry_run);
}

// Calls admit_defer_all().
SEXP ffi_defer_all(SEXP defers) {
  return Rf_ScalarLogical(admit_defer_all(Rf_asLogical(defers) == TRUE));
}
