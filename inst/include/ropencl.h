// ropencl's interface for the C and C++ code of other packages.
//
// Put ropencl in both `LinkingTo` and `Imports`. Nothing is linked: ropencl_api() finds a table of
// functions while running. OpenCL's own headers are not needed, but their types fit these.
//
//   SEXP scale(SEXP buffer) {
//     const ropencl_api_t *api = ropencl_api(1);
//     if (!api) Rf_error("This needs a newer ropencl.");
//     ropencl_loan_t loan;
//     if (api->borrow(buffer, ROPENCL_WRITE, &loan) != ROPENCL_OK) Rf_error("%s", api->message());
//     cl_event event = NULL;
//     CLBlastDscal(loan.length, 2.0, loan.memory, 0, 1, &loan.queue, &event);
//     const ropencl_status_t status = api->give_back(&loan, event);
//     if (event) clReleaseEvent(event);
//     if (status != ROPENCL_OK) Rf_error("%s", api->message());
//     return buffer;
//   }
//
// Call these from R's own thread only. None raises an error or jumps out of your code, not even at
// Ctrl-C: each gives a status. They may run R code and R's collector, so protect your R values.
//
// A later version only adds members at the end of the table, and statuses after the last. All else
// here stays as it is, so a package that was compiled once keeps working.
#ifndef ROPENCL_H
#define ROPENCL_H

#include <stddef.h>
#include <stdint.h>

#include <R_ext/Rdynload.h>
#include <Rinternals.h>

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): OpenCL's own tags
struct _cl_command_queue;
struct _cl_context;
struct _cl_device_id;
struct _cl_event;
struct _cl_mem;
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

// The version of the table that this header describes.
#define ROPENCL_API_VERSION 1

// Each error stands for the class of that name in ?"ropencl-errors".
typedef int32_t ropencl_status_t;
enum {
  ROPENCL_OK = 0,
  ROPENCL_ARGUMENT_ERROR = 1,
  ROPENCL_MEMORY_ERROR = 2,
  ROPENCL_DEVICE_ERROR = 3,
  ROPENCL_STATE_ERROR = 4,
  ROPENCL_UNSUPPORTED_ERROR = 5,
  ROPENCL_DRIVER_ERROR = 6,
  ROPENCL_INTERRUPTED = 7,
  ROPENCL_OTHER_ERROR = 8
};

// What your commands do with memory. ROPENCL_WRITE allows reading too.
typedef int32_t ropencl_access_t;
enum { ROPENCL_READ = 0, ROPENCL_WRITE = 1 };

// Memory that has been borrowed. Its OpenCL objects stay valid until it is given back, even if R
// code releases them meanwhile. Do not release them, or keep them longer: the memory goes back to a
// pool, and then serves other buffers.
typedef struct {
  // These are a cl_mem, a cl_context, a cl_device_id and a cl_command_queue. The queue keeps the
  // order of its commands, and is the one that ropencl uses for arrays.
  struct _cl_mem *memory;
  struct _cl_context *context;
  struct _cl_device_id *device;
  struct _cl_command_queue *queue;
  // The elements, which start at the start of `memory`, and their bytes. The cl_mem may be longer.
  uint64_t length;
  uint64_t bytes;
  // Their type in OpenCL C, such as "double". A matrix is by column. Integers and logicals are
  // "int", with INT_MIN for NA. Complex numbers are "double2" or "float2", and structs their
  // "uchar" bytes.
  char type[16];
  // ropencl's own. It is NULL unless the loan is open.
  void *state;
} ropencl_loan_t;

typedef struct {
  // The newest version that this table has all members of.
  uint32_t version;

  // Gives the message of the last call that failed, in UTF-8. It lasts until the next one fails.
  const char *(*message)(void);

  // Gives that call's condition, which R's stop() raises with its class, or R_NilValue. It is
  // protected for as long.
  SEXP (*condition)(void);

  // Lends the memory of a buffer or a cl_array, with no copy. An array is computed first, and can
  // only be read. This does not wait for the device: what you then put in `loan->queue` runs after
  // all of ropencl's work on that memory, on any queue. For a queue of your own, wait for a marker
  // in that one.
  //
  // Give every loan back before your function returns or raises an error, and ask for no work of
  // ropencl on the memory in between. After a failure there is no loan to give back.
  ropencl_status_t (*borrow)(SEXP x, ropencl_access_t access, ropencl_loan_t *loan);

  // Ends a loan, even if it fails. ropencl's later work on the memory runs after all that is in
  // `loan->queue`, and after `event`. That is a cl_event of the same context, or NULL. It stays
  // yours, and you may release it at once. One that has already failed gives ROPENCL_DRIVER_ERROR.
  // What a later failure does is up to the driver. The loan keeps its `length`, `bytes` and `type`.
  ropencl_status_t (*give_back)(ropencl_loan_t *loan, struct _cl_event *event);

  // Makes a buffer from ropencl's pool, whose values are not set. `like` is a buffer, an array or a
  // context, whose context it gets, or R_NilValue for the current one. `type` is one of OpenCL C,
  // as for cl_buffer(). The result is not protected.
  ropencl_status_t (*buffer_new)(SEXP like, const char *type, uint64_t length, SEXP *buffer);

  // Turns a buffer into a cl_array, and releases the buffer. There is no copy, unless it is still
  // borrowed, shares its memory with a sub-buffer, or has limited access. `type` is one of
  // cl_array() that the buffer's elements are, such as "integer" for "int". A "logical" must have
  // only 0, 1 and INT_MIN. The result is not protected. You may give it dimensions and names with
  // Rf_setAttrib().
  ropencl_status_t (*array_new)(SEXP buffer, const char *type, SEXP *array);
} ropencl_api_t;

// Does the work of ropencl_api().
static inline SEXP ropencl_find_table(void *table) {
  SEXP call = PROTECT(Rf_lang2(Rf_install("loadNamespace"), PROTECT(Rf_mkString("ropencl"))));
  Rf_eval(call, R_BaseEnv);
  UNPROTECT(2);
  const ropencl_api_t *(*give)(void) =
      (const ropencl_api_t *(*)(void))(void (*)(void))R_GetCCallable("ropencl", "ropencl_table");
  *(const ropencl_api_t **)table = give();
  return R_NilValue;
}

// Keeps that work's errors quiet.
static inline void ropencl_find_quietly(void *table) {
  R_tryCatchError(ropencl_find_table, table, NULL, NULL);
}

// Gives the table, or NULL if ropencl cannot be loaded or has none of that version. It loads
// ropencl, but needs no driver. The table lasts as long as the process.
static inline const ropencl_api_t *ropencl_api(uint32_t version) {
  static const ropencl_api_t *table;
  if (!table) {
    R_ToplevelExec(ropencl_find_quietly, (void *)&table);
  }
  return table && table->version >= version ? table : NULL;
}

#ifdef __cplusplus
}
#endif

#endif
