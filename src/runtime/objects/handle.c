#include "handle.h"

#include "../system/argument.h"
#include "../system/entries.h"
#include "../system/error.h"
#include "../system/process.h"
#include "../system/state_box.h"
#include "context.h"

// Saved objects hold the tags that are made of these names, so the names must stay as they are.
static const char *const kind_names[] = {
    [KIND_PLATFORM] = "platform", [KIND_DEVICE] = "device", [KIND_CONTEXT] = "context",
    [KIND_QUEUE] = "queue",       [KIND_BUFFER] = "buffer", [KIND_PROGRAM] = "program",
    [KIND_KERNEL] = "kernel",     [KIND_EVENT] = "event",   [KIND_IMAGE] = "image",
    [KIND_SAMPLER] = "sampler",   [KIND_COUNT] = NULL,
};

static SEXP tags[KIND_COUNT];
static SEXP classes[KIND_COUNT];
static SEXP handle_symbol;
static resource_t *(*revive_dormant)(context_t *context, uint64_t serial);
static uint64_t live_counts[KIND_COUNT];

// A dead handle points at one of these. One that R restored from disk points at NULL. A dormant
// one has its serial number, doubled and made odd, in place of an address.
static uint64_t released_marker;
static uint64_t lost_marker;

void handle_init(resource_t *(*revive)(context_t *context, uint64_t serial)) {
  revive_dormant = revive;
  handle_symbol = Rf_install("handle");
  for (size_t kind = 0; kind < KIND_COUNT; kind++) {
    tags[kind] = Rf_install(format_text("ropencl_%s", kind_names[kind]));
    classes[kind] = Rf_allocVector(STRSXP, 2);
    R_PreserveObject(classes[kind]);
    SET_STRING_ELT(classes[kind], 0, Rf_mkChar(format_text("cl_%s", kind_names[kind])));
    SET_STRING_ELT(classes[kind], 1, Rf_mkChar("cl_handle"));
    MARK_NOT_MUTABLE(classes[kind]);
  }
}

void *resource_new(size_t size, kind_t kind, context_t *context, void (*destroy)(void *)) {
  resource_t *resource = object_new(size, destroy);
  resource->kind = kind;
  resource->context = context;
  list_init(&resource->sibling);
  return resource;
}

// Tells whether a handle's address is a serial number, which is odd as no real address is.
static bool is_dormant(const void *address) {
  return (uintptr_t)address % 2 == 1;
}

// Gives the address that tells a handle's state. For a dormant handle that is its context's.
static void *effective_address(SEXP pointer) {
  void *address = R_ExternalPtrAddr(pointer);
  return is_dormant(address) ? R_ExternalPtrAddr(handle_ancestor(pointer, KIND_CONTEXT)) : address;
}

// Gives the resource of a live handle, the context of a dormant one, or NULL for a dead one.
static resource_t *live_resource(SEXP pointer) {
  void *address = effective_address(pointer);
  return address == &released_marker || address == &lost_marker ? NULL : address;
}

// Points a resource's handle at the marker of a dead one, and drops its reference.
static void kill_handle(resource_t *resource, void *marker) {
  R_SetExternalPtrAddr(resource->handle, marker);
  resource->handle = NULL;
  list_remove(&resource->sibling);
  live_counts[resource->kind]--;
  object_release(resource);
}

void handle_release(resource_t *resource) {
  void *marker = &released_marker;
  if (!resource->handle) {
    return;
  }
  if (resource->kind == KIND_CONTEXT) {
    context_t *context = (context_t *)resource;
    marker = context->lost ? &lost_marker : marker;
    while (!list_empty(&context->children)) {
      kill_handle(LIST_OWNER(context->children.prev, resource_t, sibling), marker);
    }
  }
  kill_handle(resource, marker);
}

// Releases a handle that R has collected. A forked child must not touch the driver.
static void finalize(SEXP pointer) {
  resource_t *resource = live_resource(pointer);
  if (resource && !process_is_fork()) {
    handle_release(resource);
  }
}

// Makes an external pointer with the tag and the class of a kind.
static SEXP new_pointer(void *address, kind_t kind, SEXP fields) {
  SEXP pointer = PROTECT(R_MakeExternalPtr(address, tags[kind], fields));
  Rf_setAttrib(pointer, R_ClassSymbol, classes[kind]);
  UNPROTECT(1);
  return pointer;
}

void fail_context_released(void) {
  fail("state", "The context was released during the call.");
}

