# An array's length, dimensions and names. These are on the host, and changing them copies nothing.

#' @export
length.cl_array <- function(x) {
  .Call(ffi_array_length, x)
}

#' @method lengths cl_array
#' @export
lengths.cl_array <- function(x, use.names = TRUE) { # nolint: object_name_linter.
  shape <- if (as_option(use.names, "use.names")) x@shape else as_shape(dim(x))
  generate("as.integer", list(1L), length(x), context_of(x), shape)
}

#' @export
dim.cl_array <- function(x) {
  as_array(x)@shape[["dim"]]
}

#' @export
dimnames.cl_array <- function(x) {
  as_array(x)@shape[["dimnames"]]
}

#' @export
names.cl_array <- function(x) {
  if (length(dim(x)) == 1) dimnames(x)[[1]] else x@shape[["names"]]
}

#' @param x An array.
#' @param shape A list that fits it.
#' @noRd
with_shape <- function(x, shape) {
  attr(x, "shape") <- shape
  x
}

#' @param length A number.
#' @param shape A list.
#' @param change A function of base R that changes only attributes.
#' @param ... Its further arguments.
#' @return The shape that it gives a vector of that length and shape.
#' @noRd
changed_shape <- function(length, shape, change, ...) {
  values <- lapply(list(...), cl_collect)
  phantom <- `attributes<-`(.Call(ffi_phantom, length), shape)
  shape_of(in_base_terms(do.call(change, c(list(phantom), values), quote = TRUE)))
}

#' @export
`dim<-.cl_array` <- function(x, value) {
  with_shape(x, changed_shape(length(x), x@shape, `dim<-`, value))
}

#' @export
`dimnames<-.cl_array` <- function(x, value) {
  if (is.list(value)) value[] <- lapply(value, cl_collect)
  with_shape(x, changed_shape(length(x), x@shape, `dimnames<-`, value))
}

#' @export
`names<-.cl_array` <- function(x, value) {
  with_shape(x, changed_shape(length(x), x@shape, `names<-`, value))
}

set_methods("drop", 1, function(x) {
  with_shape(x, changed_shape(length(x), x@shape, base::drop))
})

#' @export
is.matrix.cl_array <- function(x) {
  length(dim(x)) == 2
}

#' @export
is.array.cl_array <- function(x) {
  !is.null(dim(x))
}

#' @export
is.numeric.cl_array <- function(x) {
  cl_type(x) != "logical"
}

#' @param x An array.
#' @noRd
flat <- function(x) {
  with_shape(x, list())
}
