# Values that live on a device and belong to a higher layer. That layer has methods for these.

#' Tell whether a value may be on a device, and so goes to lend()
#' @param x Any R value.
#' @noRd
may_be_on_device <- function(x) {
  is.object(x) && .Call(ffi_may_be_on_device, x)
}

#' Queues the work that a lazy value stands for
#' @param x Any R value.
#' @return The buffer that will hold it, which must not be changed, or `NULL` for any other value.
#' @noRd
start_work <- function(x) {
  UseMethod("start_work")
}

#' @export
start_work.default <- function(x) {
  NULL
}

#' @param x A value that may be on a device, given for a kernel's parameter.
#' @param parameter A list: the parameter's `label`, its element `type`, which is `"void"` for any
#'   and `""` if it is no pointer, and whether it is `writable`.
#' @return A list of a buffer of the parameter's scalar type, which is a copy if it is writable, and
#'   `x`. Or an R vector to pass in place of `x`. Any other value is given back.
#' @noRd
lend <- function(x, parameter) {
  UseMethod("lend")
}

#' @export
lend.default <- function(x, parameter) {
  x
}

#' @param argument A list of the `value`, and of what lend() needs. C code calls this.
#' @noRd
lend_argument <- function(argument) {
  loan <- lend(argument$value, argument)
  if (is.list(loan)) structure(loan, names = c("buffer", "value")) else loan
}

#' @param x A value that was lent to a kernel.
#' @param buffer The buffer that lend() made, as the kernel leaves it.
#' @return A value of the same kind and shape as `x`.
#' @noRd
take_back <- function(x, buffer) {
  UseMethod("take_back")
}

#' @param x A value that may be on a device, given for `x`.
#' @param type Any R value, given for `type`.
#' @param context A context.
#' @return Its values as a buffer of that type and context, which must not be changed, or else as
#'   an R vector.
#' @noRd
lent_values <- function(x, type, context) {
  own <- start_work(x)
  if (is.null(own)) fail_argument("x", "a vector, a buffer or an array", x)
  on_device <- is.null(type) || (is_string(type) && type %in% scalar_types())
  type <- if (on_device && identical(ancestor(own, "context"), context)) type %||% "void" else ""
  loan <- lend_argument(list(value = x, label = "`x`", type = type, writable = FALSE))
  if (is.list(loan)) loan$buffer else loan
}
