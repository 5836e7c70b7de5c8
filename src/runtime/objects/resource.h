// What all objects that can have a handle share.
#ifndef ROPENCL_RESOURCE_H
#define ROPENCL_RESOURCE_H

#include "../system/list.h"
#include "../system/object.h"

#include <Rinternals.h>

// What a handle stands for. KIND_COUNT also means that a value is no handle.
typedef enum {
  KIND_PLATFORM,
  KIND_DEVICE,
  KIND_CONTEXT,
  KIND_QUEUE,
  KIND_BUFFER,
  KIND_PROGRAM,
  KIND_KERNEL,
  KIND_EVENT,
  KIND_IMAGE,
  KIND_SAMPLER,
  KIND_COUNT
} kind_t;

typedef struct context context_t;

// The first member of everything that can have a handle.
typedef struct {
  object_t object;
  kind_t kind;
  // Not a counted reference: a context outlives all that was made in it.
  context_t *context;
  // Weak, and NULL once released. R keeps the pointer valid until its finalizer has run.
  SEXP handle;
  link_t sibling;
} resource_t;

#endif
