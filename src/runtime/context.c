#include "context.h"

#include "argument.h"
#include "command.h"
#include "entries.h"
#include "error.h"
#include "gate.h"
#include "os.h"
#include "pinned.h"
#include "process.h"
#include "queue.h"
#include "scope.h"
#include "status.h"
#include "wait.h"

#include <stdlib.h>

struct retired {
  kind_t kind;
  void *id;
  struct retired *next;
};

static link_t contexts = {&contexts, &contexts};

void contexts_each(void (*visit)(context_t *)) {
  link_t *link = contexts.next;
  while (link != &contexts) {
    context_t *context = object_retain(LIST_OWNER(link, context_t, among_contexts));
    visit(context);
    link = link->next;
    object_release(context);
  }
}

bool contexts_settle(void) {
  contexts_each(commands_settle);
  for (link_t *link = contexts.next; link != &contexts; link = link->next) {
    if (gate_last_runnable(LIST_OWNER(link, context_t, among_contexts))) {
      return false;
    }
  }
  return true;
}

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

// A lost context refuses even a marker.
static bool is_lost(const context_t *context) {
  if (!context->queue) {
    return false;
  }
  cl_int status = driver.clEnqueueMarkerWithWaitList(context->queue->id, 0, NULL, NULL);
  if (status == CL_SUCCESS && !gate_forbids_flush(context->queue)) {
    status = driver.clFlush(context->queue->id);
  }
  return status != CL_SUCCESS && !status_is_out_of_memory(status);
}

// Names the watchdog, if that may be why the context was lost.
static const char *watchdog_advice(const context_t *context) {
  bool is_suspect = context->hung;
  for (size_t i = 0; i < context->n_members; i++) {
    is_suspect |= context->members[i].device->traits.has_watchdog;
  }
  return !is_suspect
             ? ""
             : format_text(" The system's watchdog %s reset the GPU: %s. Split long kernels "
                           "into shorter launches, or use a GPU that drives no display.",
                           context->hung ? "has" : "may have", os_watchdog());
}

void context_fail(context_t *context, cl_int status, const char *routine, const char *message) {
  if (!context->lost && !context->hung && !is_lost(context)) {
    fail_status(NULL, status, routine, message);
  }
  context->lost = true;
  handle_release(&context->resource);
  commands_settle(context);
  fail_status("driver", status, routine,
              format_text("%s%sThe driver lost the context and all that was in it.%s Make a new "
                          "context to go on.",
                          message ? message : "", message ? " " : "", watchdog_advice(context)));
}

void context_check(context_t *context, cl_int status, const char *routine) {
  if (status != CL_SUCCESS) {
    context_fail(context, status, routine, NULL);
  }
}

static void context_destroy(void *self) {
  context_t *context = self;
  list_remove(&context->among_contexts);
  commands_forget_failures(context);
  pool_trim(&context->allocator.pool, 0);
  for (size_t i = 0; i < context->n_members; i++) {
    pinned_free_spares(&context->members[i]);
    object_release(context->members[i].staging);
    object_release(context->members[i].transfer_queue);
  }
  object_release(context->queue);
  context_release_retired(context);
  if (context->id) {
    driver.clReleaseContext(context->id);
  }
  free(context->members);
}

static context_t *context_new(SEXP devices) {
  context_t *context = resource_new(sizeof *context, KIND_CONTEXT, NULL, context_destroy);
  list_init(&context->children);
  list_init(&context->pending);
  list_init(&context->failed);
  pool_init(&context->allocator.pool);
  list_append(&contexts, &context->among_contexts);
  const size_t count = (size_t)XLENGTH(devices);
  context->members = allocate(count, sizeof *context->members);
  context->n_members = count;
  context->fp64 = true;
  context->fast_fp64 = true;
  context->shares_host_memory = true;
  context->created = os_clock();

  cl_device_id *ids = scope_allocate(count, sizeof(cl_device_id));
  for (size_t i = 0; i < count; i++) {
    device_t *device = handle_get(VECTOR_ELT(devices, (R_xlen_t)i), KIND_DEVICE, "`devices`");
    device->traits = traits_of(device->id, device->platform->id);
    context->members[i].device = device;
    context->fp64 &= device->traits.fp64;
    context->fast_fp64 &= device->traits.fast_fp64;
    context->shares_host_memory &= device->traits.shares_host_memory;
    ids[i] = device->id;
    if (device->platform != context->members[0].device->platform) {
      fail("argument", "`devices` must all belong to one platform. Make a context for each.");
    }
  }

  const cl_context_properties properties[] = {
      CL_CONTEXT_PLATFORM, (cl_context_properties)context->members[0].device->platform->id, 0};
  cl_int status = CL_SUCCESS;
  os_save_signal_handlers();
  context->id = driver.clCreateContext(properties, (cl_uint)count, ids, NULL, NULL, &status);
  os_restore_signal_handlers();
  check_status(status, "clCreateContext");
  allocator_init(context);
  return context;
}

// Seconds on a steady clock, once all contexts have finished their work.
SEXP ffi_clock_when_idle(void) {
  // A forked child has no work of its own to wait for.
  for (link_t *link = contexts.next; !process_is_fork() && link != &contexts; link = link->next) {
    context_t *context = object_hold(LIST_OWNER(link, context_t, among_contexts));
    const bool was_busy = !list_empty(&context->pending);
    wait_for_context(context);
    if (was_busy) {
      commands_check(context);
    }
  }
  return Rf_ScalarReal(os_clock());
}

// `devices` is a list of at least one device, without repeats.
SEXP ffi_context_new(SEXP devices, SEXP profiling) {
  const bool timed = as_flag(profiling, "`profiling`");
  contexts_settle();
  context_t *context = context_new(devices);
  context->queue = object_retain(
      queue_new(context, &context->members[0], timed ? CL_QUEUE_PROFILING_ENABLE : 0));

  SEXP held = PROTECT(Rf_allocVector(VECSXP, CONTEXT_SLOTS));
  SET_VECTOR_ELT(held, CONTEXT_DEVICES, devices);
  SEXP store = SET_VECTOR_ELT(held, CONTEXT_STORE, R_NewEnv(R_EmptyEnv, FALSE, 0));
  SEXP handle = PROTECT(handle_new(context, held));
  SEXP queue = PROTECT(handle_new_child(context->queue, handle));
  Rf_defineVar(Rf_install("queue"), queue, store);
  UNPROTECT(3);
  return handle;
}
