# R's conversions, which give R values.

#' @export
as.vector.cl_array <- function(x, mode = "any") {
  as.vector(values_to_convert(x, as.vector, parent.frame(2)), mode)
}

#' Run the conversion that was called on an array's values
#' @param x An array: what is converted.
#' @param ... Its further arguments.
#' @noRd
converted_on_host <- function(x, ...) {
  generic <- get(.Generic, baseenv())
  generic(values_to_convert(x, generic, parent.frame()), ...)
}

#' @export
as.double.cl_array <- converted_on_host

#' @export
as.integer.cl_array <- converted_on_host

#' @export
as.logical.cl_array <- converted_on_host

#' @export
as.character.cl_array <- converted_on_host

#' @export
as.complex.cl_array <- converted_on_host

#' @export
as.raw.cl_array <- function(x) {
  as.raw(values_to_convert(x, as.raw, parent.frame()))
}

#' @export
as.list.cl_array <- converted_on_host

#' @export
as.matrix.cl_array <- converted_on_host

#' @export
as.array.cl_array <- converted_on_host

#' @export
format.cl_array <- converted_on_host

#' @export
toString.cl_array <- converted_on_host

#' @export
as.data.frame.cl_array <- function(x, row.names = NULL, optional = FALSE, ...) { # nolint
  values <- values_to_convert(x, as.data.frame, parent.frame())
  if (is.object(values)) {
    return(as.data.frame(values, row.names, optional = optional, ...))
  }
  as.data.frame(values, row.names, optional, ..., nm = deparse1(substitute(x)))
}

#' @rawNamespace S3method(base::all.equal, cl_array)
all.equal.cl_array <- function(target, current, ...) {
  base::all.equal(cl_collect(target), cl_collect(current), ...)
}

#' Evaluate the options that `all.equal()` of numbers looks at before its second argument
#' @param tolerance,scale,countEQ,formatFUN,...,check.attributes As for `all.equal.numeric()`.
#' @noRd
evaluate_tolerances <- function(tolerance = NULL, scale = NULL,
                                countEQ, formatFUN, ..., # nolint: object_name_linter.
                                check.attributes = NULL) { # nolint: object_name_linter.
  if (!missing(tolerance)) tolerance
  if (!missing(scale)) scale
  if (!missing(check.attributes)) check.attributes
}

# The S3 generic looks only at `target`.
set_methods("all.equal", 2, all.equal.cl_array, order = c(
  bquote(if (!missing(target) && is.numeric(target)) .(own_function("evaluate_tolerances"))(...)),
  evaluating("current")
))
