#include "box.h"

#include "../commands/queues.h"
#include "../objects/handle.h"
#include "../system/entries.h"
#include "../system/fields.h"
#include "fill.h"

#include <string.h>

void box_read_triple(SEXP numbers, size_t triple[3]) {
  for (R_xlen_t i = 0; i < 3; i++) {
    triple[i] = (size_t)REAL_ELT(numbers, i);
  }
}

side_t box_packed(const buffer_t *memory, const size_t size[3]) {
  return (side_t){memory, {size[0], size[1], size[2]}, {0}};
}

// Counts the elements of a box.
static size_t volume(const size_t size[3]) {
  return size[0] * size[1] * size[2];
}

// Tells whether a side of a copy is an image.
static bool is_image(const side_t *side) {
  return side->memory->resource.kind == KIND_IMAGE;
}

// Tells whether the memory holds just the box.
static bool is_packed(const side_t *side, const size_t size[3]) {
  return memcmp(side->dim, size, sizeof side->dim) == 0;
}

// A buffer's end of a copy, as OpenCL counts it.
typedef struct {
  size_t origin[3];
  size_t row_pitch;
  size_t slice_pitch;
} pitched_t;

// Turns a side's corner and dimensions into OpenCL's origin and pitches.
static pitched_t pitched(const side_t *side) {
  const size_t size = type_bytes(side->memory->type);
  return (pitched_t){
      {(side->memory->origin + side->corner[0]) * size, side->corner[1], side->corner[2]},
      side->dim[0] * size,
      side->dim[0] * side->dim[1] * size};
}

typedef struct {
  const side_t *from;
  const side_t *to;
  const size_t *size;
} box_t;

// Queues the routine that copies between the two kinds of memory.
static cl_int enqueue_box(enqueue_t *call, void *data) {
  const box_t *box = data;
  cl_mem from = box->from->memory->block->id;
  cl_mem to = box->to->memory->block->id;
  const pitched_t source = pitched(box->from);
  const pitched_t target = pitched(box->to);
  if (is_image(box->from) && is_image(box->to)) {
    return ENQUEUE(call, clEnqueueCopyImage, from, to, box->from->corner, box->to->corner,
                   box->size);
  }
  if (is_image(box->from)) {
    return ENQUEUE(call, clEnqueueCopyImageToBuffer, from, to, box->from->corner, box->size,
                   target.origin[0]);
  }
  if (is_image(box->to)) {
    return ENQUEUE(call, clEnqueueCopyBufferToImage, from, to, source.origin[0], box->to->corner,
                   box->size);
  }
  const size_t region[] = {box->size[0] * type_bytes(box->from->memory->type), box->size[1],
                           box->size[2]};
  return ENQUEUE(call, clEnqueueCopyBufferRect, from, to, source.origin, target.origin, region,
                 source.row_pitch, source.slice_pitch, target.row_pitch, target.slice_pitch);
}

// Submits a copy as one command, which is_direct() must allow.
static void copy_directly(const side_t *from, const side_t *to, const size_t size[3],
                          queue_t *queue) {
  const use_t uses[] = {{from->memory->block, USE_READ},
                        {to->memory->block, buffer_write_mode(to->memory, volume(size))}};
  command_submit(&(request_t){.queue = queue,
                              .enqueue = enqueue_box,
                              .data = &(box_t){from, to, size},
                              .work = "copy",
                              .uses = uses,
                              .n_uses = 2});
}

// Tells whether one command can do the copy. OpenCL refuses boxes that may overlap, images of two
// formats, and pitches beside an image. Not every driver copies between two types of image.
static bool is_direct(const side_t *from, const side_t *to, const size_t size[3]) {
  if (from->memory->block == to->memory->block) {
    return false;
  }
  if (is_image(from) != is_image(to)) {
    return is_packed(is_image(from) ? to : from, size);
  }
  const memory_desc_t *a = &from->memory->block->desc;
  const memory_desc_t *b = &to->memory->block->desc;
  return a->image_type == b->image_type && memcmp(&a->format, &b->format, sizeof a->format) == 0;
}

// Copies a box into a new buffer that holds just it, and belongs to the scope.
static buffer_t *gather(const side_t *from, const size_t size[3], queue_t *queue) {
  buffer_t *buffer = buffer_new(queue->resource.context, from->memory->type, volume(size),
                                CL_MEM_READ_WRITE, queue);
  buffer->storage = from->memory->storage;
  const side_t to = box_packed(buffer, size);
  if (volume(size) == 0) {
    buffer_zero(buffer, queue);
  } else {
    copy_directly(from, &to, size, queue);
  }
  return buffer;
}

void box_copy(const side_t *from, const side_t *to, const size_t size[3], queue_t *queue) {
  if (volume(size) > 0) {
    const side_t source =
        is_direct(from, to, size) ? *from : box_packed(gather(from, size, queue), size);
    copy_directly(&source, to, size, queue);
  }
}

// Reads a list from box_side() in R, and holds its memory in the scope.
static side_t read_side(SEXP side) {
  side_t result = {.memory = memory_get(field(side, "memory"), "`x`")};
  box_read_triple(field(side, "dim"), result.dim);
  box_read_triple(field(side, "corner"), result.corner);
  return result;
}

// Queues the copy of a box between two lists from box_side() in R, which has checked them.
SEXP ffi_box_copy(SEXP from_, SEXP to_, SEXP size_, SEXP queue) {
  const side_t from = read_side(from_);
  const side_t to = read_side(to_);
  size_t size[3];
  box_read_triple(size_, size);
  box_copy(&from, &to, size, queue_get(queue, "`queue`", from.memory->resource.context));
  return R_NilValue;
}

// Copies a box into a new buffer that holds just it, and gives that buffer's handle.
SEXP ffi_box_gather(SEXP from_, SEXP size_, SEXP queue) {
  const side_t from = read_side(from_);
  size_t size[3];
  box_read_triple(size_, size);
  buffer_t *buffer =
      gather(&from, size, queue_get(queue, "`queue`", from.memory->resource.context));
  return handle_new_child(buffer, handle_ancestor(field(from_, "memory"), KIND_CONTEXT));
}
