# An array's length, dimensions and names. These are on the host, and changing them copies nothing.
# Only arrays that were saved in format 1 need the methods that read them.

#' @export
length.cl_array <- function(x) {
  .Call(ffi_array_length, x)
}

#' @method lengths cl_array
#' @export
lengths.cl_array <- function(x, use.names = TRUE) { # nolint: object_name_linter.
  shape <- if (as_option(use.names, "use.names")) shape_of(x) else as_shape(dim(x))
  generate("as.integer", list(1L), length(x), context_of(x), shape)
}

#' @export
dim.cl_array <- function(x) {
  shape_of(x)[["dim"]]
}

#' @export
dimnames.cl_array <- function(x) {
  shape_of(x)[["dimnames"]]
}

#' @export
names.cl_array <- function(x) {
  if (length(dim(x)) == 1) dimnames(x)[[1]] else shape_of(x)[["names"]]
}

#' Change an array's shape as a function of base R does, and keep its other attributes
#' @param x An array: the values, which are not copied.
#' @param change,... As for changed_shape().
#' @noRd
reshaped <- function(x, change, ...) {
  with_shape(x, c(changed_shape(length(x), shape_of(x), change, ...), other_attributes(x)))
}

#' Ask base R what a change of attributes does to a shape
#' @param length,shape A number and a list: those of the vector before the change.
#' @param change A function of base R that changes only attributes.
#' @param ... Its further arguments.
#' @return The shape that it gives a vector of that length and shape.
#' @noRd
changed_shape <- function(length, shape, change, ...) {
  values <- lapply(list(...), cl_collect)
  proxy <- `attributes<-`(.Call(ffi_shape_proxy, length), shape)
  shape_of(in_base_terms(do.call(change, c(list(proxy), values), quote = TRUE)))
}

#' @export
`dim<-.cl_array` <- function(x, value) {
  reshaped(x, `dim<-`, value)
}

#' @export
`dimnames<-.cl_array` <- function(x, value) {
  reshaped(x, `dimnames<-`, if (is.list(value)) lapply(value, cl_collect) else value)
}

#' @export
`names<-.cl_array` <- function(x, value) {
  reshaped(x, `names<-`, value)
}

set_methods("drop", 1, function(x) {
  extents <- attr(x, "dim", TRUE)
  if (length(attributes(x)) != 2 || length(extents) < 2 || !is.null(names(extents))) {
    return(reshaped(x, base::drop))
  }
  extents <- extents[extents != 1]
  with_shape(x, if (length(extents) > 1) list(dim = extents))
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
  if (typeof(x) == "S4") cl_type(x) != "logical" else is.double(x) || is.integer(x)
}
