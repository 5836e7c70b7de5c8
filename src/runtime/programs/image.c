#include "image.h"

#include "../commands/failure.h"
#include "../objects/handle.h"
#include "../system/entries.h"
#include "../system/error.h"
#include "../system/fields.h"
#include "../system/scope.h"
#include "../transfers/box.h"

cl_uint image_rank(cl_mem_object_type type) {
  if (type == CL_MEM_OBJECT_IMAGE1D) {
    return 1;
  }
  return type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 2 : 3;
}

// What follows `read_image` in each family's functions. R code names the families by these too.
static const char *const suffixes[] = {
    [FAMILY_FLOAT] = "f", [FAMILY_INT] = "i", [FAMILY_UINT] = "ui"};

image_usage_t image_usage_read(SEXP usage) {
  image_usage_t result = {.type = (cl_mem_object_type)Rf_asInteger(field(usage, "image_type")),
                          .reads = field_flag(usage, "reads"),
                          .writes = field_flag(usage, "writes")};
  for (size_t family = 0; family < FAMILY_COUNT; family++) {
    result.may_call[family] = field_flag(usage, suffixes[family]);
  }
  return result;
}

// Gives the family of functions that is defined for a channel type.
static image_family_t family_of(cl_channel_type type) {
  if (type >= CL_SIGNED_INT8 && type <= CL_SIGNED_INT32) {
    return FAMILY_INT;
  }
  return type >= CL_UNSIGNED_INT8 && type <= CL_UNSIGNED_INT32 ? FAMILY_UINT : FAMILY_FLOAT;
}

void image_check(const buffer_t *image, const parameter_t *parameter) {
  const image_usage_t *usage = &parameter->image_usage;
  const memory_desc_t *desc = &image->block->desc;
  if (desc->image_type != usage->type) {
    const bool layered = desc->image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY ||
                         desc->image_type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    fail("argument", "%s is `%s`, but got an `image%ud%s_t`.", parameter->label,
         parameter->declared, image_rank(desc->image_type) - layered, layered ? "_array" : "");
  }
  if ((usage->reads && desc->access == CL_MEM_WRITE_ONLY) ||
      (usage->writes && desc->access == CL_MEM_READ_ONLY)) {
    fail("argument", "%s is `%s`, but got an image with `access = \"%s\"`.", parameter->label,
         parameter->declared, desc->access == CL_MEM_READ_ONLY ? "read_only" : "write_only");
  }
  const image_family_t family = family_of(desc->format.image_channel_data_type);
  if (!usage->may_call[family]) {
    fail("argument",
         "%s got an image of `%s`, which only read_image%s() and write_image%s() can use, but the "
         "kernel calls others on it. Give `cl_image()` another `type`.",
         parameter->label, type_name(image->type), suffixes[family], suffixes[family]);
  }
}

// Makes an image, and queues the copy of the buffer `pixels` that fills it. `format` is a list from
// image_format() in R. R code has checked that and the three numbers of `extent`. The handle keeps
// `details`.
SEXP ffi_image_new(SEXP context_, SEXP pixels_, SEXP format, SEXP extent, SEXP access,
                   SEXP details) {
  context_t *context = handle_get(context_, KIND_CONTEXT, "`context`");
  buffer_t *pixels = handle_get_in(pixels_, KIND_BUFFER, "`x`", context);
  memory_desc_t desc = {
      .access = as_access(access),
      .image_type = (cl_mem_object_type)Rf_asInteger(field(format, "image_type")),
      .format = {.image_channel_order =
                     (cl_channel_order)Rf_asInteger(field(format, "channel_order")),
                 .image_channel_data_type =
                     (cl_channel_type)Rf_asInteger(field(format, "channel_type"))},
  };
  box_read_triple(extent, desc.extent);
  buffer_t *image = memory_new(context, pixels->type, pixels->length, &desc, context->queue);
  image->storage = pixels->storage;
  const side_t from = box_packed(pixels, desc.extent);
  const side_t to = box_packed(image, desc.extent);
  box_copy(&from, &to, desc.extent, context->queue);
  return handle_new_detailed(image, context_, details);
}

// Lists the formats that images of a type can have, as OpenCL's numbers for each one's
// `channel_order` and `channel_type`.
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
  const char *names[] = {"channel_order", "channel_type", ""};
  SEXP codes = PROTECT(Rf_mkNamed(VECSXP, names));
  SEXP orders = SET_VECTOR_ELT(codes, 0, Rf_allocVector(INTSXP, count));
  SEXP types = SET_VECTOR_ELT(codes, 1, Rf_allocVector(INTSXP, count));
  for (size_t i = 0; i < count; i++) {
    INTEGER(orders)[i] = (int)formats[i].image_channel_order;
    INTEGER(types)[i] = (int)formats[i].image_channel_data_type;
  }
  UNPROTECT(1);
  return codes;
}
