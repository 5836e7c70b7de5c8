#' Put an R array on a device
#'
#' A `cl_array` is a vector, matrix or array whose values are on a device. Like an R value it never
#' changes, and R's operators and many of its functions work on it with R's rules for types, NA,
#' recycling, names and dimensions: see [array-functions] and [array-differences].
#'
#' @section Evaluation:
#' Elementwise operations only take note of what to do. When a value is needed, the whole expression
#' runs as one kernel, inside the reduction if one follows, with no array in between. R's numbers
#' are the kernel's arguments, so a loop builds it once. An expression that grows too large for one
#' kernel, or keeps too much memory in use, is computed as it goes. In a loop that updates several
#' arrays from each other, `cl_compute()` on each gives the fewest builds.
#'
#' @section Types:
#' `float` has about 7 digits, and is much faster on many GPUs. With an R value or an integer array
#' it stays `float`, and with a `double` array it becomes `double`.
#'
#' An R value that does not fit `type` is an error, as in [cl_buffer()]. An array is converted on
#' the device, as by [as.integer()] and its kin.
#'
#' @section Saving:
#' [saveRDS()], [save()] and sending to a socket worker carry the values, computing them first.
#' They go to the current context at first use.
#' `version = 2` drops them, and using such an array is an error.
#'
#' @param x A numeric or logical vector, matrix, array or data frame; a buffer, which is copied; or
#'   a `cl_array` or [cl_sparse()]. `cl_collect()` and `cl_compute()` give any other R value back as
#'   it is.
#' @param type A string: `"double"`, `"float"`, `"integer"` or `"logical"`. `NULL` keeps the type.
#' @param context A context, or a device for its context. A buffer or array stays in its own unless
#'   this is given.
#' @return
#' * `cl_array()` gives an array.
#' * `cl_collect()` waits, and gives the R object with its names and dimensions. [as.vector()],
#'   [as.matrix()] and their kin work too.
#' * `cl_compute()` gives `x`, with its evaluation queued. From then on it holds its own values.
#' * `cl_explain()` gives the OpenCL C that `x` would run, as a string that prints as code. It also
#'   takes a [cl_function()].
#' * `cl_type()` gives its type.
#' @examplesIf cl_available()
#' x <- cl_array(c(a = 1, b = 2, c = NA))
#' y <- exp(-x^2 / 2)
#' y
#' sum(y, na.rm = TRUE)
#' cl_collect(y > 0.5)
#' cl_type(cl_array(y, "float") * 2)
#' @aliases cl_array-class
#' @import methods
#' @export
cl_array <- function(x, type = NULL, context = cl_current()) {
  if (missing(x)) fail_missing("x")
  if (!is.null(type)) type <- as_array_type(type)
  x <- if (handle_kind(x) == "buffer") array_of_buffer(x) else if (isS4(x)) made_dense(x) else x
  if (is_array(x) && (missing(context) || identical(as_context(context), context_of(x)))) {
    return(cast(x, available_type(type, context_of(x)) %||% cl_type(x)))
  }
  if (is_array(x)) {
    own <- cl_type(x)
    return(cl_array(upload(cl_collect(x), if (own == "float") own, as_context(context)), type))
  }
  upload(
    as_values(if (is.data.frame(x)) frame_as_matrix(x) else x, "`x`"), type, as_context(context)
  )
}

#' @exportClass cl_array
setClass("cl_array", representation(pointer = "externalptr", shape = "list"))

#' @rdname cl_array
#' @export
cl_collect <- function(x) {
  if (missing(x)) fail_missing("x")
  if (!inherits(x, "cl_array")) {
    return(if (is.object(x)) collect_parts(x) else x)
  }
  as_array(x)
  values <- saved_values(x) %||% read_values(x)
  if (length(values) == 0 && keeps_empty_values(x)) {
    return(attr(x, "values"))
  }
  if (length(x@shape)) attributes(values) <- x@shape
  for (name in if (is.matrix(values)) c("scaled:center", "scaled:scale")) {
    attr(values, name) <- attr(x, name, exact = TRUE)
  }
  values
}

#' Tell whether an empty array still has the shape of the R value that it keeps
#' @param x An array.
#' @noRd
keeps_empty_values <- function(x) {
  length(x@shape) > 0 && identical(shape_of(attr(x, "values")), x@shape)
}

