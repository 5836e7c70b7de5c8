#include "parameter.h"

#include "../objects/handle.h"
#include "../system/argument.h"
#include "../system/entries.h"
#include "../system/error.h"
#include "../system/fields.h"
#include "../system/scope.h"
#include "../transfers/fill.h"
#include "../transfers/host.h"
#include "../transfers/transfer.h"
#include "image.h"
#include "sampler.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>

enum { SHAPE_NAMES, SHAPE_DIM, SHAPE_DIMNAMES, SHAPE_MEMBERS };

// Tells whether a value is a list of that class, as cl_output() and cl_local() make.
static bool is_request(SEXP value, const char *class_name) {
  return TYPEOF(value) == VECSXP && Rf_inherits(value, class_name);
}

// Raises the error for a value that does not suit its parameter, with advice on what does.
static _Noreturn void fail_given(const binding_t *binding, const char *advice) {
  fail("argument", "%s is `%s`, but got %s. %s", binding->parameter->label,
       binding->parameter->declared, describe(binding->value), advice);
}

// Has an R function convert an argument that C does not understand. The scope protects the result.
static SEXP convert_in_r(const char *function, const binding_t *binding) {
  const parameter_t *parameter = binding->parameter;
  const char *names[] = {"value", "layout", "label", "declared", "type", "writable", ""};
  SEXP question = PROTECT(Rf_mkNamed(VECSXP, names));
  SET_VECTOR_ELT(question, 0, binding->value);
  SET_VECTOR_ELT(question, 1, parameter->detail);
  SET_VECTOR_ELT(question, 2, Rf_ScalarString(Rf_mkCharCE(parameter->label, CE_UTF8)));
  SET_VECTOR_ELT(question, 3, Rf_ScalarString(Rf_mkCharCE(parameter->declared, CE_UTF8)));
  const bool is_pointer = parameter->passing != PASS_VALUE;
  SET_VECTOR_ELT(question, 4,
                 Rf_mkString(!is_pointer        ? ""
                             : parameter->typed ? type_name(parameter->type)
                                                : "void"));
  SET_VECTOR_ELT(question, 5, Rf_ScalarLogical(parameter->writable));
  SEXP answer = scope_protect(call_package(function, question));
  UNPROTECT(1);
  return answer;
}

// Turns a length in structs, as cl_output() and cl_local() give it, into one in bytes.
static void count_in_bytes(binding_t *binding) {
  const uint64_t size = binding->parameter->record_bytes;
  if (size > 0 && binding->length > INT_MAX) {
    fail_given(binding, "That is too many structs.");
  }
  binding->length *= size > 0 ? size : 1;
}

// Counts the elements or structs in each of the arrays that a parameter points to, or gives 1.
static uint64_t row_length(const parameter_t *parameter) {
  SEXP length = parameter->detail == R_NilValue
                    ? R_NilValue
                    : Rf_getAttrib(parameter->detail, Rf_install("row_length"));
  return length == R_NilValue ? 1 : (uint64_t)Rf_asReal(length);
}

// Counts the elements or structs of a pointer's argument.
static uint64_t item_count(const binding_t *binding) {
  const size_t record_bytes = binding->parameter->record_bytes;
  return binding->length / (record_bytes > 0 ? record_bytes : 1);
}

// Raises an error unless the argument of a pointer to arrays fills whole arrays.
static void check_whole_rows(const binding_t *binding) {
  const uint64_t row = row_length(binding->parameter);
  if (item_count(binding) % row != 0) {
    fail("argument",
         "%s is `%s`, which points to arrays of %" PRIu64 " elements, but got %" PRIu64
         ". Give a multiple of %" PRIu64 ": lengths count elements, not arrays.",
         binding->parameter->label, binding->parameter->declared, row, item_count(binding), row);
  }
}

// Tells whether the parameter points to global or constant memory, even of a type that cannot be
// passed.
static bool takes_null(const parameter_t *parameter) {
  return strncmp(parameter->declared, "global ", strlen("global ")) == 0 ||
         strncmp(parameter->declared, "constant ", strlen("constant ")) == 0;
}

// Binds a cl_local() to a pointer to local memory.
static void check_local(binding_t *binding) {
  if (binding->value == R_NilValue) {
    fail_given(binding, "OpenCL has no null pointer to local memory. Pass `cl_local(1)`.");
  }
  if (!is_request(binding->value, "cl_local") ||
      !read_count(field(binding->value, "n"), 0, 1, &binding->length)) {
    fail_given(binding, "Pass `cl_local(n)`, for n elements in each work-group.");
  }
  count_in_bytes(binding);
  check_whole_rows(binding);
  binding->given = GIVEN_LOCAL;
}

