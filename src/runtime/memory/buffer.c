#include "buffer.h"

#include "../commands/failure.h"
#include "../objects/handle.h"
#include "../system/argument.h"
#include "../system/count.h"
#include "../system/entries.h"
#include "../system/error.h"
#include "allocator.h"

#include <inttypes.h>

static const char *const access_names[] = {"read_write", "read_only", "write_only", NULL};
static const cl_mem_flags access_flags[] = {CL_MEM_READ_WRITE, CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY};

// Gives the block back to the allocator. A sub-buffer releases its parent instead.
static void buffer_destroy(void *self) {
  const buffer_t *buffer = self;
  if (buffer->parent) {
    context_retire(buffer->resource.context, KIND_BUFFER, buffer->length ? buffer->id : NULL);
    object_release(buffer->parent);
  } else if (buffer->block) {
    allocator_release(buffer->resource.context, buffer->block);
  }
}

cl_mem_flags as_access(SEXP access) {
  return access_flags[as_choice(access, "`access`", access_names)];
}

buffer_t *memory_get(SEXP x, const char *label) {
  return handle_get(x, handle_kind(x) == KIND_IMAGE ? KIND_IMAGE : KIND_BUFFER, label);
}

buffer_t *memory_new(context_t *context, type_t type, uint64_t length, const memory_desc_t *desc,
                     const queue_t *queue) {
  buffer_t *buffer = resource_new(sizeof *buffer, desc->image_type ? KIND_IMAGE : KIND_BUFFER,
                                  context, buffer_destroy);
  buffer->block = allocator_acquire(context, (length ? length : 1) * type_bytes(type), desc, queue);
  buffer->id = buffer->block->id;
  buffer->type = type;
  buffer->length = (size_t)length;
  buffer->storage = storage_for_reading(type, STORAGE_DOUBLE);
  return buffer;
}

buffer_t *buffer_new(context_t *context, type_t type, uint64_t length, cl_mem_flags access,
                     const queue_t *queue) {
  return memory_new(context, type, length, &(memory_desc_t){.access = access}, queue);
}

// Swaps the handle for a new one, which R's quickest kind of collection can free.
SEXP ffi_buffer_renew(SEXP x) {
  buffer_t *buffer = handle_get(x, KIND_BUFFER, "`x`");
  SEXP context = PROTECT(handle_ancestor(x, KIND_CONTEXT));
  handle_release(&buffer->resource);
  SEXP renewed = handle_new_child(buffer, context);
  UNPROTECT(1);
  return renewed;
}

// Describes a buffer or an image, in a list of entries for cl_info().
SEXP ffi_buffer_layout(SEXP buffer_) {
  const buffer_t *buffer = memory_get(buffer_, "`x`");
  const char *names[] = {"element_type", "length", "size", "access", "read_as", ""};
  size_t access = 0;
  while (access_names[access + 1] && access_flags[access] != buffer->block->desc.access) {
    access++;
  }
  SEXP layout = PROTECT(Rf_mkNamed(VECSXP, names));
  SET_VECTOR_ELT(layout, 0, Rf_mkString(type_name(buffer->type)));
  SET_VECTOR_ELT(layout, 1, Rf_ScalarReal((double)buffer->length));
  SET_VECTOR_ELT(layout, 2, Rf_ScalarReal((double)(buffer->length * type_bytes(buffer->type))));
  SET_VECTOR_ELT(layout, 3, Rf_mkString(access_names[access]));
  SET_VECTOR_ELT(layout, 4, Rf_mkString(storage_names[buffer->storage]));
  UNPROTECT(1);
  return layout;
}

type_t choose_type(SEXP stated, storage_t storage, const context_t *context) {
  type_t type = storage_default_type(storage);
  if (stated != R_NilValue && !type_parse(as_string(stated, "`type`"), &type)) {
    fail("argument",
         "`type` must be char, uchar, short, ushort, int, uint, long, ulong, half, float or "
         "double, or one of those followed by 2, 3, 4, 8 or 16, but got %s.",
         describe(stated));
  }
  if (type.scalar == SCALAR_DOUBLE && !context->fp64) {
    if (stated != R_NilValue) {
      fail("device", "`type` is \"%s\", but this device has no double precision (fp64). Use float.",
           type_name(type));
    }
    call_package("warn_no_fp64", R_NilValue);
    type.scalar = SCALAR_FLOAT;
  }
  return type;
}

