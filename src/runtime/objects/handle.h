// External pointers to OpenCL objects.
//
// A handle owns one reference to its resource. Its protected slot is a list of fields: the R
// objects that it keeps alive. The first is its parent. A kernel's list is in a state box.
#ifndef ROPENCL_HANDLE_H
#define ROPENCL_HANDLE_H

#include "resource.h"

#include <Rinternals.h>
#include <stdint.h>

// The fields of a handle's list, unless its kind has a layout of its own. The parent comes first in
// every layout. A context has its devices there.
enum { FIELD_PARENT, FIELD_DETAILS };

// Sets up the tags and classes. `revive` makes the resource of a dormant handle.
void handle_init(resource_t *(*revive)(context_t *context, uint64_t serial));

// Makes a resource that belongs to the scope, as object_new() does. `context` is NULL for
// platforms, devices and contexts.
void *resource_new(size_t size, kind_t kind, context_t *context, void (*destroy)(void *));

// Makes the handle of a resource, which retains it. `fields` is the list that the handle keeps
// alive. The result is not protected, here or below.
SEXP handle_new(void *resource, SEXP fields);

// Makes a dormant handle. That has no resource and no finalizer until it is first used, when they
// are made from `serial`. R takes longer over a finalizer than a launch takes, and a loop of
// launches drops its events unused.
SEXP handle_new_dormant(kind_t kind, uint64_t serial, SEXP fields);

// Makes a handle that keeps nothing alive but its parent.
SEXP handle_new_child(void *resource, SEXP parent);

// Makes a handle that keeps its parent, and the `details` that R code has for it.
SEXP handle_new_detailed(void *resource, SEXP parent, SEXP details);

// Gives the kind of a handle, live or not, or KIND_COUNT for anything that is no handle.
kind_t handle_kind(SEXP x);

// Gives the resource behind `x`, and holds it and its context in the current scope. Raises an error
// that starts with `label` unless `x` is a live handle of that kind.
void *handle_get(SEXP x, kind_t kind, const char *label);

// Does as handle_get(), for a handle of any kind.
void *handle_get_any(SEXP x, const char *label);

// Does as handle_get(), for a resource that must belong to `context`.
void *handle_get_in(SEXP x, kind_t kind, const char *label, const context_t *context);

// Gives one field of a handle's list, which the handle keeps protected.
SEXP handle_field(SEXP x, R_xlen_t slot);

// Replaces one field of a handle's list.
void handle_set_field(SEXP x, R_xlen_t slot, SEXP value);

// Gives the environment in which a context's handle keeps what higher layers cache for it.
SEXP context_store(SEXP context);

// Gives `x` or its nearest ancestor of that kind, or R_NilValue if there is none.
SEXP handle_ancestor(SEXP x, kind_t kind);

// Kills the resource's handle and drops its reference. For a context, it does the same to all that
// was made in it.
void handle_release(resource_t *resource);

// Raises the error for a context that R code released in the middle of an entry point.
_Noreturn void fail_context_released(void);

// Counts the live handles of one kind.
uint64_t handle_count(kind_t kind);

// Gives an unprotected vector that counts the live handles, named by their kinds.
SEXP handle_counts(void);

#endif
