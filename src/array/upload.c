// C code can change a vector in place, so a vector is known by its values and not by its address.
// The first upload notes only a sample of those. The second keeps its buffer, with a hash of all.
#include "upload.h"

#include "../graph/config.h"
#include "../runtime/memory/allocator.h"
#include "../runtime/objects/handle.h"
#include "../runtime/transfers/transfer.h"
#include "digest.h"
#include "vector.h"

#include <string.h>

// So many vectors are remembered, and those that are kept have this share of the memory limit.
enum { N_UPLOADS = 16, KEPT_SHARE = 16 };

typedef struct {
  uint64_t sample;
  uint64_t digest;
  // Those of the buffer, if that is kept.
  uint64_t bytes;
  // When it was last used, counted in uploads.
  uint64_t time;
  element_t type;
} upload_t;

// Makes a context's list: a buffer or NULL for each upload, and last a raw vector of `upload_t`.
static SEXP uploads_new(const context_t *context) {
  (void)context;
  SEXP list = PROTECT(Rf_allocVector(VECSXP, N_UPLOADS + 1));
  const size_t bytes = N_UPLOADS * sizeof(upload_t);
  memset(RAW(SET_VECTOR_ELT(list, N_UPLOADS, Rf_allocVector(RAWSXP, (R_xlen_t)bytes))), 0, bytes);
  UNPROTECT(1);
  return list;
}

// Gives the uploads of such a list.
static upload_t *uploads_in(SEXP list) {
  return (upload_t *)RAW(VECTOR_ELT(list, N_UPLOADS));
}

// Lets go of the buffers that were used longest ago, until the rest have at most so many bytes.
static void trim(SEXP list, uint64_t max_bytes) {
  upload_t *uploads = uploads_in(list);
  for (;;) {
    uint64_t bytes = 0;
    R_xlen_t oldest = -1;
    for (R_xlen_t i = 0; i < N_UPLOADS; i++) {
      bytes += uploads[i].bytes;
      oldest = uploads[i].bytes > 0 && (oldest < 0 || uploads[i].time < uploads[oldest].time)
                   ? i
                   : oldest;
    }
    if (bytes <= max_bytes) {
      return;
    }
    uploads[oldest].bytes = 0;
    SET_VECTOR_ELT(list, oldest, R_NilValue);
  }
}

void uploads_drop(context_t *context) {
  if (context->resource.handle) {
    trim(context_cached(context->resource.handle, "uploads", uploads_new), 0);
    Rf_defineVar(Rf_install("kept"), R_NilValue, context_store(context->resource.handle));
  }
}

// Uploads a vector, and gives the handle of its buffer.
static SEXP upload_anew(SEXP values, element_t type, SEXP context) {
  if (type == element_of_vector(values)) {
    const host_t host = host_view(values, "`x`");
    return handle_new_child(buffer_of_values(&host, element_types[type].device, CL_MEM_READ_WRITE,
                                             array_context(context)->queue),
                            context);
  }
  return VECTOR_ELT(node_made_by("upload_converted", values, type, context), NODE_BUFFER);
}

// Gives the handle of a buffer with a vector's values, which may be one that was kept.
static SEXP buffer_for(SEXP values, element_t type, SEXP context) {
  static uint64_t time;
  const uint64_t budget = allocator_limit(array_context(context)) / KEPT_SHARE;
  const uint64_t bytes = (uint64_t)XLENGTH(values) * type_bytes(element_types[type].device);
  if (bytes == 0 || bytes > budget || !DATAPTR_OR_NULL(values)) {
    return upload_anew(values, type, context);
  }
  SEXP list = context_cached(context, "uploads", uploads_new);
  upload_t *uploads = uploads_in(list);
  upload_t own = {.sample = sample_digest_of(values), .time = ++time, .type = type};
  R_xlen_t place = 0;
  bool is_seen = false;
  for (R_xlen_t i = 0; i < N_UPLOADS && !is_seen; i++) {
    is_seen = uploads[i].sample == own.sample && uploads[i].type == type;
    place = is_seen || uploads[i].time < uploads[place].time ? i : place;
  }
  if (is_seen) {
    own.digest = digest_of(values);
    own.bytes = bytes;
  }
  const bool is_kept = is_seen && uploads[place].bytes > 0 && uploads[place].digest == own.digest;
  SEXP buffer = is_kept ? VECTOR_ELT(list, place) : upload_anew(values, type, context);
  SET_VECTOR_ELT(list, place, is_seen ? buffer : R_NilValue);
  uploads[place] = own;
  trim(list, budget);
  return buffer;
}

SEXP upload_operand(SEXP values, element_t type, SEXP context) {
  SEXP node = node_of_buffer(PROTECT(buffer_for(values, type, context)), type);
  UNPROTECT(1);
  return node;
}
