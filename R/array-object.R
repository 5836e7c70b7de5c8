# What any code may ask of an array: whether it is one, its type, its context and its values.

#' Tell whether a value is an array
#' @param x Any R value, of any class.
#' @noRd
is_array <- function(x) {
  is.object(x) && .Call(ffi_is_array, x)
}

#' Tell whether an array has a context of its own. An R value that got only the class has none.
#' @param x An array, whose values are not read.
#' @noRd
has_context <- function(x) {
  .Call(ffi_array_place, x) != "host"
}

#' Tell whether a value is an array that has a context of its own
#' @param x Any R value, of any class.
#' @noRd
is_resident <- function(x) {
  is_array(x) && has_context(x)
}

#' Find the array whose context a computation takes, or give `NULL` if there is none
#' @param operands A list of any R values.
#' @noRd
leading_array <- function(operands) {
  Find(is_resident, operands) %||% Find(is_array, operands)
}

#' Tell whether two lists have the same members, without reading arrays as identical() would
#' @param a,b Lists, or `NULL`. Arrays in them count as the same if one was made as the other.
#' @noRd
are_same <- function(a, b) {
  .Call(ffi_array_same, a, b)
}

#' Tell whether an S4 object is of a subclass of arrays
#' @param x An S4 object, of any class. C code calls this.
#' @noRd
extends_array <- function(x) {
  inherits(x, "cl_array")
}

#' Refuse a value where an array of numbers is needed
#' @param x Any R value, given for `x`. C code calls this.
#' @noRd
fail_not_array <- function(x) {
  fail_argument("x", "an array from cl_array()", if (is_array(x) && is.atomic(x)) unclass(x) else x)
}

#' Give a value back if it is an array, or raise an error
#' @param x Any R value, given for `x`.
#' @noRd
as_array <- function(x) {
  if (!is_array(x)) fail_not_array(x)
  x
}

#' Give the context in which an array is computed
#' @param x An array. One that has none of its own gets the current one.
#' @noRd
context_of <- function(x) {
  .Call(ffi_array_facts, x)$context
}

#' Raise the error for operands in different contexts
#' @param ... Ignored. C code calls this.
#' @noRd
fail_contexts <- function(...) {
  fail(
    "argument", "These arrays belong to different contexts. Move one with `cl_array(x, context =)`."
  )
}

#' @rdname cl_array
#' @export
cl_type <- function(x) {
  if (missing(x)) fail_missing("x")
  .Call(ffi_array_facts, if (is_array(x)) x else typed_part(x))$type
}

#' Find the array that gives an object its type and context
#' @param x Any R value, given for `x`.
#' @noRd
typed_part <- function(x) {
  UseMethod("typed_part")
}

#' @export
typed_part.default <- function(x) { # nolint: object_name_linter.
  as_array(x)
}

#' @rdname cl_array
#' @export
cl_collect <- function(x) {
  if (missing(x)) fail_missing("x")
  if (!is_array(x)) {
    return(if (is.object(x)) collect_parts(x) else x)
  }
  values <- .Call(ffi_array_values, x, FALSE)
  # na.omit() leaves this on the device.
  if (is.numeric(attr(values, "na.action"))) {
    attr(values, "na.action") <- .Call(ffi_array_values, attr(values, "na.action"), FALSE) # nolint
  }
  values
}

#' Download the arrays within an object. Higher layers have methods for theirs.
#' @param x Any R value. One that holds no arrays is given back.
#' @noRd
collect_parts <- function(x) {
  UseMethod("collect_parts")
}

#' @export
collect_parts.default <- function(x) { # nolint: object_name_linter.
  x
}

#' Give what a value stands for in base R. An array's values are downloaded only if R reads them.
#' @param x Any R value: an array, an object that holds some, or one to give back.
#' @noRd
lazy_values <- function(x) {
  if (is_array(x)) .Call(ffi_array_values, x, TRUE) else cl_collect(x)
}

#' @rdname cl_array
#' @export
cl_compute <- function(x) {
  if (missing(x)) fail_missing("x")
  .Call(ffi_array_compute, x)
}
