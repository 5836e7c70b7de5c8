# What a primitive's lowering works with: buffers, and launches of the kernels in inst/kernels.

#' Describe how work is laid out on a context's device
#' @param context A context: where the work runs.
#' @return A list, as launch_config_describe() in C makes it.
#' @noRd
launch_config <- function(context) {
  .Call(ffi_launch_config, context)
}

#' Cut a length into a chunk for each work-group
#' @param length Number: the elements. With none, nothing is launched.
#' @param context A context: where the kernel runs.
#' @param lanes Number: the elements that a work-item of a GPU takes at once.
#' @param per_unit Number: the work-groups that are wanted for each compute unit.
#' @param max_position Number: the largest position that the kernel computes.
#' @return A list of those, and of the `chunk`, `n_groups`, `group_items` and the device's `config`.
#' @noRd
launch_grid <- function(length, context, lanes = 4, per_unit = 16, max_position = length) {
  config <- launch_config(context)
  tile <- if (config$cpu) 8192 else config$group_items * lanes
  # No slice of a launch is shorter than a work-group.
  wanted <- max(config$compute_units * if (config$cpu) 4 else per_unit, length / 2^21)
  chunk <- max(ceiling(length / wanted / tile), 1) * tile
  list(
    context = context, n_groups = ceiling(length / chunk), max_position = max_position,
    group_items = config$group_items, lanes = lanes, length = length, chunk = chunk, config = config
  )
}

#' Name one of the package's kernels
#' @param .file String: its file, within inst/kernels.
#' @param .name String: its name there.
#' @param ... Flags and whole numbers: the macros that the file tests.
#' @noRd
kernel_spec <- function(.file, .name, ...) {
  list(file = .file, name = .name, options = list(...))
}

#' Launch one of the package's kernels
#' @param .kernel A list, from kernel_spec().
#' @param .grid A list, from launch_grid(). It may have a `group_work`, if that is not by its
#'   length.
#' @param ... An argument for each of its parameters, by name: a number or a buffer. A `const`
#'   pointer also takes an array, and any pointer that is not used this time takes `NULL`.
#' @param .fused A list of up to two arrays of one length, which the kernel gets from `evaluate()`.
#' @param .epilogue A list, as a lowering gets it, for the kernel's `finish_at()`. Or `NULL`.
#' @noRd
launch_kernel <- function(.kernel, .grid, ..., .fused = NULL, .epilogue = NULL) {
  .Call(ffi_launch_kernel, .kernel, .grid, .fused, .epilogue, list(...))
}

#' Make a buffer for kernels to write
#' @param context A context: where it is.
#' @param type String: a type of OpenCL C.
#' @param length Number: its elements.
#' @param zeroed A flag: whether it starts as zeros, or as garbage.
#' @noRd
work_buffer <- function(context, type, length, zeroed = FALSE) {
  .Call(ffi_work_buffer, context, type, length, zeroed)
}

#' Read what a kernel has written, in a lowering that decides its next launches by that
#' @param buffer A buffer, from work_buffer().
#' @param planned An R vector: what to take for its values in a dry run.
#' @noRd
read_back <- function(buffer, planned) {
  if (.Call(ffi_is_dry_run)) planned else cl_read(buffer)
}

#' Make the buffer that a lowering gives: that of its result, or else of its epilogue
#' @param context A context: where it is.
#' @param type,length The element type and the length of the result.
#' @param epilogue A list, as a lowering gets it, or `NULL`.
#' @noRd
result_buffer <- function(context, type, length, epilogue) {
  if (is.null(epilogue)) {
    work_buffer(context, c_types[[type]], length)
  } else {
    work_buffer(context, c_types[[epilogue$type]], epilogue$length)
  }
}

#' Put R's values in a buffer for a lowering's kernels to read
#' @param context,type As for work_buffer().
#' @param values An R vector: one value for each element.
#' @noRd
table_buffer <- function(context, type, values) {
  if (.Call(ffi_is_dry_run)) {
    work_buffer(context, type, length(values))
  } else {
    cl_buffer(values, type, context = context)
  }
}

# A context keeps so many tables and plans.
max_kept <- 256

#' Give what a lowering makes once, and the context keeps until its memory is next collected in full
#' @param context A context: whose cache it is.
#' @param key String: what tells it from all others.
#' @param value An expression that makes it.
#' @noRd
kept_in <- function(context, key, value) {
  store <- context_store(context)
  found <- store$kept[[key]]
  if (!is.null(found) || .Call(ffi_is_dry_run)) {
    return(found %||% value)
  }
  force(value)
  if (length(store$kept) %in% c(0, max_kept)) store$kept <- new.env(parent = emptyenv())
  store$kept[[key]] <- value
}
