// The routines of cl_jit() and cl_grad() that R calls, as in the runtime's entries.h.
#ifndef ROPENCL_TRANSFORM_ENTRIES_H
#define ROPENCL_TRANSFORM_ENTRIES_H

#include "../runtime/system/entries.h"

#define TRANSFORM_ENTRIES(X) \
  X(ffi_active_place, 2) \
  X(ffi_device_value, 1) \
  X(ffi_device_value_array, 1) \
  X(ffi_eval_passive, 2) \
  X(ffi_holds_active, 1) \
  X(ffi_is_stale, 1) \
  X(ffi_is_traced, 1) \
  X(ffi_level_close, 1) \
  X(ffi_level_end, 1) \
  X(ffi_level_open, 2) \
  X(ffi_plain_value, 2) \
  X(ffi_record_begin, 1) \
  X(ffi_record_end, 6) \
  X(ffi_record_finish, 2) \
  X(ffi_record_input, 4) \
  X(ffi_record_paused, 2) \
  X(ffi_record_start, 2) \
  X(ffi_record_stop, 0) \
  X(ffi_replay, 2) \
  X(ffi_weak_get, 1) \
  X(ffi_weak_new, 2) \
  X(ffi_without_entries, 1)

TRANSFORM_ENTRIES(DECLARE_ENTRY)

#endif
