#include "program.h"

#include "build.h"
#include "entries.h"
#include "error.h"

static void program_destroy(void *self) {
  const program_t *program = self;
  if (program->id) {
    context_retire(program->resource.context, program->id);
  }
}

// A program that is not built yet. `details` is what R code keeps with it.
SEXP ffi_program_new(SEXP context_, SEXP text, SEXP details) {
  context_t *context = handle_get(context_, KIND_CONTEXT, "`context`");
  program_t *program = resource_new(sizeof *program, KIND_PROGRAM, context, program_destroy);
  const char *source = CHAR(STRING_ELT(text, 0));
  cl_int status = CL_SUCCESS;
  program->id = driver.clCreateProgramWithSource(context->id, 1, &source, NULL, &status);
  context_check(context, status, "clCreateProgramWithSource");
  SEXP held = PROTECT(Rf_allocVector(VECSXP, 2));
  SET_VECTOR_ELT(held, 0, context_);
  SET_VECTOR_ELT(held, 1, details);
  SEXP handle = handle_new(program, held);
  UNPROTECT(1);
  return handle;
}

// Returns the status where it is the source's or the options' fault, for R code to explain.
SEXP ffi_program_build(SEXP program_, SEXP options) {
  const program_t *program = handle_get(program_, KIND_PROGRAM, "`program`");
  const cl_int status = build_program(program->id, CHAR(STRING_ELT(options, 0)));
  if (status != CL_BUILD_PROGRAM_FAILURE && status != CL_INVALID_BUILD_OPTIONS) {
    context_check(program->resource.context, status, "clBuildProgram");
  }
  return Rf_ScalarInteger(status);
}
