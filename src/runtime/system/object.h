// Reference-counted C objects. R's thread alone touches them.
#ifndef ROPENCL_OBJECT_H
#define ROPENCL_OBJECT_H

#include <stddef.h>

// The first member of every counted structure.
typedef struct {
  size_t references;
  void (*destroy)(void *self);
} object_t;

// A zeroed object whose one reference belongs to the current scope. `destroy` may be NULL. It
// never raises an error, and copes with an object that was only partly set up.
void *object_new(size_t size, void (*destroy)(void *));

// Both accept NULL.
void *object_retain(void *object);
void object_release(void *object);

// Retains the object until the current scope ends.
void *object_hold(void *object);

#endif
