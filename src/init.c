// Registers the entry points, and gives each a scope to run in.
#include "array/entries.h"
#include "array/tracer.h"
#include "array/vector.h"
#include "interface/table.h"
#include "linalg/entries.h"
#include "runtime/commands/pending.h"
#include "runtime/objects/handle.h"
#include "runtime/programs/event.h"
#include "runtime/system/entries.h"
#include "runtime/system/process.h"
#include "runtime/system/scope.h"
#include "runtime/system/state_box.h"
#include "transform/entries.h"

#include <R_ext/Rdynload.h>
#include <R_ext/Visibility.h>

#define EACH_0(item, none) none
#define EACH_1(item, none) item(0)
#define EACH_2(item, none) EACH_1(item, none), item(1)
#define EACH_3(item, none) EACH_2(item, none), item(2)
#define EACH_4(item, none) EACH_3(item, none), item(3)
#define EACH_5(item, none) EACH_4(item, none), item(4)
#define EACH_6(item, none) EACH_5(item, none), item(5)

#define AS_PARAMETER(i) SEXP argument_##i
#define AS_NAME(i) argument_##i
#define FROM_ARRAY(i) ((const SEXP *)arguments)[i]

#define DEFINE_SCOPED(name, count) \
  static SEXP body_##name(void *arguments) { \
    (void)arguments; \
    return name(EACH_##count(FROM_ARRAY, )); \
  } \
  static SEXP scoped_##name(EACH_##count(AS_PARAMETER, void)) { \
    SEXP arguments[] = {EACH_##count(AS_NAME, NULL)}; \
    return scope_run(body_##name, arguments); \
  }

RUNTIME_ENTRIES(DEFINE_SCOPED)
ARRAY_ENTRIES(DEFINE_SCOPED)
LINALG_ENTRIES(DEFINE_SCOPED)
TRANSFORM_ENTRIES(DEFINE_SCOPED)
DEFINE_SCOPED(ffi_launch, 2)

static SEXP external_launch(SEXP call, SEXP primitive, SEXP arguments, SEXP frame) {
  (void)call;
  (void)primitive;
  return scoped_ffi_launch(arguments, frame);
}

#define ROUTINE(name) ((DL_FUNC)(void (*)(void))(name))
#define REGISTER(name, count) {#name, ROUTINE(scoped_##name), count},

static const R_CallMethodDef call_routines[] = {RUNTIME_ENTRIES(REGISTER) ARRAY_ENTRIES(
    REGISTER) LINALG_ENTRIES(REGISTER) TRANSFORM_ENTRIES(REGISTER){NULL, NULL, 0}};

// The dot keeps a kernel's parameter from hiding the name.
static const R_ExternalMethodDef external_routines[] = {
    {".ffi_launch", ROUTINE(external_launch), 1}, {NULL, NULL, 0}};

attribute_visible void R_init_ropencl(DllInfo *dll);

// Registers the entry points, when R loads the library.
void R_init_ropencl(DllInfo *dll) {
  R_registerRoutines(dll, NULL, call_routines, NULL, external_routines);
  R_useDynamicSymbols(dll, FALSE);
  R_forceSymbols(dll, TRUE);
  handle_init(event_revive);
  process_set_idle_test(contexts_poll);
  state_box_init(dll);
  shape_proxy_init(dll);
  vector_init(dll);
  tracer_init(dll);
  table_register();
}
