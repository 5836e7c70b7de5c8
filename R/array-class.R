#' Put an R array on a device
#'
#' A `cl_array` is an R vector, matrix or array whose values are on a device. Like any R value it
#' never changes. R's operators and many of its functions run there, with R's rules for types, NA,
#' recycling, names and dimensions: see [array-functions]. All other code reads the values, which
#' are downloaded once and kept as long as the array is. [array-differences] lists the little that
#' differs.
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
#' [saveRDS()], [save()] and sending to a socket worker carry the values and the type,
#' computing them first. They go to the current context at first use. `version = 2` keeps the
#' values, but a `float` array comes back as `double`. Otherwise ropencl must be installed where an
#' array is read, or R gives an empty vector with a warning. Save `cl_collect(x)` for other readers.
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
  if (is_array(x) && !has_context(x)) x <- as_values(x, "`x`")
  if (is_array(x)) {
    return(converted_array(x, type, if (missing(context)) context_of(x) else as_context(context)))
  }
  upload(
    as_values(if (is.data.frame(x)) frame_as_matrix(x) else x, "`x`"), type, as_context(context)
  )
}

#' Give an array another type, or move it to another context
#' @param x An array.
#' @param type String: an element type, or `NULL` for its own.
#' @param context A context: where the result is to be.
#' @noRd
converted_array <- function(x, type, context) {
  if (!identical(context, context_of(x))) {
    moved <- upload(as.vector(x), if (cl_type(x) == "float") "float", context)
    x <- with_shape(moved, attributes_of(x))
  }
  x <- cast(x, available_type(type, context) %||% cl_type(x))
  if (isS4(x) && is.atomic(x)) x else with_shape(x, attributes_of(x))
}

#' @exportClass cl_array
setClass("cl_array", prototype = double())

# For users' subclasses, whose slots are named, and for dput()'s code, which has an empty argument.
setMethod("initialize", "cl_array", function(.Object, ...) { # nolint: object_name_linter.
  given <- structure(subscript_values(...), names = names(substitute(list(...)))[-1])
  given <- given[!vapply(given, identical, NA, empty_subscript)]
  is_slot <- nzchar(names(given) %||% character(length(given)))
  if (all(is_slot)) {
    return(callNextMethod())
  }
  x <- cl_array(given[!is_slot][[1]])
  slots <- replace(attributes(.Object), names(given)[is_slot], given[is_slot])
  for (name in names(slots)) attr(x, name) <- slots[[name]]
  validObject(x)
  x
})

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
  is.object(x) && .Call(ffi_is_array, x)
}

#' Tell whether an array has a context of its own. An R value that got only the class has none.
#' @param x An array.
#' @noRd
has_context <- function(x) {
  .Call(ffi_array_place, x) != "host"
}

#' Tell whether a value is an array that has a context of its own
#' @param x Any R value.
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
#' @param x An S4 object. C code calls this.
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

#' @param x Any R value, given for `x`.
#' @noRd
as_array <- function(x) {
  if (!is_array(x)) fail_not_array(x)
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

fail_contexts <- function() {
  fail(
    "argument", "These arrays belong to different contexts. Move one with `cl_array(x, context =)`."
  )
}
