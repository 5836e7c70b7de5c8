# Work for the host, at the moment when it would otherwise wait for a device.

#' Run code with a function to call in place of its first wait for a device
#' @param callback Function: one with no arguments. It is called at most once, when `code` first
#'   reads a result while a device has work.
#' @param code Expression: the code to run.
#' @noRd
with_idle_callback <- function(callback, code) {
  old <- .Call(ffi_set_idle_callback, callback)
  on.exit(.Call(ffi_set_idle_callback, old))
  code
}
