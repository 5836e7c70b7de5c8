// Makes, builds and links programs. Each new handle keeps `details`, which is the program's spec.
#include "program.h"

#include "../commands/failure.h"
#include "../objects/handle.h"
#include "../system/build.h"
#include "../system/entries.h"
#include "../system/error.h"
#include "../system/scope.h"
#include "../system/status.h"

// Has the context release the driver's program.
static void program_destroy(void *self) {
  const program_t *program = self;
  if (program->build) {
    build_release(program->build);
  }
  context_retire(program->resource.context, KIND_PROGRAM, program->id);
}

// Makes a program that has no driver's object yet, and belongs to the scope.
static program_t *program_new(SEXP context) {
  return resource_new(sizeof(program_t), KIND_PROGRAM,
                      handle_get(context, KIND_CONTEXT, "`context`"), program_destroy);
}

// Makes a program from source, without building it.
SEXP ffi_program_new(SEXP context_, SEXP text, SEXP details) {
  program_t *program = program_new(context_);
  context_t *context = program->resource.context;
  const char *source = CHAR(STRING_ELT(text, 0));
  cl_int status = CL_SUCCESS;
  program->id = driver.clCreateProgramWithSource(context->id, 1, &source, NULL, &status);
  context_check(context, status, "clCreateProgramWithSource");
  return handle_new_detailed(program, context_, details);
}

// Makes a program, without building it, from a list with a raw vector for each of the context's
// devices.
SEXP ffi_program_from_binaries(SEXP context_, SEXP binaries, SEXP details) {
  program_t *program = program_new(context_);
  context_t *context = program->resource.context;
  const size_t count = context->n_devices;
  cl_device_id *devices = scope_allocate(count, sizeof(cl_device_id));
  size_t *sizes = scope_allocate(count, sizeof(size_t));
  const unsigned char **starts = scope_allocate(count, sizeof(unsigned char *));
  for (size_t i = 0; i < count; i++) {
    devices[i] = context->device_states[i].device->id;
    sizes[i] = (size_t)XLENGTH(VECTOR_ELT(binaries, (R_xlen_t)i));
    starts[i] = RAW(VECTOR_ELT(binaries, (R_xlen_t)i));
  }
  cl_int status = CL_SUCCESS;
  program->id = driver.clCreateProgramWithBinary(context->id, (cl_uint)count, devices, sizes,
                                                 starts, NULL, &status);
  context_check(context, status, "clCreateProgramWithBinary");
  return handle_new_detailed(program, context_, details);
}

// Makes a program from the bytes of a SPIR-V module, without building it.
SEXP ffi_program_from_il(SEXP context_, SEXP module, SEXP details) {
  program_t *program = program_new(context_);
  context_t *context = program->resource.context;
  if (!driver.clCreateProgramWithIL) {
    fail("device", "The OpenCL loader is too old for SPIR-V, which needs version 2.1.");
  }
  cl_int status = CL_SUCCESS;
  program->id =
      driver.clCreateProgramWithIL(context->id, RAW(module), (size_t)XLENGTH(module), &status);
  context_check(context, status, "clCreateProgramWithIL");
  return handle_new_detailed(program, context_, details);
}

// Raises an error for a failed build, unless the source or the options are at fault. R code
// explains those.
static void check_build_status(const program_t *program, cl_int status, const char *routine) {
  static const cl_int faults[] = {CL_BUILD_PROGRAM_FAILURE,    CL_COMPILE_PROGRAM_FAILURE,
                                  CL_LINK_PROGRAM_FAILURE,     CL_INVALID_BUILD_OPTIONS,
                                  CL_INVALID_COMPILER_OPTIONS, CL_INVALID_LINKER_OPTIONS};
  bool is_fault = false;
  for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
    is_fault |= status == faults[i];
  }
  if (!is_fault) {
    context_check(program->resource.context, status, routine);
  }
}

// Makes the list in which R code gets a build's outcome: OpenCL's `code`, its name as `status`, and
// the handle of the `program`, which the caller keeps protected.
static SEXP build_outcome(cl_int status, SEXP handle) {
  const char *names[] = {"code", "status", "program", ""};
  SEXP outcome = PROTECT(Rf_mkNamed(VECSXP, names));
  SET_VECTOR_ELT(outcome, 0, Rf_ScalarInteger(status));
  SET_VECTOR_ELT(outcome, 1, Rf_mkString(status_name(status)));
  SET_VECTOR_ELT(outcome, 2, handle);
  UNPROTECT(1);
  return outcome;
}

// Starts to build a new program. ffi_program_build() then waits for that.
SEXP ffi_program_start(SEXP program_, SEXP options) {
  program_t *program = handle_get(program_, KIND_PROGRAM, "`program`");
  program->build = build_start(program->id, CHAR(STRING_ELT(options, 0)));
  return program_;
}

// Builds a program, or only compiles it unless `links`. Gives the list from build_outcome().
SEXP ffi_program_build(SEXP program_, SEXP options, SEXP links_) {
  const program_t *program = handle_get(program_, KIND_PROGRAM, "`program`");
  const bool links = Rf_asLogical(links_) == TRUE;
  const cl_int status = program->build
                            ? build_wait(program->build)
                            : build_program(program->id, CHAR(STRING_ELT(options, 0)), links);
  check_build_status(program, status, links ? "clBuildProgram" : "clCompileProgram");
  return build_outcome(status, program_);
}

// Links a list of programs into a new one. Gives the list from build_outcome(), whose program may
// be NULL after a failure.
SEXP ffi_program_link(SEXP context_, SEXP inputs, SEXP options, SEXP details) {
  program_t *program = program_new(context_);
  const context_t *context = program->resource.context;
  const size_t count = (size_t)XLENGTH(inputs);
  cl_program *ids = scope_allocate(count, sizeof(cl_program));
  for (size_t i = 0; i < count; i++) {
    const program_t *input =
        handle_get_in(VECTOR_ELT(inputs, (R_xlen_t)i), KIND_PROGRAM, "`...`", context);
    ids[i] = input->id;
  }
  const cl_int status =
      link_programs(context->id, ids, count, CHAR(STRING_ELT(options, 0)), &program->id);
  check_build_status(program, status, "clLinkProgram");
  SEXP handle = PROTECT(program->id ? handle_new_detailed(program, context_, details) : R_NilValue);
  SEXP outcome = build_outcome(status, handle);
  UNPROTECT(1);
  return outcome;
}
