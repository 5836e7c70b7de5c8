# Work for the host, at the moment when it would otherwise wait for a device.

#' @param callback A function with no arguments. It is called at most once: when `code` first reads a
#'   result while a device has work.
#' @param code An expression.
#' @noRd
with_idle_callback <- function(callback, code) {
  old <- .Call(ffi_set_idle_callback, callback)
  on.exit(.Call(ffi_set_idle_callback, old))
  code
}