// Makes the pointer the resource's handle, with a reference and a finalizer.
static void attach(SEXP pointer, resource_t *resource) {
  if (resource->context && !resource->context->resource.handle) {
    fail_context_released();
  }
  R_RegisterCFinalizerEx(pointer, finalize, FALSE);
  R_SetExternalPtrAddr(pointer, object_retain(resource));
  resource->handle = pointer;
  live_counts[resource->kind]++;
  if (resource->context) {
    list_append(&resource->context->children, &resource->sibling);
  }
}

SEXP handle_new(void *resource, SEXP fields) {
  SEXP pointer = PROTECT(new_pointer(NULL, ((resource_t *)resource)->kind, fields));
  attach(pointer, resource);
  UNPROTECT(1);
  return pointer;
}

SEXP handle_new_dormant(kind_t kind, uint64_t serial, SEXP fields) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it is never followed
  return new_pointer((void *)(uintptr_t)(2 * serial + 1), kind, fields);
}

SEXP handle_new_child(void *resource, SEXP parent) {
  SEXP fields = PROTECT(Rf_allocVector(VECSXP, 1));
  SET_VECTOR_ELT(fields, FIELD_PARENT, parent);
  SEXP pointer = handle_new(resource, fields);
  UNPROTECT(1);
  return pointer;
}

SEXP handle_new_detailed(void *resource, SEXP parent, SEXP details) {
  const char *names[] = {[FIELD_PARENT] = "parent", [FIELD_DETAILS] = "details", ""};
  SEXP fields = PROTECT(Rf_mkNamed(VECSXP, names));
  SET_VECTOR_ELT(fields, FIELD_PARENT, parent);
  SET_VECTOR_ELT(fields, FIELD_DETAILS, details);
  SEXP pointer = handle_new(resource, fields);
  UNPROTECT(1);
  return pointer;
}

// Gives the external pointer in `x`, which may be a kernel's R function, or NULL if there is none.
static SEXP handle_unwrap(SEXP x) {
  SEXP pointer = TYPEOF(x) == CLOSXP ? Rf_getAttrib(x, handle_symbol) : x;
  return TYPEOF(pointer) == EXTPTRSXP ? pointer : NULL;
}

kind_t handle_kind(SEXP x) {
  SEXP pointer = handle_unwrap(x);
  SEXP tag = pointer ? R_ExternalPtrTag(pointer) : R_NilValue;
  size_t kind = 0;
  while (kind < KIND_COUNT && tags[kind] != tag) {
    kind++;
  }
  return (kind_t)kind;
}

// Raises the error for a handle that was released, lost or restored from disk.
static _Noreturn void fail_dead(SEXP pointer, const char *label) {
  const char *kind = kind_names[handle_kind(pointer)];
  const void *address = effective_address(pointer);
  if (address == &released_marker) {
    fail("state", "%s is a released %s: it or its context was released. Make a new one.", label,
         kind);
  }
  if (address == &lost_marker) {
    fail("state", "%s is a cl_%s that is gone: the driver lost its context. Make a new context.",
         label, kind);
  }
  fail("state",
       "%s is a cl_%s that was restored from disk or sent from another process, which handles do "
       "not survive. Make it again in this session.",
       label, kind);
}

// Gives the list that a handle keeps alive, out of its state box if it has one.
static SEXP fields_of(SEXP x) {
  SEXP fields = R_ExternalPtrProtected(handle_unwrap(x));
  return TYPEOF(fields) == RAWSXP ? state_box_content(fields) : fields;
}

// Tells whether the pointer is a kernel that was read back, and is not yet built again.
static bool is_saved_kernel(SEXP pointer) {
  return handle_kind(pointer) == KIND_KERNEL && !R_ExternalPtrAddr(pointer);
}

// Has R code make the kernel again, and moves it into the pointer that was read back.
static void rebuild_kernel(SEXP pointer) {
  SEXP made =
      PROTECT(call_package("restore_kernel", state_box_state(R_ExternalPtrProtected(pointer))));
  resource_t *kernel = object_hold(live_resource(handle_unwrap(made)));
  R_SetExternalPtrProtected(pointer, R_ExternalPtrProtected(handle_unwrap(made)));
  kill_handle(kernel, &released_marker);
  attach(pointer, kernel);
  UNPROTECT(1);
}

void *handle_get_any(SEXP x, const char *label) {
  if (handle_kind(x) == KIND_COUNT) {
    fail("argument", "%s must be an OpenCL handle, such as a device or a buffer, but got %s.",
         label, describe(x));
  }
  process_check();
  SEXP pointer = handle_unwrap(x);
  if (is_saved_kernel(pointer)) {
    rebuild_kernel(pointer);
  }
  resource_t *resource = live_resource(pointer);
  if (!resource) {
    fail_dead(pointer, label);
  }
  const void *address = R_ExternalPtrAddr(pointer);
  if (is_dormant(address)) {
    resource = revive_dormant(object_hold(resource), (uintptr_t)address / 2);
    attach(pointer, resource);
  }
  if (resource->context) {
    object_hold(resource->context);
  }
  return object_hold(resource);
}