// Binds a user's buffer, after checking its context, type and access.
static void check_buffer(binding_t *binding, const context_t *context, bool stored) {
  const parameter_t *parameter = binding->parameter;
  buffer_t *buffer = handle_get_in(binding->value, KIND_BUFFER, parameter->label, context);
  static SEXP layout_name;
  layout_name = layout_name ? layout_name : Rf_install("struct");
  if (Rf_getAttrib(binding->value, layout_name) != R_NilValue &&
      !R_compute_identical(Rf_getAttrib(binding->value, layout_name), parameter->detail, 0)) {
    convert_in_r("check_struct_argument", binding);
  }
  const bool matches = stored ? buffer->type.scalar == parameter->type.scalar
                              : type_equal(buffer->type, parameter->type);
  if (parameter->record_bytes > 0 && (!type_equal(buffer->type, parameter->type) ||
                                      buffer->length % parameter->record_bytes != 0)) {
    fail_given(binding,
               format_text("Its length is %" PRIu64 ". A buffer of structs holds `uchar`, %" PRIu64
                           " for each as from `cl_pack()`, or has the type from `cl_struct()`.",
                           (uint64_t)buffer->length, (uint64_t)parameter->record_bytes));
  }
  if (parameter->typed && !matches) {
    fail("argument",
         "%s is `%s`, but got a buffer of `%s`. Make it with `type = \"%s\"` in `cl_buffer()`, "
         "or view its bytes as that type with `cl_sub_buffer()`.",
         parameter->label, parameter->declared, type_name(buffer->type),
         type_name(parameter->type));
  }
  if (!stored &&
      buffer->block->desc.access == (parameter->writable ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY)) {
    fail("argument", "%s is `%s`, but got a buffer with `access = \"%s\"`. %s", parameter->label,
         parameter->declared, parameter->writable ? "read_only" : "write_only",
         parameter->writable ? "Declare the parameter `const`, or make the buffer \"read_write\"."
                             : "Make the buffer \"read_write\".");
  }
  binding->given = GIVEN_BUFFER;
  binding->buffer = buffer;
  binding->type = buffer->type;
  binding->length = buffer->length;
}

// Binds a list from convert_kernel_argument() in R, whose buffer has the parameter's scalar type.
static void check_converted(binding_t *binding, const context_t *context) {
  const parameter_t *parameter = binding->parameter;
  binding->given = GIVEN_BUFFER;
  binding->buffer = handle_get(field(binding->value, "buffer"), KIND_BUFFER, parameter->label);
  if (binding->buffer->resource.context != context) {
    fail("argument", "%s is an array of another context than the kernel's.", parameter->label);
  }
  binding->type = parameter->typed ? parameter->type : binding->buffer->type;
  binding->length = binding->buffer->length * binding->buffer->type.width / binding->type.width;
}

// Binds a cl_output(), whose buffer binding_upload() makes later.
static void check_output(binding_t *binding) {
  const parameter_t *parameter = binding->parameter;
  if (!parameter->writable) {
    fail_given(binding, "The kernel cannot write there: pass data or a buffer.");
  }
  if (!parameter->typed) {
    fail_given(binding, "That has no element type: pass a buffer.");
  }
  SEXP dim = field(binding->value, "dim");
  const R_xlen_t rank = Rf_xlength(dim);
  double length = 1;
  for (R_xlen_t i = 0; i == 0 || i < rank; i++) {
    uint64_t extent = 0;
    const bool is_count = read_count(dim, i, 0, &extent);
    length *= (double)extent;
    if (!is_count || (rank > 1 && extent > INT_MAX) || length > (double)MAX_COUNT) {
      fail_given(binding, "Its `dim` is not that of any R array.");
    }
  }
  binding->given = GIVEN_OUTPUT;
  binding->length = (uint64_t)length;
  count_in_bytes(binding);
  SEXP as = field(binding->value, "as");
  binding->host.storage = host_storage(as, "`as` of `cl_output()`", binding->type,
                                       parameter->record_bytes > 0
                                           ? STORAGE_RAW
                                           : storage_for_reading(binding->type, STORAGE_DOUBLE));
  if (parameter->record_bytes > 0 && as != R_NilValue && binding->host.storage != STORAGE_BYTES) {
    fail_given(binding, "Structs come back as a data frame: leave out `as`, or make it \"raw\".");
  }
}

// Tells whether a value may be an array of a higher layer, and so goes to as_kernel_argument() in
// R.
static bool may_be_on_device(SEXP value) {
  return TYPEOF(value) == S4SXP || (Rf_isObject(value) && Rf_inherits(value, "cl_array"));
}

// Gives R code the answer of may_be_on_device(), as a flag.
SEXP ffi_may_be_on_device(SEXP x) {
  return Rf_ScalarLogical(may_be_on_device(x));
}

