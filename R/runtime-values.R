# Values that live on a device and belong to a higher layer. That layer has methods for these.

#' Tell whether a value may be on a device, and so goes to as_kernel_argument()
#' @param x Any R value: the one to test.
#' @noRd
may_be_on_device <- function(x) {
  is.object(x) && .Call(ffi_may_be_on_device, x)
}

#' Queue the work that a lazy value stands for
#' @param x Any R value: one that may be lazy.
#' @return The buffer that will hold it, which must not be changed, or `NULL` for any other value.
#' @noRd
device_buffer <- function(x) {
  UseMethod("device_buffer")
}

#' @export
device_buffer.default <- function(x) {
  NULL
}

#' Make a value of a higher layer ready to pass to a kernel
#' @param x Any R value: an argument that may be on a device.
#' @param parameter List: the parameter's `label`, its element `type`, which is `"void"` for any and
#'   `""` if it is no pointer, and whether it is `writable`.
#' @return A list of a `buffer` of the parameter's scalar type, which is a copy if it is writable,
#'   and of `x` as the `value`. Or an R vector to pass in place of `x`. Any other value is given
#'   back.
#' @noRd
as_kernel_argument <- function(x, parameter) {
  UseMethod("as_kernel_argument")
}

#' @export
as_kernel_argument.default <- function(x, parameter) {
  x
}

#' Call as_kernel_argument() for C code
#' @param argument List: the `value`, and the fields of that function's `parameter`.
#' @noRd
convert_kernel_argument <- function(argument) {
  as_kernel_argument(argument$value, argument)
}

#' Make a kernel's result into a value like the one that was passed
#' @param x Any R value: the one that was given to as_kernel_argument().
#' @param buffer Buffer: the one that as_kernel_argument() made, as the kernel leaves it.
#' @return A value of the same kind and shape as `x`.
#' @noRd
from_kernel_result <- function(x, buffer) {
  UseMethod("from_kernel_result")
}

#' Give the values of an array, for a transfer to copy
#' @param x Any R value: the user's `x`, which may be on a device.
#' @param type Any R value: the user's `type`, not yet checked.
#' @param context Context: where the values are wanted.
#' @return Its values as a buffer of that type and context, which must not be changed, or else as an
#'   R vector.
#' @noRd
values_to_transfer <- function(x, type, context) {
  own <- device_buffer(x)
  if (is.null(own)) fail_argument("x", "a vector, a buffer or an array", x)
  on_device <- is.null(type) || (is_string(type) && type %in% scalar_types())
  type <- if (on_device && identical(ancestor(own, "context"), context)) type %||% "void" else ""
  ready <- convert_kernel_argument(list(value = x, label = "`x`", type = type, writable = FALSE))
  if (is.list(ready)) ready$buffer else ready
}