void *handle_get(SEXP x, kind_t kind, const char *label) {
  if (handle_kind(x) != kind) {
    fail("argument", "%s must be a cl_%s, but got %s.", label, kind_names[kind], describe(x));
  }
  return handle_get_any(x, label);
}

void *handle_get_in(SEXP x, kind_t kind, const char *label, const context_t *context) {
  resource_t *resource = handle_get(x, kind, label);
  if (resource->context != context) {
    fail("argument",
         "%s is a cl_%s of another context. All handles in one call must share their context.",
         label, kind_names[kind]);
  }
  return resource;
}

SEXP handle_field(SEXP x, R_xlen_t slot) {
  return VECTOR_ELT(fields_of(x), slot);
}

void handle_set_field(SEXP x, R_xlen_t slot, SEXP value) {
  SET_VECTOR_ELT(fields_of(x), slot, value);
}

SEXP context_store(SEXP context) {
  return handle_field(context, CONTEXT_STORE);
}

SEXP handle_ancestor(SEXP x, kind_t kind) {
  while (handle_kind(x) != kind && handle_kind(x) != KIND_COUNT) {
    x = handle_field(x, FIELD_PARENT);
  }
  return handle_kind(x) == kind ? x : R_NilValue;
}

uint64_t handle_count(kind_t kind) {
  return live_counts[kind];
}

SEXP handle_counts(void) {
  SEXP counts = PROTECT(Rf_allocVector(REALSXP, KIND_COUNT));
  SEXP names = PROTECT(Rf_allocVector(STRSXP, KIND_COUNT));
  for (R_xlen_t kind = 0; kind < KIND_COUNT; kind++) {
    REAL(counts)[kind] = (double)live_counts[kind];
    SET_STRING_ELT(names, kind, Rf_mkChar(kind_names[kind]));
  }
  Rf_setAttrib(counts, R_NamesSymbol, names);
  UNPROTECT(2);
  return counts;
}

// Names the kind of a handle, or gives "" for any other value.
SEXP ffi_handle_kind(SEXP x) {
  const kind_t kind = handle_kind(x);
  return Rf_mkString(kind == KIND_COUNT ? "" : kind_names[kind]);
}

// Names the state of a handle: "live", or one of `dead_handle_labels` in R.
SEXP ffi_handle_state(SEXP x) {
  const void *address = handle_kind(x) == KIND_COUNT ? NULL : effective_address(handle_unwrap(x));
  if (!address) {
    return Rf_mkString(handle_kind(x) == KIND_KERNEL ? "saved" : "restored");
  }
  if (address == &released_marker || address == &lost_marker) {
    return Rf_mkString(address == &lost_marker ? "lost" : "released");
  }
  return Rf_mkString(process_is_fork() ? "forked" : "live");
}

// Gives the named list that a handle keeps alive. Raises an error that starts with `label` unless
// the handle is live.
SEXP ffi_handle_fields(SEXP x, SEXP label) {
  handle_get_any(x, CHAR(STRING_ELT(label, 0)));
  SEXP fields = fields_of(x);
  if (Rf_getAttrib(fields, R_NamesSymbol) != R_NilValue) {
    return fields;
  }
  // Buffers and events are made on hot paths, so their lists have no names.
  const char *names[] = {"parent", ""};
  SEXP named = Rf_mkNamed(VECSXP, names);
  SET_VECTOR_ELT(named, 0, handle_field(x, FIELD_PARENT));
  return named;
}

// Gives a live handle or its nearest ancestor of the kind that is named, or NULL.
SEXP ffi_handle_ancestor(SEXP x, SEXP kind) {
  handle_get_any(x, "`x`");
  return handle_ancestor(x, (kind_t)as_choice(kind, "`kind`", kind_names));
}

// Releases a handle. Does nothing to a platform, a device or a dead handle.
SEXP ffi_release(SEXP x) {
  const kind_t kind = handle_kind(x);
  if (kind != KIND_COUNT && (kind <= KIND_DEVICE || !live_resource(handle_unwrap(x)))) {
    return R_NilValue;
  }
  resource_t *resource = handle_get_any(x, "`x`");
  if (resource->context && (const void *)resource->context->queue == resource) {
    fail("argument", "`x` is the default queue of its context. Release the context instead.");
  }
  handle_release(resource);
  return R_NilValue;
}
