# Work for the host, at the moment when it would otherwise wait for a device.

#' @param chore A function with no arguments. It is called at most once: when `code` first reads a
#'   result while a device has work.
#' @param code An expression.
#' @noRd
while_device_works <- function(chore, code) {
  old <- .Call(ffi_set_idle_callback, chore)
  on.exit(.Call(ffi_set_idle_callback, old))
  code
}
