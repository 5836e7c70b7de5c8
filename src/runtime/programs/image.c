#include "image.h"

#include "../commands/failure.h"
#include "../objects/handle.h"
#include "../system/entries.h"
#include "../system/error.h"
#include "../system/scope.h"
#include "../transfers/box.h"

cl_uint image_rank(cl_mem_object_type type) {
  if (type == CL_MEM_OBJECT_IMAGE1D) {
    return 1;
  }
  return type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 2 : 3;
}

// The members of the integer vector that image_demands() makes in R.
enum { DEMAND_TYPE, DEMAND_READS, DEMAND_WRITES, DEMAND_FAMILIES };

// Which of read_imagef(), read_imagei() and read_imageui() is defined for the format.
static size_t family_of(cl_channel_type type) {
  if (type >= CL_SIGNED_INT8 && type <= CL_SIGNED_INT32) {
    return 1;
  }
  return type >= CL_UNSIGNED_INT8 && type <= CL_UNSIGNED_INT32 ? 2 : 0;
}

void image_check(const buffer_t *image, const parameter_t *parameter) {
  static const char *const suffixes[] = {"f", "i", "ui"};
  const int *demand = INTEGER(parameter->detail);
  const form_t *form = &image->block->form;
  if (form->image_type != (cl_mem_object_type)demand[DEMAND_TYPE]) {
    const bool layered = form->image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY ||
                         form->image_type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    fail("argument", "%s is `%s`, but got an `image%ud%s_t`.", parameter->label,
         parameter->declared, image_rank(form->image_type) - layered, layered ? "_array" : "");
  }
  if ((demand[DEMAND_READS] && form->access == CL_MEM_WRITE_ONLY) ||
      (demand[DEMAND_WRITES] && form->access == CL_MEM_READ_ONLY)) {
    fail("argument", "%s is `%s`, but got an image with `access = \"%s\"`.", parameter->label,
         parameter->declared, form->access == CL_MEM_READ_ONLY ? "read_only" : "write_only");
  }
  const size_t family = family_of(form->format.image_channel_data_type);
  if (!demand[DEMAND_FAMILIES + family]) {
    fail("argument",
         "%s got an image of `%s`, which only read_image%s() and write_image%s() can use, but the "
         "kernel calls others on it. Give `cl_image()` another `type`.",
         parameter->label, type_name(image->type), suffixes[family], suffixes[family]);
  }
}

// `pixels` is a buffer that fills the image. `format` has OpenCL's numbers for the image's type,
// its channel order and its channel type. R code checks these and the three numbers of `extent`,
// and keeps `details` with the handle.
SEXP ffi_image_new(SEXP context_, SEXP pixels_, SEXP format, SEXP extent, SEXP access,
                   SEXP details) {
  context_t *context = handle_get(context_, KIND_CONTEXT, "`context`");
  buffer_t *pixels = handle_get_in(pixels_, KIND_BUFFER, "`x`", context);
  form_t form = {
      as_access(access),
      (cl_mem_object_type)INTEGER_ELT(format, 0),
      {(cl_channel_order)INTEGER_ELT(format, 1), (cl_channel_type)INTEGER_ELT(format, 2)},
      {0}};
  box_read_triple(extent, 0, form.extent);
  buffer_t *image = buffer_in_form(context, pixels->type, pixels->length, &form, context->queue);
  image->storage = pixels->storage;
  const side_t from = box_packed(pixels, form.extent);
  const side_t to = box_packed(image, form.extent);
  box_copy(&from, &to, form.extent, context->queue);
  return handle_new_detailed(image, context_, details);
}

// A matrix with a column for each format: its channel order and its channel type.
SEXP ffi_image_formats(SEXP context_, SEXP image_type, SEXP access) {
  context_t *context = handle_get(context_, KIND_CONTEXT, "`context`");
  const cl_mem_flags flags = as_access(access);
  const cl_mem_object_type type = (cl_mem_object_type)Rf_asInteger(image_type);
  cl_uint count = 0;
  context_check(context,
                driver.clGetSupportedImageFormats(context->id, flags, type, 0, NULL, &count),
                "clGetSupportedImageFormats");
  cl_image_format *formats = scope_allocate(count, sizeof *formats);
  if (count > 0) {
    context_check(context,
                  driver.clGetSupportedImageFormats(context->id, flags, type, count, formats, NULL),
                  "clGetSupportedImageFormats");
  }
  SEXP codes = Rf_allocMatrix(INTSXP, 2, (int)count);
  for (size_t i = 0; i < count; i++) {
    INTEGER(codes)[2 * i] = (int)formats[i].image_channel_order;
    INTEGER(codes)[2 * i + 1] = (int)formats[i].image_channel_data_type;
  }
  return codes;
}
