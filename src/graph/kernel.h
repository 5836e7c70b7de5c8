// The package's own kernels: what their source depends on, and each context's cache of them.
#ifndef ROPENCL_KERNEL_H
#define ROPENCL_KERNEL_H

#include "config.h"
#include "step.h"

enum { MAX_OPTIONS = 10, MAX_PARAMETERS = 16, MAX_NAME_BYTES = 32 };

// A macro that a kernel's file tests.
typedef struct {
  const char *name;
  int value;
} option_t;

// A kernel in a file of inst/kernels. Its options end at the first that has no name.
typedef struct {
  const char *file;
  const char *name;
  option_t options[MAX_OPTIONS];
  // Whether a driver may refuse to build it, since the caller has another way.
  bool is_optional;
} kernel_spec_t;

// One form of a kernel, with all that its source depends on.
typedef struct {
  // A handle, which the caller protects.
  SEXP context;
  kernel_spec_t spec;
  launch_config_t config;
  // That of the values which it works on.
  element_t type;
  // Whether it keeps its totals in doubles. Where those are slow, only work in doubles does.
  bool wide_totals;
  // The steps that are fused into it.
  plan_t plan;
} variant_t;

typedef enum { TAKES_BUFFER, TAKES_MATRIX, TAKES_POSITION, TAKES_LONG, TAKES_ELEMENT } takes_t;

// A parameter, as the kernel's signature declares it. A buffer that is not `const` is written.
typedef struct {
  char name[MAX_NAME_BYTES];
  takes_t takes;
  bool is_written;
} declared_t;

typedef struct {
  // NULL in a dry run, and for an optional kernel that does not build. The scope holds it.
  kernel_t *kernel;
  // Those after the plan's own. The context protects them, or in a dry run the scope.
  const declared_t *parameters;
  size_t n_parameters;
} built_t;

// Starts a variant with the context's usual configuration, and no plan.
void variant_start(variant_t *variant, SEXP context, kernel_spec_t spec, element_t type);

// Adapts a variant to the plan that it has been given, whose result is of that type.
void variant_fit_plan(variant_t *variant, element_t type);

// Describes a variant to the R code that writes its source.
SEXP variant_describe(const variant_t *variant);

// Tells whether the context has neither built a variant nor started to.
bool variant_is_new(const variant_t *variant);

// Gives a variant's kernel, which it builds if that is new to the context.
built_t variant_build(const variant_t *variant);

#endif