size_t start_offset(const buffer_t *buffer, SEXP start, const char *label) {
  const uint64_t offset = as_count(start, label, 1) - 1;
  if (offset > buffer->length) {
    fail("argument", "%s is %" PRIu64 ", past the end of a buffer of length %" PRIu64 ".", label,
         offset + 1, (uint64_t)buffer->length);
  }
  return (size_t)offset;
}

size_t checked_count(const buffer_t *buffer, size_t offset, uint64_t count, const char *label,
                     const char *start_label) {
  if (count > buffer->length - offset) {
    fail("argument",
         "%s covers %" PRIu64 " element%s from %s = %" PRIu64
         ", which runs past the end of a buffer of length %" PRIu64 ".",
         label, count, count == 1 ? "" : "s", start_label, (uint64_t)offset + 1,
         (uint64_t)buffer->length);
  }
  return (size_t)count;
}

size_t range_count(const buffer_t *buffer, size_t offset, SEXP n, const char *start_label) {
  return n == R_NilValue ? buffer->length - offset
                         : checked_count(buffer, offset, as_count(n, "`n`", 0), "`n`", start_label);
}

// Raises an error unless every device of the context lets a sub-buffer begin at that offset.
static void check_alignment(const buffer_t *buffer, size_t offset) {
  const context_t *context = buffer->resource.context;
  uint64_t bytes = 1;
  for (size_t i = 0; i < context->n_devices; i++) {
    bytes = larger(bytes, context->device_states[i].device->traits.base_alignment);
  }
  const uint64_t step = divide_up(bytes, type_bytes(buffer->type));
  if (offset % step != 0) {
    fail("argument",
         "`start` is %" PRIu64 ", but on this device a sub-buffer begins at a multiple of %" PRIu64
         " bytes. For `%s` that is 1 more than a multiple of %" PRIu64 ", such as %" PRIu64 ".",
         (uint64_t)offset + 1, bytes, type_name(buffer->type), step, offset / step * step + 1);
  }
}

// Checks that a range of a block, given in bytes, holds whole and aligned elements of `type`.
static void check_view(cl_buffer_region region, type_t type) {
  const size_t size = type_bytes(type);
  if (region.size % size != 0) {
    fail("argument",
         "`type` is \"%s\", which takes %u bytes, but the range has %" PRIu64
         ". Give an `n` that makes a multiple of %u bytes.",
         type_name(type), (unsigned)size, (uint64_t)region.size, (unsigned)size);
  }
  if (region.size > 0 && region.origin % size != 0) {
    fail("argument", "`start` is at byte %" PRIu64 ", but a `%s` begins at a multiple of %u.",
         (uint64_t)region.origin, type_name(type), (unsigned)size);
  }
}

// Chooses how a view of `parent` reads: as the parent does if it has the same numbers, and
// otherwise by its type.
static storage_t view_storage(const buffer_t *parent, type_t type) {
  const bool same = parent->storage == STORAGE_COMPLEX ? type_equal(type, parent->type)
                                                       : type.scalar == parent->type.scalar;
  return same ? parent->storage : storage_for_reading(type, STORAGE_DOUBLE);
}

// Makes a sub-buffer, which keeps the buffer that owns its block alive. `start` and `n` count the
// parent's elements, whatever `type` is.
SEXP ffi_sub_buffer(SEXP buffer_, SEXP start, SEXP n, SEXP type_) {
  buffer_t *parent = handle_get(buffer_, KIND_BUFFER, "`buffer`");
  context_t *context = parent->resource.context;
  const size_t offset = start_offset(parent, start, "`start`");
  const size_t count = range_count(parent, offset, n, "`start`");
  const type_t type =
      type_ == R_NilValue ? parent->type : choose_type(type_, STORAGE_DOUBLE, context);
  const size_t size = type_bytes(parent->type);
  const cl_buffer_region region = {(parent->origin + offset) * size, count * size};
  if (count > 0) {
    check_alignment(parent, offset);
  }
  check_view(region, type);
  buffer_t *part = resource_new(sizeof *part, KIND_BUFFER, context, buffer_destroy);
  // OpenCL has no parts of parts, and no empty ones.
  part->parent = object_retain(parent->parent ? parent->parent : parent);
  part->block = parent->block;
  part->origin = region.origin / type_bytes(type);
  part->type = type;
  part->storage = view_storage(parent, type);
  part->id = part->block->id;
  if (count > 0) {
    cl_int status = CL_SUCCESS;
    part->id = driver.clCreateSubBuffer(part->block->id, part->block->desc.access,
                                        CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
    context_check(context, status, "clCreateSubBuffer");
    part->length = region.size / type_bytes(type);
  }
  return handle_new_child(part, buffer_);
}
