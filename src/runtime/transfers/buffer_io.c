// The entry points that make, read, write, fill and copy buffers.
#include "../commands/queues.h"
#include "../memory/allocator.h"
#include "../memory/buffer.h"
#include "../objects/handle.h"
#include "../system/argument.h"
#include "../system/entries.h"
#include "../system/error.h"
#include "../system/fields.h"
#include "fill.h"
#include "host.h"
#include "transfer.h"

#include <inttypes.h>

// Raises an error if the user gave a `length` that is not that of the data.
static void check_stated_length(SEXP stated, uint64_t length) {
  if (stated != R_NilValue && as_count(stated, "`length`", 0) != length) {
    fail("argument", "`length` is %s, but `x` has length %" PRIu64 " in this type. Give only one.",
         describe(stated), length);
  }
}

// Copies the buffer `x` into a new one, which belongs to the scope.
static buffer_t *duplicate_buffer(SEXP x, SEXP type, SEXP length, cl_mem_flags access,
                                  context_t *context) {
  buffer_t *source = handle_get_in(x, KIND_BUFFER, "`x`", context);
  if (type != R_NilValue && !type_equal(choose_type(type, STORAGE_DOUBLE, context), source->type)) {
    fail("argument",
         "`type` is %s, but `x` is a buffer of `%s`. To convert it, read it first. For "
         "its bytes as that type, see `cl_sub_buffer()`.",
         describe(type), type_name(source->type));
  }
  check_stated_length(length, source->length);
  allocator_expect(context, source->length * type_bytes(source->type));
  buffer_t *buffer = buffer_new(context, source->type, source->length, access, context->queue);
  buffer->storage = source->storage;
  if (source->length == 0) {
    buffer_zero(buffer, context->queue);
  }
  buffer_copy(source, 0, buffer, 0, source->length, context->queue);
  return buffer;
}

// Makes a buffer for cl_buffer(), of another buffer, of an R vector or of zeros.
SEXP ffi_buffer_new(SEXP x, SEXP type_, SEXP length, SEXP access_, SEXP context_) {
  context_t *context = handle_get(context_, KIND_CONTEXT, "`context`");
  const cl_mem_flags access = as_access(access_);
  buffer_t *buffer = NULL;
  if (handle_kind(x) == KIND_BUFFER) {
    buffer = duplicate_buffer(x, type_, length, access, context);
  } else if (x != R_NilValue) {
    const host_t host = host_view(x, "`x`");
    const type_t type = choose_type(type_, host.storage, context);
    check_stated_length(length, host_elements(&host, type));
    buffer = buffer_of_values(&host, type, access, context->queue);
  } else if (length != R_NilValue) {
    const uint64_t count = as_count(length, "`length`", 0);
    buffer =
        buffer_of_zeros(choose_type(type_, STORAGE_DOUBLE, context), count, access, context->queue);
  } else {
    fail("argument", "Give `x`, the data, or `length`, for a buffer of zeros.");
  }
  return handle_new_child(buffer, context_);
}

// Reads a range of a buffer into a new R vector, for cl_read().
SEXP ffi_read(SEXP buffer_, SEXP start, SEXP n, SEXP queue, SEXP as) {
  buffer_t *buffer = handle_get(buffer_, KIND_BUFFER, "`buffer`");
  const size_t offset = start_offset(buffer, start, "`start`");
  const size_t count = range_count(buffer, offset, n, "`start`");
  const storage_t storage = host_storage(as, "`as`", buffer->type, buffer->storage);
  return transfer_read(buffer, offset, count, storage, "`buffer`",
                       queue_get(queue, "`queue`", buffer->resource.context));
}

// Writes an R vector into a buffer, for cl_write(), and gives the buffer back.
SEXP ffi_write(SEXP buffer_, SEXP x, SEXP start, SEXP queue) {
  buffer_t *buffer = handle_get(buffer_, KIND_BUFFER, "`buffer`");
  const host_t host = host_view(x, "`x`");
  const size_t offset = start_offset(buffer, start, "`start`");
  checked_count(buffer, offset, host_elements(&host, buffer->type), "`x`", "`start`");
  transfer_write(buffer, offset, &host, queue_get(queue, "`queue`", buffer->resource.context));
  return buffer_;
}

// Writes some rows of `x` into a new buffer that holds just them, and gives that back. `rows` is a
// list of how many come `before` them, their `count`, and the `total` that `x` has.
SEXP ffi_write_rows(SEXP buffer_, SEXP x, SEXP rows) {
  buffer_t *buffer = handle_get(buffer_, KIND_BUFFER, "`buffer`");
  const host_t host = host_view(x, "`x`");
  const host_t block =
      host_rows(&host, (size_t)field_number(rows, "before"), (size_t)field_number(rows, "count"),
                (size_t)field_number(rows, "total"));
  transfer_upload(buffer, &block, queue_get(R_NilValue, "`queue`", buffer->resource.context));
  return buffer_;
}

// Queues the fill of a range, for cl_fill(), and gives the buffer back.
SEXP ffi_fill(SEXP buffer_, SEXP value, SEXP queue, SEXP start, SEXP n) {
  buffer_t *buffer = handle_get(buffer_, KIND_BUFFER, "`buffer`");
  const host_t host = host_view(value, "`value`");
  const size_t offset = start_offset(buffer, start, "`start`");
  const size_t count = range_count(buffer, offset, n, "`start`");
  uint64_t element[MAX_ELEMENT_BYTES / sizeof(uint64_t)];
  if (host.n_values == 1) {
    const size_t size = scalar_bytes(buffer->type.scalar);
    for (size_t at = 0; at < type_bytes(buffer->type); at += size) {
      host_to_element(&host, (type_t){buffer->type.scalar, 1}, (char *)element + at);
    }
  } else {
    host_to_element(&host, buffer->type, element);
  }
  buffer_fill(buffer, offset, count, element,
              queue_get(queue, "`queue`", buffer->resource.context));
  return buffer_;
}

// Queues the copy of a range, for cl_copy(), and gives `to` back.
SEXP ffi_copy(SEXP from_, SEXP to_, SEXP queue, SEXP from_start, SEXP to_start, SEXP n) {
  buffer_t *from = handle_get(from_, KIND_BUFFER, "`from`");
  context_t *context = from->resource.context;
  buffer_t *to = handle_get_in(to_, KIND_BUFFER, "`to`", context);
  if (!type_equal(from->type, to->type)) {
    fail("argument",
         "`from` is a buffer of `%s`, but `to` is a buffer of `%s`. To convert, use "
         "`cl_write(to, cl_read(from))`.",
         type_name(from->type), type_name(to->type));
  }
  const size_t from_offset = start_offset(from, from_start, "`from_start`");
  const size_t to_offset = start_offset(to, to_start, "`to_start`");
  const size_t count = range_count(from, from_offset, n, "`from_start`");
  if (count > to->length - to_offset) {
    fail("argument",
         "`to` has room for %" PRIu64 " elements from position %" PRIu64 ", but %" PRIu64
         " are to be copied from `from`. Give `n` to copy fewer.",
         (uint64_t)(to->length - to_offset), (uint64_t)to_offset + 1, (uint64_t)count);
  }
  buffer_copy(from, from_offset, to, to_offset, count, queue_get(queue, "`queue`", context));
  return to_;
}
