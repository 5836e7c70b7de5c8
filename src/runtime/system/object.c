#include "object.h"

#include "error.h"
#include "scope.h"

#include <stdlib.h>

void *object_new(size_t size, void (*destroy)(void *)) {
  object_t *object = allocate(1, size);
  object->references = 1;
  scope_defer(object_release, object);
  object->destroy = destroy;
  return object;
}

void *object_retain(void *object) {
  if (object) {
    ((object_t *)object)->references++;
  }
  return object;
}

void object_release(void *object) {
  object_t *self = object;
  if (self && --self->references == 0) {
    if (self->destroy) {
      self->destroy(self);
    }
    free(self);
  }
}

void *object_hold(void *object) {
  scope_defer(object_release, object_retain(object));
  return object;
}
