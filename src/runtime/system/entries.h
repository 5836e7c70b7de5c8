// The routines that R calls, each with its number of arguments. init.c runs each in a scope.
#ifndef ROPENCL_ENTRIES_H
#define ROPENCL_ENTRIES_H

#include <Rinternals.h>

#define RUNTIME_ENTRIES(X) \
  X(ffi_box_copy, 4) \
  X(ffi_box_gather, 3) \
  X(ffi_buffer_layout, 1) \
  X(ffi_buffer_new, 5) \
  X(ffi_buffer_renew, 1) \
  X(ffi_clock, 0) \
  X(ffi_clock_when_idle, 0) \
  X(ffi_complete, 2) \
  X(ffi_context_new, 2) \
  X(ffi_copy, 6) \
  X(ffi_decode, 4) \
  X(ffi_devices, 2) \
  X(ffi_element_types, 0) \
  X(ffi_encode, 3) \
  X(ffi_event_result, 2) \
  X(ffi_event_signature, 1) \
  X(ffi_event_status, 1) \
  X(ffi_fill, 5) \
  X(ffi_gc, 1) \
  X(ffi_run_deferred, 1) \
  X(ffi_handle_ancestor, 2) \
  X(ffi_handle_fields, 2) \
  X(ffi_handle_kind, 1) \
  X(ffi_handle_state, 1) \
  X(ffi_host_overwrite, 3) \
  X(ffi_host_stack, 2) \
  X(ffi_image_formats, 3) \
  X(ffi_image_new, 6) \
  X(ffi_kernel_bind, 2) \
  X(ffi_kernel_new, 2) \
  X(ffi_kernel_store, 3) \
  X(ffi_launch_stored, 4) \
  X(ffi_loader, 0) \
  X(ffi_marker, 3) \
  X(ffi_may_be_on_device, 1) \
  X(ffi_memo, 1) \
  X(ffi_memo_new, 0) \
  X(ffi_memory, 1) \
  X(ffi_platforms, 0) \
  X(ffi_profile, 1) \
  X(ffi_program_build, 3) \
  X(ffi_program_from_binaries, 3) \
  X(ffi_program_from_il, 3) \
  X(ffi_program_link, 4) \
  X(ffi_program_new, 3) \
  X(ffi_program_start, 2) \
  X(ffi_query, 5) \
  X(ffi_queue_new, 4) \
  X(ffi_read, 5) \
  X(ffi_read_async, 6) \
  X(ffi_release, 1) \
  X(ffi_sampler_new, 4) \
  X(ffi_set_idle_callback, 1) \
  X(ffi_set_tracing, 1) \
  X(ffi_sub_buffer, 4) \
  X(ffi_sub_devices, 2) \
  X(ffi_user_event, 1) \
  X(ffi_wait, 2) \
  X(ffi_write, 4) \
  X(ffi_write_rows, 3)

#define PARAMETERS_0 void
#define PARAMETERS_1 SEXP
#define PARAMETERS_2 PARAMETERS_1, SEXP
#define PARAMETERS_3 PARAMETERS_2, SEXP
#define PARAMETERS_4 PARAMETERS_3, SEXP
#define PARAMETERS_5 PARAMETERS_4, SEXP
#define PARAMETERS_6 PARAMETERS_5, SEXP

#define DECLARE_ENTRY(name, count) SEXP name(PARAMETERS_##count);
RUNTIME_ENTRIES(DECLARE_ENTRY)

// Launches a kernel from its R function. R calls it through .External2(), which gives the caller's
// frame.
SEXP ffi_launch(SEXP arguments, SEXP frame);

#endif
