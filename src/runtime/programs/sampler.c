#include "sampler.h"

#include "../commands/failure.h"
#include "../objects/handle.h"
#include "../system/entries.h"

// Has the context release the driver's sampler.
static void sampler_destroy(void *self) {
  const sampler_t *sampler = self;
  context_retire(sampler->resource.context, KIND_SAMPLER, sampler->id);
}

// Makes a sampler, and gives its handle. The settings are OpenCL's numbers, which R code has
// checked.
SEXP ffi_sampler_new(SEXP context_, SEXP normalized, SEXP addressing, SEXP filter) {
  context_t *context = handle_get(context_, KIND_CONTEXT, "`context`");
  sampler_t *sampler = resource_new(sizeof *sampler, KIND_SAMPLER, context, sampler_destroy);
  cl_int status = CL_SUCCESS;
  sampler->id = driver.clCreateSampler(context->id, (cl_bool)Rf_asLogical(normalized),
                                       (cl_addressing_mode)Rf_asInteger(addressing),
                                       (cl_filter_mode)Rf_asInteger(filter), &status);
  context_check(context, status, "clCreateSampler");
  return handle_new_child(sampler, context_);
}