// Binds any value to a pointer to global or constant memory.
static void check_pointer(binding_t *binding, const queue_t *queue, bool stored) {
  const parameter_t *parameter = binding->parameter;
  bool is_lent = may_be_on_device(binding->value) && !stored && parameter->record_bytes == 0;
  if (is_lent) {
    binding->value = convert_in_r("convert_kernel_argument", binding);
    is_lent = TYPEOF(binding->value) == VECSXP;
  }
  if (handle_kind(binding->value) == KIND_BUFFER) {
    check_buffer(binding, queue->resource.context, stored);
  } else if (stored) {
    fail_given(binding, "Pass a buffer.");
  } else if (is_lent) {
    check_converted(binding, queue->resource.context);
  } else if (is_request(binding->value, "cl_output")) {
    check_output(binding);
  } else if (parameter->record_bytes > 0 || Rf_isVectorAtomic(binding->value)) {
    binding->value =
        parameter->record_bytes > 0 ? convert_in_r("pack_argument", binding) : binding->value;
    binding->given = GIVEN_VALUES;
    binding->host = host_view(binding->value, parameter->label);
    binding->type = parameter->typed ? binding->type : storage_default_type(binding->host.storage);
    binding->length = host_elements(&binding->host, binding->type);
  } else {
    fail_given(binding, parameter->writable ? "Pass an R vector, a buffer or `cl_output()`."
                                            : "Pass an R vector or a buffer.");
  }
  // A stored buffer may have another vector width, and so counts in other elements.
  if (!stored) {
    check_whole_rows(binding);
  }
  const uint64_t bytes = binding->length * type_bytes(binding->type);
  if (parameter->passing == PASS_CONSTANT && bytes > queue_traits(queue)->constant_bytes) {
    fail("argument",
         "%s takes %s, but this device's limit for `constant` memory is %s. Declare it "
         "`global const`.",
         parameter->label, format_bytes(bytes), format_bytes(queue_traits(queue)->constant_bytes));
  }
}

// Binds one struct that is passed by value, which R code packs.
static void check_record(binding_t *binding) {
  binding->host = host_view(convert_in_r("pack_argument", binding), binding->parameter->label);
  binding->given = GIVEN_RECORD;
  if (binding->host.n_values != binding->parameter->record_bytes) {
    fail_given(binding, "It is no pointer: pass one struct, as a named list.");
  }
}

// Binds an image, after checking that it suits the parameter.
static void check_image(binding_t *binding, const context_t *context) {
  if (handle_kind(binding->value) != KIND_IMAGE) {
    fail_given(binding, "Pass an image from `cl_image()`.");
  }
  binding->buffer = handle_get_in(binding->value, KIND_IMAGE, binding->parameter->label, context);
  binding->given = GIVEN_BUFFER;
  image_check(binding->buffer, binding->parameter);
}

// Binds a sampler of the kernel's context.
static void check_sampler(binding_t *binding, const context_t *context) {
  if (handle_kind(binding->value) != KIND_SAMPLER) {
    fail_given(binding, "Pass a sampler from `cl_sampler()`.");
  }
  const sampler_t *sampler =
      handle_get_in(binding->value, KIND_SAMPLER, binding->parameter->label, context);
  binding->given = GIVEN_SAMPLER;
  memcpy(binding->element, (const void *)&sampler->id, sizeof(cl_sampler));
}

void binding_check(binding_t *binding, const parameter_t *parameter, SEXP value,
                   const queue_t *queue, bool stored) {
  *binding = (binding_t){.parameter = parameter, .value = value, .type = parameter->type};
  if (value == R_NilValue && takes_null(parameter)) {
    binding->given = GIVEN_BUFFER;
    return;
  }
  switch (parameter->passing) {
  case PASS_VALUE:
    if (parameter->record_bytes > 0) {
      check_record(binding);
      break;
    }
    value = may_be_on_device(value) ? convert_in_r("convert_kernel_argument", binding) : value;
    if (!Rf_isVectorAtomic(value)) {
      fail_given(binding, "It is no pointer: pass an R value.");
    }
    binding->given = GIVEN_ELEMENT;
    binding->host = host_view(value, parameter->label);
    host_to_element(&binding->host, parameter->type, binding->element);
    break;
  case PASS_LOCAL:
    check_local(binding);
    break;
  case PASS_GLOBAL:
  case PASS_CONSTANT:
    check_pointer(binding, queue, stored);
    break;
  case PASS_IMAGE:
    check_image(binding, queue->resource.context);
    break;
  case PASS_SAMPLER:
    check_sampler(binding, queue->resource.context);
    break;
  case PASS_UNSUPPORTED:
    fail("unsupported",
         "%s is `%s`, which ropencl cannot pass. `?cl_kernel` lists what it can, and `?cl_spirv` "
         "what it can without source.",
         parameter->label, parameter->declared);
  }
}

