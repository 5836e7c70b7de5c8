// The array layer's routines that R calls, as in runtime/entries.h.
#ifndef ROPENCL_ARRAY_ENTRIES_H
#define ROPENCL_ARRAY_ENTRIES_H

#include "../runtime/system/entries.h"

#include <R_ext/Rdynload.h>

#define ARRAY_ENTRIES(X) \
  X(ffi_array_add_operations, 1) \
  X(ffi_array_adopt, 3) \
  X(ffi_array_apply, 3) \
  X(ffi_array_buffer, 1) \
  X(ffi_array_compute, 1) \
  X(ffi_array_explain, 1) \
  X(ffi_array_facts, 1) \
  X(ffi_array_fetch, 1) \
  X(ffi_array_gather, 2) \
  X(ffi_array_length, 1) \
  X(ffi_array_margin, 6) \
  X(ffi_array_operate, 3) \
  X(ffi_array_place, 1) \
  X(ffi_array_reduce, 4) \
  X(ffi_array_reshape, 2) \
  X(ffi_array_run, 5) \
  X(ffi_array_same, 2) \
  X(ffi_array_scratch, 3) \
  X(ffi_array_setup, 3) \
  X(ffi_array_shape, 1) \
  X(ffi_array_style, 1) \
  X(ffi_array_type, 1) \
  X(ffi_array_values, 2) \
  X(ffi_array_view, 6) \
  X(ffi_is_array, 1) \
  X(ffi_phantom, 1)

ARRAY_ENTRIES(DECLARE_ENTRY)

void phantom_init(DllInfo *dll);

#endif
