// Makes kernels, and gives them the parameters that R code has read from their signatures.
#include "../commands/failure.h"
#include "../objects/handle.h"
#include "../objects/query.h"
#include "../system/argument.h"
#include "../system/entries.h"
#include "../system/error.h"
#include "../system/fields.h"
#include "../system/state_box.h"
#include "image.h"
#include "program.h"

#include <stdlib.h>
#include <string.h>

// Frees a kernel with its parameters, and releases its program.
static void kernel_destroy(void *self) {
  kernel_t *kernel = self;
  if (kernel->id) {
    driver.clReleaseKernel(kernel->id);
  }
  object_release(kernel->program);
  for (size_t i = 0; i < kernel->n_parameters; i++) {
    free(kernel->parameters[i].label);
    free(kernel->parameters[i].declared);
  }
  free(kernel->parameters);
  free(kernel->limits);
  free(kernel->name);
}

// Asks what each device allows the kernel. This must come before any argument is set, while the
// local memory that the driver reports is the kernel's own.
static void query_limits(kernel_t *kernel) {
  const context_t *context = kernel->resource.context;
  kernel->limits = allocate(context->n_devices, sizeof *kernel->limits);
  for (size_t i = 0; i < context->n_devices; i++) {
    const query_t query = {QUERY_WORK_GROUP, kernel->id, context->device_states[i].device->id, 0};
    kernel->limits[i].own_local_bytes = query_number(&query, CL_KERNEL_LOCAL_MEM_SIZE);
    kernel->limits[i].max_group_items = query_number(&query, CL_KERNEL_WORK_GROUP_SIZE);
    const answer_t required = query_bytes(&query, CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
    if (required.size == sizeof kernel->required_group) {
      memcpy(kernel->required_group, required.data, required.size);
    }
  }
}

// Makes a kernel of a built program, and gives its handle. It has no parameters until
// ffi_kernel_bind().
SEXP ffi_kernel_new(SEXP program_, SEXP name) {
  program_t *program = handle_get(program_, KIND_PROGRAM, "`source`");
  context_t *context = program->resource.context;
  kernel_t *kernel = resource_new(sizeof *kernel, KIND_KERNEL, context, kernel_destroy);
  kernel->program = object_retain(program);
  kernel->name = copy_text(as_string(name, "`name`"));
  cl_int status = CL_SUCCESS;
  kernel->id = driver.clCreateKernel(program->id, kernel->name, &status);
  context_check(context, status, "clCreateKernel");
  query_limits(kernel);
  const char *names[] = {
      [KERNEL_PROGRAM] = "program",
      [KERNEL_SIGNATURE] = "signature",
      [KERNEL_STORED] = "stored_arguments",
      [KERNEL_NAME] = "name",
      [KERNEL_SPEC] = "spec",
      "",
  };
  SEXP fields = PROTECT(Rf_mkNamed(VECSXP, names));
  SET_VECTOR_ELT(fields, KERNEL_PROGRAM, program_);
  SET_VECTOR_ELT(fields, KERNEL_NAME, name);
  SET_VECTOR_ELT(fields, KERNEL_SPEC, handle_field(program_, FIELD_DETAILS));
  SEXP handle = handle_new(kernel, PROTECT(state_box_new(fields, Rf_install("save_kernel"))));
  UNPROTECT(2);
  return handle;
}

// Gives one string of a signature, which lasts until the entry point returns.
static const char *string_at(SEXP signature, const char *column, R_xlen_t row) {
  return Rf_translateCharUTF8(STRING_ELT(field(signature, column), row));
}

// Gives the way of passing that R code has named.
static passing_t passing_named(const char *name) {
  static const char *const names[] = {
      [PASS_VALUE] = "private", [PASS_GLOBAL] = "global", [PASS_CONSTANT] = "constant",
      [PASS_LOCAL] = "local",   [PASS_IMAGE] = "image",   [PASS_SAMPLER] = "sampler",
  };
  size_t passing = 0;
  while (passing < PASS_UNSUPPORTED && strcmp(names[passing], name) != 0) {
    passing++;
  }
  return (passing_t)passing;
}

// Fills a parameter from one row of a signature. The kernel frees the strings.
static void read_parameter(kernel_t *kernel, SEXP signature, R_xlen_t row) {
  parameter_t *parameter = &kernel->parameters[row];
  parameter->passing = passing_named(string_at(signature, "passing", row));
  parameter->writable = LOGICAL_ELT(field(signature, "writable"), row) == TRUE;
  parameter->type = (type_t){SCALAR_UCHAR, 1};
  parameter->typed = type_parse(string_at(signature, "type", row), &parameter->type);
  parameter->record_bytes = (size_t)REAL_ELT(field(signature, "record_bytes"), row);
  parameter->detail = VECTOR_ELT(field(signature, "detail"), row);
  parameter->missing_call = VECTOR_ELT(field(signature, "missing_call"), row);
  if (parameter->passing == PASS_IMAGE) {
    parameter->image_usage = image_usage_read(parameter->detail);
  }
  parameter->declared = copy_text(string_at(signature, "declared", row));
  parameter->label = copy_text(
      format_text("Argument `%s` of kernel `%s`", string_at(signature, "name", row), kernel->name));
}

// Gives a new kernel its parameters, and returns it. `signature` is a list from launch_signature()
// in R, which the handle keeps. All of it is read here, so that a launch looks up no name.
SEXP ffi_kernel_bind(SEXP kernel_, SEXP signature) {
  kernel_t *kernel = handle_get(kernel_, KIND_KERNEL, "`kernel`");
  const R_xlen_t count = XLENGTH(field(signature, "name"));
  kernel->parameters = allocate((size_t)count, sizeof *kernel->parameters);
  kernel->n_parameters = (size_t)count;
  for (R_xlen_t row = 0; row < count; row++) {
    read_parameter(kernel, signature, row);
  }
  // Sets the hidden parameter, if with_spare_parameters() in R gave the kernel one.
  if (count == 0 && query_number(&(query_t){.routine = QUERY_KERNEL, .id = kernel->id},
                                 CL_KERNEL_NUM_ARGS) == 1) {
    check_status(driver.clSetKernelArg(kernel->id, 0, 1, ""), "clSetKernelArg");
  }
  handle_set_field(kernel_, KERNEL_SIGNATURE, signature);
  handle_set_field(kernel_, KERNEL_STORED, Rf_allocVector(VECSXP, count));
  return kernel_;
}