#' Higher layers have methods for their objects that hold arrays
#' @param x Any R value.
#' @noRd
collect_parts <- function(x) {
  UseMethod("collect_parts")
}

#' @export
collect_parts.default <- function(x) { # nolint: object_name_linter.
  x
}

#' @rdname cl_array
#' @export
cl_compute <- function(x) {
  if (missing(x)) fail_missing("x")
  .Call(ffi_array_compute, x)
}

#' @rdname cl_array
#' @export
cl_explain <- function(x) {
  if (missing(x)) fail_missing("x")
  structure(paste(source_lines(x), collapse = "\n"), class = "cl_source")
}

#' @param x Any R value, given for `x`.
#' @return A character vector: the OpenCL C that it runs.
#' @noRd
source_lines <- function(x) {
  UseMethod("source_lines")
}

#' @export
source_lines.default <- function(x) { # nolint: object_name_linter.
  if (.Call(ffi_array_facts, as_array(x))$stored) {
    "// This array holds its values: there is nothing to run."
  } else {
    job_source(.Call(ffi_array_explain, x))
  }
}

#' @export
print.cl_source <- function(x, ...) {
  writeLines(x)
  invisible(x)
}

#' @rdname cl_array
#' @export
cl_type <- function(x) {
  if (missing(x)) fail_missing("x")
  array_types[[.Call(ffi_array_facts, if (is_array(x)) x else typed_part(x))$type]]
}

#' @param x Any R value, given for `x`.
#' @return The array that gives it its type and context.
#' @noRd
typed_part <- function(x) {
  UseMethod("typed_part")
}

#' @param x Any R value.
#' @return It as an array, if it is another kind of matrix on a device, and otherwise as it is.
#' @noRd
made_dense <- function(x) {
  UseMethod("made_dense")
}

# nolint start: object_name_linter.

#' @export
typed_part.default <- function(x) {
  as_array(x)
}

#' @export
made_dense.default <- function(x) {
  x
}

# nolint end

#' @param x Any R value.
#' @noRd
is_array <- function(x) {
  isS4(x) && .Call(ffi_is_array, x)
}

#' @param x Any R value, given for `x`.
#' @noRd
as_array <- function(x) {
  if (!is_array(x) && inherits(x, "cl_array")) {
    fail("unsupported", "A function took an array apart, or changed its class. Use `cl_collect()`.")
  }
  if (!is_array(x)) fail_argument("x", "an array from cl_array()", x)
  x
}

#' @param x An array.
#' @noRd
context_of <- function(x) {
  .Call(ffi_array_facts, x)$context
}

#' @param type Any R value, given for `type`.
#' @noRd
as_array_type <- function(type) {
  as_choice(if (identical(type, "int")) "integer" else type, "type", rev(array_types))
}

#' @param context A context.
#' @noRd
widest_real <- function(context) {
  if (.Call(ffi_array_style, context)$fp64) "double" else "float"
}

#' Choose the real type for what is worked out on the way from an array
#'
#' That is the widest, except that floats stay floats where doubles are slow.
#' @param x An array.
#' @noRd
working_real <- function(x) {
  real_for(cl_type(x), context_of(x))
}

#' Choose the real type in which to work on values of a type, as working_real() does
#' @param type String: one of `array_types`.
#' @param context A context.
#' @noRd
real_for <- function(type, context) {
  style <- .Call(ffi_array_style, context)
  if (if (type == "float") style$fast_fp64 else style$fp64) "double" else "float"
}

#' @param type A string or `NULL`: a type that the user asked for.
#' @param context A context.
#' @noRd
available_type <- function(type, context) {
  if (identical(type, "double") && widest_real(context) != "double") {
    fail(
      "device", "`type` is \"double\", but this device has no double precision (fp64). Use float."
    )
  }
  type
}

#' @param x An array.
#' @param type A string.
#' @noRd
cast <- function(x, type) {
  if (cl_type(x) == type) x else .Call(ffi_array_apply, paste0("as.", type), list(x), NULL)
}

#' @param x An array.
#' @noRd
read_values <- function(x) {
  .Call(ffi_read, .Call(ffi_array_buffer, x), 1, NULL, NULL, sub("float", "double", cl_type(x)))
}

fail_contexts <- function() {
  fail(
    "argument", "These arrays belong to different contexts. Move one with `cl_array(x, context =)`."
  )
}
