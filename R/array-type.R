# Choosing element types that a device has, and converting arrays to them.

#' Check the name of an element type
#' @param type Any R value, given for `type`.
#' @noRd
as_array_type <- function(type) {
  as_choice(if (identical(type, "int")) "integer" else type, "type", rev(array_types))
}

#' Give a type, or the one that stands in for it if the device has no fp64
#' @param type String: an element type.
#' @param context A context: where it is to be used.
#' @noRd
narrowed <- function(type, context) {
  if (single_types[[type]] == type || launch_config(context)$fp64) type else single_types[[type]]
}

#' Give the widest real type that a device has
#' @param context A context on that device.
#' @noRd
widest_real <- function(context) {
  narrowed("double", context)
}

#' Give the type of the means of a type, and warn if that is narrower than R's
#' @param type String: an element type.
#' @param context A context: where they are worked out.
#' @noRd
real_type_of <- function(type, context) {
  real <- narrowed(real_types[[type]], context)
  if (real != real_types[[type]]) warn_no_fp64()
  real
}

#' Choose the real type for what is worked out on the way from an array
#'
#' That is the widest, except that floats stay floats where doubles are slow.
#' @param x An array: the input of the work.
#' @noRd
working_real <- function(x) {
  real_for(cl_type(x), context_of(x))
}

#' Choose the real type in which to work on values of a type, as working_real() does
#' @param type String: the element type of the values.
#' @param context A context: where the work runs.
#' @noRd
real_for <- function(type, context) {
  config <- launch_config(context)
  if (if (type == "float") config$fast_fp64 else config$fp64) "double" else "float"
}

#' Give back a type that the user asked for, or refuse one that the device lacks
#' @param type String: an element type, or `NULL` if none was asked for.
#' @param context A context: where it is to be used.
#' @noRd
available_type <- function(type, context) {
  if (!is.null(type) && narrowed(type, context) != type) {
    fail(
      "device", "`type` is \"", type, "\", but this device has no double precision (fp64). Use ",
      single_types[[type]], "."
    )
  }
  type
}

#' Choose the element type of positions, which is integer as far as that reaches
#' @param extent Number: the last position.
#' @param context A context: where they are to be used.
#' @noRd
position_type <- function(extent, context) {
  if (extent > .Machine$integer.max && widest_real(context) != "double") {
    fail("device", "Positions past 2^31 need double precision (fp64), which this device lacks.")
  }
  if (extent > .Machine$integer.max) "double" else "integer"
}

#' Tell whether an array holds integers or logicals
#' @param x An array, whose type is read.
#' @noRd
is_integral <- function(x) {
  real_bits[[cl_type(x)]] == 0
}

#' Apply a function that is linear over the reals to the two parts of a complex array
#' @param x A complex array.
#' @param f A function of an array of reals, which gives one. Its shape is kept.
#' @param skips_na A flag: whether a part is to be NA wherever the other is.
#' @noRd
by_parts <- function(x, f, skips_na = FALSE) {
  if (skips_na) x <- ifelse(is.na(x), NA_complex_, x)
  apply_operation("complex", lapply(list(Re(x), Im(x)), f))
}

#' Convert an array to another element type, lazily
#' @param x An array: the values to convert.
#' @param type String: the type that they get.
#' @noRd
cast <- function(x, type) {
  if (cl_type(x) == type) x else apply_operation(paste0("as.", type), list(x))
}

#' Round numbers to floats, each in a given direction
#' @param x Numeric vector: the numbers to round.
#' @param up Logical vector: whether each goes up, or down.
#' @noRd
rounded_to_floats <- function(x, up) {
  exponent <- floor(log2(abs(x)))
  # The logarithm of a number just under a power of two may round up to it.
  step <- 2^(base::pmax(exponent - (2^exponent > abs(x)), -126) - 23)
  base::ifelse(is.finite(x), base::ifelse(up, ceiling(x / step), floor(x / step)) * step, x)
}
