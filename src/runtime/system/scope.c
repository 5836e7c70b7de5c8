#include "scope.h"

#include "error.h"

#include <stdlib.h>

typedef struct {
  void (*action)(void *);
  void *data;
} deferred_t;

static deferred_t *stack;
static size_t depth;
static size_t capacity;

void scope_defer(void (*action)(void *), void *data) {
  if (depth == capacity) {
    const size_t wanted = capacity ? 2 * capacity : 64;
    deferred_t *grown = realloc(stack, wanted * sizeof *stack);
    if (!grown) {
      action(data);
      fail("memory", "The host is out of memory.");
    }
    stack = grown;
    capacity = wanted;
  }
  stack[depth++] = (deferred_t){action, data};
}

void *scope_allocate(size_t count, size_t size) {
  void *memory = allocate(count, size);
  scope_defer(free, memory);
  return memory;
}

size_t scope_mark(void) {
  return depth;
}

void scope_unwind(size_t mark) {
  while (depth > mark) {
    const deferred_t top = stack[--depth];
    top.action(top.data);
  }
}

// Undoes all that was deferred since a mark.
static void leave(void *mark) {
  scope_unwind(*(const size_t *)mark);
}

SEXP scope_run(SEXP (*body)(void *), void *data) {
  size_t mark = depth;
  return R_ExecWithCleanup(body, data, leave, &mark);
}

// Lets go of an R value that the scope protected.
static void unprotect(void *x) {
  R_ReleaseObject(x);
}

SEXP scope_protect(SEXP x) {
  R_PreserveObject(x);
  scope_defer(unprotect, x);
  return x;
}
