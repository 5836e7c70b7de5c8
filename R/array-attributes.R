# An array's attributes, which are on the host. A *shape* is the list of an R value's `dim`,
# `dimnames` and `names`.
#
# An array has no room for a second class, such as `ts`. That is kept in the attribute `r_class`.

#' Give the shape of an array, a sparse matrix or an R value
#' @param x One of those.
#' @noRd
shape_of <- function(x) {
  .Call(ffi_array_shape, x)
}

#' Make a shape of the attributes that are not `NULL`
#' @param dim,dimnames,names The attributes, or `NULL`.
#' @noRd
as_shape <- function(dim = NULL, dimnames = NULL, names = NULL) {
  shape <- list(dim = dim, dimnames = dimnames, names = names)
  shape[c(!is.null(dim), length(dimnames) > 0, !is.null(names))]
}

#' List the attributes of a value other than its shape and its class
#' @param x An array or an R value. One that was saved in format 1 has slots among its attributes.
#' @noRd
other_attributes <- function(x) {
  all <- attributes(x)
  own <- c("dim", "dimnames", "names", "class", if (!is.atomic(x)) c("pointer", "shape", "values"))
  all[!names(all) %in% own]
}

#' List the attributes of a value other than its class
#' @param x An array or an R value: whose attributes they are. C code calls this.
#' @noRd
attributes_of <- function(x) {
  c(shape_of(x), other_attributes(x))
}

#' Give the classes that a function such as `I()` has put beside that of an array
#' @param x An array, whose class attribute is read. C code calls this.
#' @noRd
other_classes <- function(x) {
  c(setdiff(oldClass(x), "cl_array"), attr(x, "r_class"))
}

#' Give an array's values with other attributes
#' @param x An array: the values, which are not copied.
#' @param shape A named list of attributes that fit it, or an R vector that has them.
#' @noRd
with_shape <- function(x, shape) {
  .Call(ffi_array_reshape, x, shape)
}

#' Give an array with no other attributes than its shape
#' @param x An array, which may have other attributes.
#' @noRd
only_shaped <- function(x) {
  if (length(attributes(x)) > 1) with_shape(x, shape_of(x)) else x
}

#' Give an array's values with no attributes
#' @param x An array: the values, which are not copied.
#' @noRd
flat <- function(x) {
  with_shape(x, list())
}
