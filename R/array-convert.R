# Base R's generics that give R values, and those that would otherwise take an array for one opaque
# object and give a wrong answer.

#' @export
as.vector.cl_array <- function(x, mode = "any") {
  as.vector(cl_collect(x), mode)
}

#' @param x An array.
#' @param ... Further arguments of the generic that was called.
#' @noRd
on_host <- function(x, ...) {
  get(.Generic, baseenv())(cl_collect(x), ...)
}

#' sprintf() converts an array only after it has taken it for one value
#' @param x An array.
#' @param ... Further arguments of the generic that was called.
#' @noRd
converted_on_host <- function(x, ...) {
  if (length(x) != 1 && identical(sys.function(sys.parent()), sprintf)) fail_on_array("sprintf")
  get(.Generic, baseenv())(cl_collect(x), ...)
}

#' @export
as.double.cl_array <- converted_on_host

#' @export
as.integer.cl_array <- on_host

#' @export
as.logical.cl_array <- on_host

#' @export
as.character.cl_array <- converted_on_host

#' @export
as.complex.cl_array <- on_host

#' @export
as.raw.cl_array <- function(x) {
  as.raw(cl_collect(x))
}

#' @export
as.list.cl_array <- on_host

#' @export
as.matrix.cl_array <- on_host

#' @export
as.array.cl_array <- on_host

#' @export
format.cl_array <- on_host

#' @export
toString.cl_array <- on_host

#' @export
xtfrm.cl_array <- function(x) {
  xtfrm(cl_collect(x))
}

#' @export
seq.cl_array <- on_host

#' @export
cut.cl_array <- on_host

#' @export
isSymmetric.cl_array <- function(object, ...) {
  isSymmetric(cl_collect(object), ...)
}

#' @export
as.data.frame.cl_array <- function(x, row.names = NULL, optional = FALSE, ...) { # nolint
  name <- deparse1(substitute(x))
  as.data.frame(cl_collect(x), row.names, optional, ..., nm = name)
}

#' @export
all.equal.cl_array <- function(target, current, ...) {
  all.equal(cl_collect(target), cl_collect(current), ...)
}
