// External pointers to OpenCL objects.
//
// A handle owns one reference to its resource. Its protected slot is a list of the R objects
// that it keeps alive, and the first of those is its parent. A kernel's list is in a state box.
#ifndef ROPENCL_HANDLE_H
#define ROPENCL_HANDLE_H

#include "resource.h"

#include <Rinternals.h>
#include <stdint.h>

// The fields of a handle's list, unless its kind has a layout of its own. The parent comes first in
// every layout.
enum { FIELD_PARENT, FIELD_DETAILS };

// Sets up the tags and classes. `revive` makes the resource of a dormant handle.
void handle_init(resource_t *(*revive)(context_t *context, uint64_t serial));

// As object_new(). `context` is NULL for platforms, devices and contexts.
void *resource_new(size_t size, kind_t kind, context_t *context, void (*destroy)(void *));

SEXP handle_new(void *resource, SEXP fields);

// A handle that has no resource and no finalizer until it is first used, when one is made
// from `serial`. R takes longer over a finalizer than a launch takes, and a loop of launches
// drops its events unused.
SEXP handle_new_dormant(kind_t kind, uint64_t serial, SEXP fields);

// A handle that keeps nothing alive but its parent.
SEXP handle_new_child(void *resource, SEXP parent);

// One that also holds what R code keeps with it.
SEXP handle_new_detailed(void *resource, SEXP parent, SEXP details);

// KIND_COUNT for anything that is not a handle.
kind_t handle_kind(SEXP x);

// The live resource behind `x`, held in the current scope together with its context.
void *handle_get(SEXP x, kind_t kind, const char *label);
void *handle_get_any(SEXP x, const char *label);

// As handle_get(), for a resource that must belong to `context`.
void *handle_get_in(SEXP x, kind_t kind, const char *label, const context_t *context);

SEXP handle_held(SEXP x, R_xlen_t slot);
void handle_set_field(SEXP x, R_xlen_t slot, SEXP value);

// Gives the environment in which a context's handle keeps what higher layers cache for it.
SEXP context_store(SEXP context);

// `x` or its nearest ancestor of that kind.
SEXP handle_ancestor(SEXP x, kind_t kind);

// Kills the handle, and for a context the handles of all that was made in it.
void handle_release(resource_t *resource);

// For a context that R code released in the middle of an entry point.
_Noreturn void fail_context_released(void);

uint64_t handle_count(kind_t kind);

// A named vector of live handles by kind.
SEXP handle_counts(void);

#endif
