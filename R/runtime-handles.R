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

#' @param x Any R value.
#' @return A string such as `"buffer"`, or `""` for what is no handle, whatever its class says.
#' @noRd
handle_kind <- function(x) {
  .Call(ffi_handle_kind, x)
}

#' @param x Any R value.
#' @noRd
is_live <- function(x) {
  .Call(ffi_handle_state, x) == "live"
}

#' The R objects that a handle keeps alive, its parent first. Raises an error for a dead handle.
#' @param x Any R value, given for the argument `name`.
#' @param name A string.
#' @noRd
held_by <- function(x, name = "x") {
  .Call(ffi_handle_held, x, paste0("`", name, "`"))
}

#' Give the environment in which higher layers cache what they make for a context
#' @param context A context, which must be live.
#' @noRd
context_store <- function(context) {
  held_by(context, "context")[[2]]
}

#' List a context's devices
#' @param context A context, which must be live.
#' @noRd
context_devices <- function(context) {
  held_by(context, "context")[[1]]
}

#' @param x A live handle.
#' @param kind A string.
#' @return `x` or its nearest ancestor of that kind, which may itself be released.
#' @noRd
ancestor <- function(x, kind) {
  .Call(ffi_handle_ancestor, x, kind)
}
