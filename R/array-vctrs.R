# Methods for vctrs, through which dplyr and tibble combine and match columns. To vctrs an array is
# the R vector of its values, and results are R's.

#' @exportS3Method vctrs::vec_proxy
vec_proxy.cl_array <- function(x, ...) { # nolint: object_name_linter.
  lazy_values(x)
}

#' @exportS3Method vctrs::vec_restore
vec_restore.cl_array <- function(x, to, ...) { # nolint: object_name_linter.
  vctrs::vec_restore(x, lazy_values(to))
}

# The prototype keeps the class, so that common_prototype() is asked.
#' @exportS3Method vctrs::vec_ptype
vec_ptype.cl_array <- function(x, ...) { # nolint: object_name_linter.
  prototype <- vctrs::vec_ptype(lazy_values(x))
  if (is.object(prototype)) prototype else asS4(`oldClass<-`(prototype, oldClass(x)))
}

#' Find the common type of two vectors, of which at least one is an array
#' @param x,y Arrays or R vectors: what vctrs wants to combine.
#' @param ... What vctrs passes on.
#' @noRd
common_prototype <- function(x, y, ...) {
  # vctrs makes a logical subscript of any object that combines with logicals, so 1 would be TRUE.
  if (is_array(x) && !is.logical(x) && !is_array(y) && is.logical(y)) {
    return(vctrs::vec_default_ptype2(x, y, ...))
  }
  vctrs::vec_ptype2(lazy_values(x), lazy_values(y), ...)
}

#' Convert a vector to the type of another, where at least one is an array
#' @param x,to Arrays or R vectors: the values, and a prototype of the type that they get.
#' @param ... What vctrs passes on.
#' @noRd
cast_to_prototype <- function(x, to, ...) {
  vctrs::vec_cast(lazy_values(x), lazy_values(to), ...)
}

#' Write the lines of NAMESPACE that register those two for each pair of classes
#' @noRd
vctrs_directives <- function() {
  plain <- unique(rev(r_types))
  pairs <- c(paste0("cl_array.", c(plain, "cl_array")), paste0(plain, ".cl_array"))
  c(
    paste0("S3method(vctrs::vec_ptype2, ", pairs, ", common_prototype)"),
    paste0("S3method(vctrs::vec_cast, ", pairs, ", cast_to_prototype)")
  )
}

#' @evalNamespace vctrs_directives()
NULL
