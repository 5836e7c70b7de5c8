#include "context.h"

#include <stdlib.h>

struct retired {
  kind_t kind;
  void *id;
  struct retired *next;
};

link_t all_contexts = {&all_contexts, &all_contexts};

void contexts_each(void (*visit)(context_t *)) {
  link_t *link = all_contexts.next;
  while (link != &all_contexts) {
    context_t *context = object_retain(LIST_OWNER(link, context_t, among_contexts));
    visit(context);
    link = link->next;
    object_release(context);
  }
}

// Drops the driver's reference to a program, a sampler or a sub-buffer.
static void release_now(kind_t kind, void *id) {
  if (kind == KIND_PROGRAM) {
    driver.clReleaseProgram(id);
  } else if (kind == KIND_SAMPLER) {
    driver.clReleaseSampler(id);
  } else {
    driver.clReleaseMemObject(id);
  }
}

void context_retire(context_t *context, kind_t kind, void *id) {
  if (!id) {
    return;
  }
  struct retired *entry = list_empty(&context->pending) ? NULL : malloc(sizeof *entry);
  if (!entry) {
    release_now(kind, id);
    return;
  }
  *entry = (struct retired){kind, id, context->retired};
  context->retired = entry;
}

void context_release_retired(context_t *context) {
  while (context->retired) {
    struct retired *entry = context->retired;
    context->retired = entry->next;
    release_now(entry->kind, entry->id);
    free(entry);
  }
}
