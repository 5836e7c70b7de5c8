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
#' Products, scans, joins and sums of rows have kernels of their own. Small ones wait until they are
#' needed, until memory runs short, or until [cl_finish()]. Large ones start at once. Work that can
#' fail, as `chol()` can, or whose length depends on the values, is always done at the call. So is
#' a summary that gives an R value.
#'
#' @section Types:
#' `float` has about 7 digits, and is much faster on many GPUs. With an R value or an integer array
#' it stays `float`, and with a `double` array it becomes `double`. So it is with `complex_float`
#' and `complex`: see [array-complex].
#'
#' An R value that does not fit `type` is an error, as in [cl_buffer()]. An array is converted on
#' the device, as by [as.integer()] and its kin.
#'
#' @section Saving:
#' [saveRDS()], [save()] and sending to a socket worker carry the values and the type, computing
#' them first. They go to the current context at first use. ropencl must be installed where the file
#' is read, or R gives an empty vector with a warning. For other readers, save `cl_collect(x)`.
#' `saveRDS(version = 2)` also keeps the plain values, but a `float` array then comes back as
#' `double`.
#'
#' @param x A numeric, logical or complex vector, matrix or array; a data frame, which becomes a
#'   matrix; a buffer, which is copied; or a `cl_array` or [cl_sparse()]. `cl_collect()` and
#'   `cl_compute()` give any other R value back as it is.
#' @param type A string: `"double"`, `"float"`, `"integer"`, `"logical"`, `"complex"` or
#'   `"complex_float"`. `NULL` keeps the type.
#' @param context A context, or a device for its context. A buffer or array stays in its own unless
#'   this is given.
#' @return
#' * `cl_array()` gives an array.
#' * `cl_collect()` waits, and gives the R object with its names and dimensions. [as.vector()],
#'   [as.matrix()] and their kin work too.
#' * `cl_compute()` gives `x`, with its evaluation queued. From then on it holds its own values.
#' * `cl_explain()` gives the schedule of `x`, as a string that prints as code: the kernels that
#'   would run, in order, what each reads and writes, and then their OpenCL C. It does not
#'   compute `x`. Work within the expression that could not wait is named in a first line. It also
#'   takes a [cl_function()].
#' * `cl_type()` gives its type.
#' @examplesIf cl_available()
#' x <- cl_array(c(a = 1, b = 2, c = NA))
#' y <- exp(-x^2 / 2)
#' y
#' sum(y, na.rm = TRUE)
#' cl_collect(y > 0.5)
#' head(strsplit(cl_explain(exp(cumsum(x))), "\n")[[1]], 2)
#' cl_type(cl_array(y, "float") * 2)
#' @aliases cl_array-class
#' @import methods
#' @export
cl_array <- function(x, type = NULL, context = cl_current()) {
  if (missing(x)) fail_missing("x")
  if (!is.null(type)) type <- as_array_type(type)
  if (handle_kind(x) == "buffer") x <- array_of_buffer(x, type) else if (isS4(x)) x <- made_dense(x)
  if (is_array(x) && !has_context(x)) x <- as_values(x, "`x`", r_types)
  if (is_array(x)) {
    return(converted_array(x, type, if (missing(context)) context_of(x) else as_context(context)))
  }
  upload(
    as_values(if (is.data.frame(x)) frame_as_matrix(x) else x, "`x`", r_types), type,
    as_context(context)
  )
}

#' Give an array another type, or move it to another context
#' @param x An array: the values to convert.
#' @param type String: an element type, or `NULL` for its own.
#' @param context A context: where the result is to be.
#' @noRd
converted_array <- function(x, type, context) {
  if (!identical(context, context_of(x))) {
    moved <- upload(as.vector(x), if (real_bits[[cl_type(x)]] == 32) cl_type(x), context)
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
cl_explain <- function(x) {
  if (missing(x)) fail_missing("x")
  trace <- cl_trace(with_all_deferred(x))
  ran <- unique(trace$name[trace$kind == "launch"])
  note <- if (length(ran)) paste("// These ran at their calls, and are not listed:", toString(ran))
  structure(paste(c(note, source_lines(x)), collapse = "\n"), class = "cl_source")
}

#' Write the code that cl_explain() shows. Higher layers have methods for their objects.
#' @param x Any R value, given for `x`.
#' @return A character vector: the OpenCL C that it runs.
#' @noRd
source_lines <- function(x) {
  UseMethod("source_lines")
}

#' @export
source_lines.default <- function(x) { # nolint: object_name_linter.
  schedule_lines(as_array(x))
}

#' @export
print.cl_source <- function(x, ...) {
  writeLines(x)
  invisible(x)
}

#' Make an array of another kind of matrix on a device. Higher layers have the methods.
#' @param x Any R value. One that is no such matrix is given back.
#' @noRd
made_dense <- function(x) {
  UseMethod("made_dense")
}

#' @export
made_dense.default <- function(x) { # nolint: object_name_linter.
  x
}