void binding_upload(binding_t *binding, queue_t *queue) {
  if (binding->given == GIVEN_VALUES) {
    binding->buffer = buffer_of_values(&binding->host, binding->type, CL_MEM_READ_WRITE, queue);
  } else if (binding->given == GIVEN_OUTPUT) {
    binding->buffer = buffer_of_zeros(binding->type, binding->length, CL_MEM_READ_WRITE, queue);
    binding->buffer->storage = binding->host.storage;
  }
}

cl_int binding_set(const binding_t *binding, cl_kernel kernel, cl_uint index) {
  const size_t size = type_bytes(binding->type);
  switch (binding->given) {
  case GIVEN_ELEMENT:
    return driver.clSetKernelArg(kernel, index, size, binding->element);
  case GIVEN_LOCAL:
    return driver.clSetKernelArg(kernel, index, (size_t)binding->length * size, NULL);
  case GIVEN_RECORD:
    return driver.clSetKernelArg(kernel, index, binding->host.n_values,
                                 host_memory(&binding->host));
  case GIVEN_SAMPLER:
    return driver.clSetKernelArg(kernel, index, sizeof(cl_sampler), binding->element);
  default:
    return driver.clSetKernelArg(kernel, index, sizeof(cl_mem),
                                 binding->buffer ? &binding->buffer->id : &(cl_mem){NULL});
  }
}

cl_uint binding_extent(const binding_t *binding, size_t extent[3]) {
  if (binding->parameter->passing == PASS_IMAGE) {
    const memory_desc_t *desc = &binding->buffer->block->desc;
    memcpy(extent, desc->extent, sizeof desc->extent);
    return image_rank(desc->image_type);
  }
  extent[0] = (size_t)(item_count(binding) / row_length(binding->parameter));
  return binding->value != R_NilValue;
}

// Gives the dim of a cl_output()'s result, or NULL. The values of a vector element, or an element's
// bytes, come first, as a dimension of their own.
static SEXP output_dim(const binding_t *binding) {
  SEXP extents = field(binding->value, "dim");
  const R_xlen_t rank = XLENGTH(extents);
  const bool is_bytes = binding->host.storage == STORAGE_BYTES;
  const size_t record_bytes = binding->parameter->record_bytes;
  if (record_bytes > 0 && is_bytes) {
    return R_NilValue;
  }
  if (record_bytes > 0) {
    // A column for each struct, as pack_argument() has it.
    SEXP dim = Rf_allocVector(INTSXP, 2);
    INTEGER(dim)[0] = (int)record_bytes;
    INTEGER(dim)[1] = (int)item_count(binding);
    return dim;
  }
  if (rank == 1) {
    return R_NilValue;
  }
  const size_t each = is_bytes ? type_bytes(binding->type) : binding->type.width;
  const R_xlen_t extra = each > 1 && binding->host.storage != STORAGE_COMPLEX;
  SEXP dim = PROTECT(Rf_allocVector(INTSXP, rank + extra));
  INTEGER(dim)[0] = (int)each;
  for (R_xlen_t i = 0; i < rank; i++) {
    uint64_t extent = 0;
    read_count(extents, i, 0, &extent);
    INTEGER(dim)[i + extra] = (int)extent;
  }
  UNPROTECT(1);
  return dim;
}

SEXP binding_shape(const binding_t *binding) {
  SEXP shape = PROTECT(Rf_allocVector(VECSXP, SHAPE_MEMBERS));
  if (binding->given == GIVEN_OUTPUT) {
    SET_VECTOR_ELT(shape, SHAPE_DIM, output_dim(binding));
  } else {
    SEXP dim = Rf_getAttrib(binding->value, R_DimSymbol);
    SET_VECTOR_ELT(shape, SHAPE_DIM, dim);
    SET_VECTOR_ELT(shape, SHAPE_DIMNAMES, Rf_getAttrib(binding->value, R_DimNamesSymbol));
    // The names of a one-dimensional array are its dimnames.
    if (Rf_xlength(dim) != 1) {
      SET_VECTOR_ELT(shape, SHAPE_NAMES, Rf_getAttrib(binding->value, R_NamesSymbol));
    }
  }
  UNPROTECT(1);
  return shape;
}

void shape_apply(SEXP shape, SEXP result) {
  Rf_setAttrib(result, R_DimSymbol, VECTOR_ELT(shape, SHAPE_DIM));
  Rf_setAttrib(result, R_DimNamesSymbol, VECTOR_ELT(shape, SHAPE_DIMNAMES));
  if (VECTOR_ELT(shape, SHAPE_NAMES) != R_NilValue) {
    Rf_setAttrib(result, R_NamesSymbol, VECTOR_ELT(shape, SHAPE_NAMES));
  }
}
