# Values that live on a device and belong to a higher layer. That layer has methods for these.

#' Tell whether a value may be on a device, and so goes to lend()
#' @param x Any R value: the one to test.
#' @noRd
may_be_on_device <- function(x) {
  is.object(x) && .Call(ffi_may_be_on_device, x)
}

#' Queue the work that a lazy value stands for
#' @param x Any R value: one that may be lazy.
#' @return The buffer that will hold it, which must not be changed, or `NULL` for any other value.
#' @noRd
start_work <- function(x) {
  UseMethod("start_work")
}

#' @export
start_work.default <- function(x) {
  NULL
}

#' Make a value of a higher layer ready to pass to a kernel
#' @param x Any R value: an argument that may be on a device.
#' @param parameter List: the parameter's `label`, its element `type`, which is `"void"` for any and
#'   `""` if it is no pointer, and whether it is `writable`.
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

#' Call lend(), and name the parts of what it gives
#' @param argument List: the `value`, and the fields of lend()'s `parameter`. C code calls this.
#' @return A list of the `buffer` and the `value`, or what is to be passed in place of the value.
#' @noRd
lend_argument <- function(argument) {
  loan <- lend(argument$value, argument)
  if (is.list(loan)) structure(loan, names = c("buffer", "value")) else loan
}

#' Make a kernel's result into a value like the one that was passed
#' @param x Any R value: the one that was given to lend().
#' @param buffer Buffer: the one that lend() made, as the kernel leaves it.
#' @return A value of the same kind and shape as `x`.
#' @noRd
take_back <- function(x, buffer) {
  UseMethod("take_back")
}

#' Give the values of an array, for a transfer to copy
#' @param x Any R value: the user's `x`, which may be on a device.
#' @param type Any R value: the user's `type`, not yet checked.
#' @param context Context: where the values are wanted.
#' @return Its values as a buffer of that type and context, which must not be changed, or else as an
#'   R vector.
#' @noRd
lent_values <- function(x, type, context) {
  own <- start_work(x)
  if (is.null(own)) fail_argument("x", "a vector, a buffer or an array", x)
  on_device <- is.null(type) || (is_string(type) && type %in% scalar_types())
  type <- if (on_device && identical(ancestor(own, "context"), context)) type %||% "void" else ""
  loan <- lend_argument(list(value = x, label = "`x`", type = type, writable = FALSE))
  if (is.list(loan)) loan$buffer else loan
}
