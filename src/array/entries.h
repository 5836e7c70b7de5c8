// The array layer's routines that R calls, as in the runtime's entries.h.
#ifndef ROPENCL_ARRAY_ENTRIES_H
#define ROPENCL_ARRAY_ENTRIES_H

#include "../runtime/system/entries.h"

#include <R_ext/Rdynload.h>

#define ARRAY_ENTRIES(X) \
  X(ffi_array_apply, 3) \
  X(ffi_array_buffer, 1) \
  X(ffi_array_compute, 1) \
  X(ffi_array_compute_into, 2) \
  X(ffi_array_extract, 3) \
  X(ffi_array_facts, 1) \
  X(ffi_array_fetch, 1) \
  X(ffi_array_gather, 2) \
  X(ffi_array_length, 1) \
  X(ffi_array_of_buffer, 3) \
  X(ffi_array_operate, 3) \
  X(ffi_array_place, 1) \
  X(ffi_array_ranges, 2) \
  X(ffi_array_reshape, 2) \
  X(ffi_array_same, 2) \
  X(ffi_array_setup, 4) \
  X(ffi_array_shape, 1) \
  X(ffi_array_slice, 3) \
  X(ffi_array_type, 1) \
  X(ffi_array_update, 3) \
  X(ffi_array_values, 2) \
  X(ffi_array_view, 6) \
  X(ffi_count_transformation, 1) \
  X(ffi_defer_all, 1) \
  X(ffi_describe_node, 1) \
  X(ffi_dry_run, 1) \
  X(ffi_first_is_longest, 1) \
  X(ffi_is_array, 1) \
  X(ffi_is_dry_run, 0) \
  X(ffi_is_recording, 0) \
  X(ffi_launch_config, 1) \
  X(ffi_launch_kernel, 5) \
  X(ffi_merge_sort, 4) \
  X(ffi_operation_new, 1) \
  X(ffi_primitive_apply, 3) \
  X(ffi_ranges, 2) \
  X(ffi_reduce, 4) \
  X(ffi_reduction_of, 6) \
  X(ffi_shape_proxy, 1) \
  X(ffi_upload_operand, 3) \
  X(ffi_work_buffer, 4)

ARRAY_ENTRIES(DECLARE_ENTRY)

// Registers the ALTREP class of shape proxies.
void shape_proxy_init(DllInfo *dll);

#endif
