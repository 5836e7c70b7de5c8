#' Free an OpenCL object now
#'
#' Handles are freed when R collects them, so this is needed only to free one sooner. Work that is
#' already queued still finishes.
#'
#' Releasing a context releases all that was made in it. A buffer's memory goes to the context's
#' pool, which [cl_gc()] empties. Kernels go on working after their program is released. Releasing
#' a platform, a device or a released handle does nothing.
#'
#' @param x A handle: a context, or anything made in one.
#' @return `NULL`, invisibly.
#' @examplesIf cl_available()
#' buffer <- cl_buffer(1:10)
#' cl_release(buffer)
#' buffer
#' @export
cl_release <- function(x) {
  if (missing(x)) fail_missing("x")
  invisible(.Call(ffi_release, x))
}

#' Name the kind of a handle
#' @param x Any R value: the one to test.
#' @return A string such as `"buffer"`, or `""` for what is no handle, whatever its class says.
#' @noRd
handle_kind <- function(x) {
  .Call(ffi_handle_kind, x)
}

#' Tell whether a value is a handle that can be used in this process
#' @param x Any R value: the one to test.
#' @noRd
is_live <- function(x) {
  .Call(ffi_handle_state, x) == "live"
}

#' Give the R objects that a handle keeps alive, or raise an error if it is not live
#' @param x Any R value: the argument to check.
#' @param name String: the argument's name, for errors.
#' @return A named list. A context has `devices` and `store`, and a kernel `program`, `signature`,
#'   `stored_arguments`, `name` and `spec`. Any other handle has a `parent`, and a program or an
#'   image also `details`.
#' @noRd
handle_fields <- function(x, name = "x") {
  .Call(ffi_handle_fields, x, paste0("`", name, "`"))
}

#' Raise an error unless a value is a live handle
#'
#' A kernel that was read back from disk is built again here.
#' @param x Any R value: the argument to check.
#' @param name String: the argument's name, for errors.
#' @noRd
check_live <- function(x, name = "x") {
  handle_fields(x, name)
  invisible()
}

#' Give the environment in which higher layers cache what they make for a context
#' @param context Context: the one to ask, which must be live.
#' @noRd
context_store <- function(context) {
  .Call(ffi_handle_fields, context, "`context`")$store
}

#' List a context's devices
#' @param context Context: the one to ask, which must be live.
#' @noRd
context_devices <- function(context) {
  handle_fields(context, "context")$devices
}

#' Give a context's first device, on which its default queue runs
#' @param context Context: the one to ask, which must be live.
#' @noRd
first_device <- function(context) {
  context_devices(context)[[1]]
}

#' Give what a program was made from
#' @param program Program: the one to ask, which must be live.
#' @param name String: the argument's name, for errors.
#' @return A list: the program's spec, as described in R/runtime-build.R.
#' @noRd
program_spec <- function(program, name = "x") {
  handle_fields(program, name)$details
}

#' Give a kernel's signature
#' @param kernel Kernel: its function or its handle, which must be live.
#' @return A list of columns, from launch_signature().
#' @noRd
kernel_signature <- function(kernel) {
  handle_fields(kernel)$signature
}

#' Give the settings that an image was made with
#' @param image Image: the one to ask, which must be live.
#' @return A list of its `dim`, its channel `order`, and whether it is `normalized` and `layered`.
#' @noRd
image_details <- function(image) {
  handle_fields(image)$details
}

#' Find what a handle belongs to, such as a buffer's context
#' @param x Handle: a live one, from which to go up.
#' @param kind String: the kind to look for, such as `"context"`.
#' @return `x` or its nearest ancestor of that kind, which may itself be released.
#' @noRd
ancestor <- function(x, kind) {
  .Call(ffi_handle_ancestor, x, kind)
}
