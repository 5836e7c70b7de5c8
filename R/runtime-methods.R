# Base R's generics on handles. Where the default would give a meaningless value, or an error about
# external pointers, these say what to call instead.

#' @export
length.cl_buffer <- function(x) {
  integer_if_fits(buffer_layout(x)$length)
}

#' @export
as.vector.cl_buffer <- function(x, mode = "any") {
  values <- cl_read(x)
  if (identical(mode, "any")) {
    values
  } else if (is.data.frame(values) && !identical(mode, "list")) {
    fail("argument", "A buffer of structs is no vector. `cl_read()` gives it as a data frame.")
  } else if (inherits(values, "integer64")) {
    # as.vector() would show the bits of an integer64 as doubles.
    as.vector(cl_read(x, as = "double"), mode)
  } else {
    as.vector(values, mode)
  }
}

#' @export
as.double.cl_buffer <- function(x, ...) {
  as.vector(x, "double")
}

#' @export
as.integer.cl_buffer <- function(x, ...) {
  as.vector(x, "integer")
}

#' @export
as.logical.cl_buffer <- function(x, ...) {
  as.vector(x, "logical")
}

#' @export
as.complex.cl_buffer <- function(x, ...) {
  as.vector(x, "complex")
}

#' @export
as.raw.cl_buffer <- function(x) {
  as.vector(x, "raw")
}

#' @export
as.data.frame.cl_buffer <- function(x, ...) {
  as.data.frame(cl_read(x), ..., nm = deparse1(substitute(x)))
}

# The default takes any two external pointers for equal.
#' @rawNamespace S3method(base::all.equal, cl_handle)
all.equal.cl_handle <- function(target, current, ...) {
  if (identical(target, current)) {
    TRUE
  } else if (handle_kind(target) == "buffer" && handle_kind(current) == "buffer") {
    all.equal(cl_read(target), cl_read(current), ...)
  } else {
    paste("target is", describe(target), "and current is a different object")
  }
}

#' Raise the error for a generic that would need a buffer's values
#' @param generic String: the generic's name, such as `"mean"`.
#' @noRd
fail_on_buffer <- function(generic) {
  fail(
    "argument", "`", generic, "` does not work on a buffer, whose values are on the device. ",
    "Use `cl_read()` to get them, and `cl_write()` to change them."
  )
}

utils::globalVariables(".Generic")

#' @export
Ops.cl_buffer <- function(e1, e2) {
  fail_on_buffer(.Generic)
}

#' @export
Math.cl_buffer <- function(x, ...) {
  fail_on_buffer(.Generic)
}

#' @export
Summary.cl_buffer <- function(..., na.rm = FALSE) { # nolint: object_name_linter.
  fail_on_buffer(.Generic)
}

#' @export
mean.cl_buffer <- function(x, ...) {
  fail_on_buffer("mean")
}

#' @export
is.na.cl_buffer <- function(x) {
  fail_on_buffer("is.na")
}

#' @export
anyNA.cl_buffer <- function(x, recursive = FALSE) {
  fail_on_buffer("anyNA")
}

#' @export
`[.cl_buffer` <- function(x, ...) {
  fail_on_buffer("[")
}

#' @export
`[<-.cl_buffer` <- function(x, ..., value) {
  fail_on_buffer("[<-")
}

#' @export
`$.cl_handle` <- function(x, name) {
  if (!is.null(struct_of(x))) fail_on_buffer("$")
  fail("argument", "A handle has no `$", name, "`. Use `cl_info(x, \"", name, "\")`.")
}
