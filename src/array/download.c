#include "download.h"

#include "../graph/admit.h"
#include "../graph/dry_run.h"
#include "../graph/schedule.h"
#include "../graph/view.h"
#include "../runtime/memory/allocator.h"
#include "../runtime/objects/handle.h"
#include "../runtime/system/count.h"
#include "../runtime/system/error.h"
#include "../runtime/system/fields.h"
#include "../runtime/system/scope.h"
#include "../runtime/system/trace.h"
#include "../runtime/transfers/bounce.h"
#include "../runtime/transfers/host.h"
#include "../runtime/transfers/transfer.h"

#include <string.h>

// Options do not apply to an array that is shorter than this.
enum { REPORTED_LENGTH = 1000000 };

enum { SHORTEST_PIECE = 1024 };

// Reads values of a type from a buffer. `step` has the `kind` and `name` of the row for cl_trace(),
// or is R_NilValue for a plain download.
static void read_buffer(buffer_t *buffer, element_t type, uint64_t first, uint64_t count,
                        void *target, SEXP step) {
  const double start = trace_start();
  const uint64_t width = element_types[type].device.width;
  // A complex array's buffer has pairs, or else their parts.
  transfer_read_scalars(buffer, first * width, count * width,
                        element_types[element_types[type].part].storage, target);
  if (step == R_NilValue) {
    trace_transfer("download", element_types[type].device, count, start);
  } else {
    trace_step(field_text(step, "kind"), field_text(step, "name"),
               count * type_bytes(element_types[type].device), start);
  }
}

// Computes some of a node's values in pieces that fit beside the garbage, and frees each at once.
static void read_in_pieces(SEXP node, uint64_t first, uint64_t count, void *target, SEXP step) {
  const element_t type = node_data(node)->type;
  const type_t device = element_types[type].device;
  const size_t host_bytes =
      device.width * scalar_bytes(storage_scalar(element_types[type].storage));
  uint64_t most = count;
  while (most > SHORTEST_PIECE &&
         !allocator_has_room(node_context(node), most * type_bytes(device))) {
    most = divide_up(most, 2);
  }
  for (uint64_t done = 0; done < count; done += most) {
    const size_t mark = scope_mark();
    const uint64_t length = smaller(most, count - done);
    SEXP piece = PROTECT(admit_node(view_new(node, length, first + done, &(term_t){length, 1}, 1)));
    // The scheduler stores a small part of a large array by itself.
    const bool is_stored = node_data(piece)->is_stored;
    buffer_t *buffer =
        is_stored ? node_buffer(piece) : work_buffer_new(node_context(node), device, length);
    if (!is_stored) {
      schedule_compute_into(piece, buffer);
    }
    read_buffer(buffer, type, 0, length, (char *)target + done * host_bytes, step);
    handle_release(&buffer->resource);
    UNPROTECT(1);
    scope_unwind(mark);
  }
}

// Tells R code of a download. That gives its row for cl_trace().
static SEXP announce(const node_t *data, uint64_t count) {
  const bool is_reported = count == data->length && count >= REPORTED_LENGTH;
  if (!is_reported && !is_tracing) {
    return R_NilValue;
  }
  SEXP download = PROTECT(FIELDS("length", "bytes", "is_reported"));
  set_field(download, "length", Rf_ScalarReal((double)count));
  set_field(download, "bytes", Rf_ScalarReal((double)node_bytes(data)));
  set_field(download, "is_reported", Rf_ScalarLogical(is_reported));
  SEXP step = call_package("announce_download", download);
  UNPROTECT(1);
  return step;
}

SEXP download_unasked(SEXP node, uint64_t first, uint64_t count, SEXP known) {
  check_not_dry_run();
  const node_t *data = node_data(node);
  const context_t *context = node_context(node);
  const element_type_t *type = &element_types[data->type];
  SEXP step = PROTECT(announce(data, count));
  void *memory = NULL;
  SEXP values = PROTECT(host_new(type->storage, type->device, count, &memory));
  const uint64_t n_known = (uint64_t)Rf_xlength(known);
  if (n_known > 0) {
    memcpy(memory, DATAPTR_RO(known), n_known * vector_element_bytes(values));
  }
  if (node_is_loaded(data) ||
      (count == data->length && allocator_has_room(context, node_bytes(data)))) {
    schedule_compute(node);
  }
  void *target = (char *)memory + n_known * vector_element_bytes(values);
  if (data->is_stored) {
    read_buffer(node_buffer(node), data->type, first + n_known, count - n_known, target, step);
  } else {
    read_in_pieces(node, first + n_known, count - n_known, target, step);
  }
  UNPROTECT(2);
  return values;
}

SEXP download_asked(SEXP node) {
  check_not_dry_run();
  const node_t *data = node_data(node);
  const element_type_t *type = &element_types[data->type];
  node_context(node);
  schedule_compute(node);
  void *memory = NULL;
  SEXP values = PROTECT(host_new(type->storage, type->device, data->length, &memory));
  read_buffer(node_buffer(node), data->type, 0, data->length, memory, R_NilValue);
  UNPROTECT(1);
  return values;
}

SEXP download_together(SEXP nodes) {
  const size_t count = (size_t)XLENGTH(nodes);
  SEXP values = PROTECT(Rf_allocVector(VECSXP, XLENGTH(nodes)));
  read_t *reads = scope_allocate(count, sizeof *reads);
  size_t n_reads = 0;
  uint64_t bytes = 0;
  for (R_xlen_t i = 0; i < XLENGTH(nodes) && !is_dry_run; i++) {
    SEXP node = VECTOR_ELT(nodes, i);
    const node_t *data = node_data(node);
    const element_type_t *type = &element_types[data->type];
    const uint64_t padded = divide_up(node_bytes(data), sizeof(uint64_t)) * sizeof(uint64_t);
    if (data->is_stored && padded > 0 && bytes + padded <= BOUNCE_BYTES &&
        node_buffer(node)->length == data->length && !element_is_complex(data->type) &&
        node_context(node) == node_context(VECTOR_ELT(nodes, 0))) {
      read_t *read = &reads[n_reads++];
      *read = (read_t){node_buffer(node), type->storage, NULL};
      SET_VECTOR_ELT(values, i, host_new(type->storage, type->device, data->length, &read->memory));
      bytes += padded;
    }
  }
  if (n_reads > 0) {
    transfer_read_together(reads, n_reads);
  }
  UNPROTECT(1);
  return values;
}
