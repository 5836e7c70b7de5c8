#include "error.h"

#include "status.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Does the work of format_text(), for values that are already in a va_list.
static PRINTF_LIKE(1, 0) const char *format_list(const char *format, va_list values) {
  va_list again;
  va_copy(again, values);
  const size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
  va_end(again);
  char *text = R_alloc(size, 1);
  (void)vsnprintf(text, size, format, values);
  return text;
}

const char *format_text(const char *format, ...) {
  va_list values;
  va_start(values, format);
  const char *text = format_list(format, values);
  va_end(values);
  return text;
}

const char *format_bytes(uint64_t bytes) {
  const double size = (double)bytes;
  if (size < 1e6) {
    return format_text("%" PRIu64 " bytes", bytes);
  }
  return format_text("%" PRIu64 " bytes (%.1f %s)", bytes, size < 1e9 ? size / 1e6 : size / 1e9,
                     size < 1e9 ? "MB" : "GB");
}

SEXP call_package(const char *function, SEXP value) {
  // Quoted, so that a symbol or call from the user stays a value.
  SEXP quoted = PROTECT(Rf_lang2(Rf_install("quote"), value));
  SEXP call = PROTECT(Rf_lang2(Rf_install(function), quoted));
  SEXP name = PROTECT(Rf_mkString("ropencl"));
  SEXP package = PROTECT(R_FindNamespace(name));
  SEXP result = Rf_eval(call, package);
  UNPROTECT(4);
  return result;
}

const char *describe(SEXP value) {
  SEXP text = PROTECT(call_package("describe", value));
  const char *copy = format_text("%s", Rf_translateCharUTF8(STRING_ELT(text, 0)));
  UNPROTECT(1);
  return copy;
}

// Has R code raise the error. It gets OpenCL's fields only if there is a `routine`.
static _Noreturn void signal_error(const char *kind, const char *message, cl_int status,
                                   const char *routine) {
  const char *names[] = {"kind", "message", routine ? "code" : "", "status", "routine", ""};
  SEXP fields = PROTECT(Rf_mkNamed(VECSXP, names));
  SET_VECTOR_ELT(fields, 0, Rf_mkString(kind));
  SET_VECTOR_ELT(fields, 1, Rf_ScalarString(Rf_mkCharCE(message, CE_UTF8)));
  if (routine) {
    SET_VECTOR_ELT(fields, 2, Rf_ScalarInteger(status));
    SET_VECTOR_ELT(fields, 3, Rf_mkString(status_name(status)));
    SET_VECTOR_ELT(fields, 4, Rf_mkString(routine));
  }
  call_package("signal_error", fields);
  UNPROTECT(1);
  Rf_error("%s", message);
}

void fail(const char *kind, const char *format, ...) {
  va_list values;
  va_start(values, format);
  const char *message = format_list(format, values);
  va_end(values);
  signal_error(kind, message, CL_SUCCESS, NULL);
}

// Chooses the class of error for a driver's status.
static const char *kind_of_status(cl_int status) {
  if (status_is_out_of_memory(status)) {
    return "memory";
  }
  const bool lacking = status == CL_DEVICE_NOT_FOUND || status == CL_DEVICE_NOT_AVAILABLE ||
                       status == CL_COMPILER_NOT_AVAILABLE ||
                       status == CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
  return lacking ? "device" : "driver";
}

void fail_status(const char *kind, cl_int status, const char *routine, const char *message) {
  const char *text = format_text(
      "%s%s%s() gave %s (%d).%s", message ? message : "The OpenCL driver failed.",
      message && strchr(message, '\n') ? "\n" : " ", routine, status_name(status), (int)status,
      status == STATUS_NVIDIA_FAULT
          ? " A kernel probably went outside its memory. After that, NVIDIA's driver makes no "
            "new context until R is restarted."
          : "");
  signal_error(kind ? kind : kind_of_status(status), text, status, routine);
}

void check_status(cl_int status, const char *routine) {
  if (status != CL_SUCCESS) {
    fail_status(NULL, status, routine, NULL);
  }
}

void *allocate(size_t count, size_t size) {
  void *memory = calloc(count ? count : 1, size);
  if (!memory) {
    fail("memory", "The host is out of memory: %s were wanted.",
         format_bytes((uint64_t)count * size));
  }
  return memory;
}

char *copy_text(const char *text) {
  const size_t size = strlen(text) + 1;
  return memcpy(allocate(size, 1), text, size);
}
