#include "download.h"

#include "../runtime/memory/allocator.h"
#include "../runtime/objects/handle.h"
#include "../runtime/system/count.h"
#include "../runtime/system/error.h"
#include "../runtime/system/scope.h"
#include "../runtime/system/trace.h"
#include "../runtime/transfers/host.h"
#include "../runtime/transfers/transfer.h"
#include "graph.h"

#include <string.h>

// Options do not apply to an array that is shorter than this.
enum { REPORTED_LENGTH = 1000000 };

enum { SHORTEST_PIECE = 1024 };

static storage_t storage_of(value_type_t type) {
  return type == VALUE_LOGICAL   ? STORAGE_LOGICAL
         : type == VALUE_INTEGER ? STORAGE_INTEGER
                                 : STORAGE_DOUBLE;
}

// `step` has the kind and name of the row for cl_trace(). R_NilValue is a plain download.
static void read_stored(SEXP node, uint64_t first, uint64_t count, void *target, SEXP step) {
  const type_t type = element_type(node_data(node)->type);
  const double start = trace_start();
  transfer_read_scalars(node_buffer(node), first, count, storage_of(node_data(node)->type), target);
  if (step == R_NilValue) {
    trace_transfer("download", type, count, start);
  } else {
    trace_step(CHAR(STRING_ELT(step, 0)), CHAR(STRING_ELT(step, 1)), count * type_bytes(type),
               start);
  }
}

// Computes a lazy node's values in pieces that fit beside the garbage, and frees each at once.
static void read_lazy(SEXP node, uint64_t first, uint64_t count, void *target, SEXP step) {
  const value_type_t type = node_data(node)->type;
  uint64_t most = count;
  while (most > SHORTEST_PIECE &&
         !allocator_has_room(node_context(node), most * type_bytes(element_type(type)))) {
    most = divide_up(most, 2);
  }
  for (uint64_t done = 0; done < count; done += most) {
    const size_t mark = scope_mark();
    const uint64_t length = smaller(most, count - done);
    SEXP piece = PROTECT(graph_view(node, length, first + done, &(term_t){length, 1}, 1));
    graph_compute(piece);
    read_stored(piece, 0, length,
                (char *)target + done * scalar_bytes(storage_scalar(storage_of(type))), step);
    handle_release(&node_buffer(piece)->resource);
    UNPROTECT(1);
    scope_unwind(mark);
  }
}

// Tells R code of a download. That gives its kind and name for cl_trace().
static SEXP announce(const node_t *data, uint64_t count) {
  const bool is_reported = count == data->length && count >= REPORTED_LENGTH;
  if (!is_reported && !is_tracing) {
    return R_NilValue;
  }
  const char *names[] = {"length", "bytes", "is_reported", ""};
  SEXP download = PROTECT(Rf_mkNamed(VECSXP, names));
  SET_VECTOR_ELT(download, 0, Rf_ScalarReal((double)count));
  SET_VECTOR_ELT(download, 1, Rf_ScalarReal((double)node_bytes(data)));
  SET_VECTOR_ELT(download, 2, Rf_ScalarLogical(is_reported));
  SEXP step = call_package("announce_download", download);
  UNPROTECT(1);
  return step;
}

SEXP download_unasked(SEXP node, uint64_t first, uint64_t count, SEXP known) {
  const node_t *data = node_data(node);
  const context_t *context = node_context(node);
  const type_t type = element_type(data->type);
  SEXP step = PROTECT(announce(data, count));
  void *memory = NULL;
  SEXP values = PROTECT(host_new(storage_of(data->type), type, count, &memory));
  const uint64_t n_known = (uint64_t)Rf_xlength(known);
  if (n_known > 0) {
    memcpy(memory, DATAPTR_RO(known), n_known * vector_element_bytes(values));
  }
  if (count == data->length && allocator_has_room(context, node_bytes(data))) {
    graph_compute(node);
  }
  (data->kind == NODE_STORED ? read_stored : read_lazy)(
      node, first + n_known, count - n_known,
      (char *)memory + n_known * vector_element_bytes(values), step);
  UNPROTECT(2);
  return values;
}

SEXP download_asked(SEXP node) {
  const node_t *data = node_data(node);
  node_context(node);
  graph_compute(node);
  void *memory = NULL;
  SEXP values =
      PROTECT(host_new(storage_of(data->type), element_type(data->type), data->length, &memory));
  read_stored(node, 0, data->length, memory, R_NilValue);
  UNPROTECT(1);
  return values;
}
