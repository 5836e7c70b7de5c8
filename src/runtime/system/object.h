// Reference-counted C objects. R's thread alone touches them.
#ifndef ROPENCL_OBJECT_H
#define ROPENCL_OBJECT_H

#include <stddef.h>

// The first member of every counted structure.
typedef struct {
  size_t references;
  void (*destroy)(void *self);
} object_t;

// Makes a zeroed object whose one reference belongs to the current scope. `destroy` may be NULL. It
// must not raise an error, and must cope with an object that was only partly set up.
void *object_new(size_t size, void (*destroy)(void *));

// Adds a reference, which the caller owns, and gives the object back. Accepts NULL.
void *object_retain(void *object);

// Drops a reference, and destroys the object after the last. Accepts NULL.
void object_release(void *object);

// Retains the object until the current scope ends, and gives it back.
void *object_hold(void *object);

#endif
