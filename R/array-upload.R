# R values and buffers on their way into arrays.

#' Give an operand as an array, or as an R value whose class has become the attribute `r_class`
#' @param x Any R value: what the user gave beside an array.
#' @noRd
as_operand <- function(x) {
  if (is_array(x)) x else host_operand(x)
}

#' Give an operand as an R value, as as_operand() does, even if it has the class of an array
#' @param x Any R value: what the user gave beside an array. C code calls this.
#' @noRd
host_operand <- function(x) {
  if (is_array(x)) x <- cl_collect(x)
  values <- as_values(x %||% logical(), "A value that is combined with an array", r_types)
  classes <- oldClass(x)
  if (is.null(classes) || inherits(x, "integer64") || !is.null(attr(classes, "package"))) {
    return(values)
  }
  for (class in setdiff(classes, "ts")) {
    if (!is.null(utils::getS3method("Ops", class, optional = TRUE))) fail_on_array(class)
  }
  `attributes<-`(values, c(attributes_of(x), list(r_class = classes)))
}

#' Make a matrix of a data frame, or name the column that has no numbers
#' @param x A data frame: the user's data.
#' @noRd
frame_as_matrix <- function(x) {
  # Assigning to a data frame takes time for every one of its columns.
  columns <- unclass(x)
  for (i in seq_along(columns)) {
    columns[[i]] <- as_values(columns[[i]], paste0("Column `", names(x)[[i]], "` of `x`"), r_types)
  }
  as.matrix(`oldClass<-`(columns, "data.frame"))
}

#' Put an R value on a device
#' @param values A vector or array, from as_values().
#' @param type String: an element type, or `NULL` for that of `values`.
#' @param context A context: where they go.
#' @noRd
upload <- function(values, type, context) {
  replayable(upload_anew, values, type, context)
}

#' Do the work of upload()
#' @param values,type,context As for upload().
#' @noRd
upload_anew <- function(values, type, context) {
  shape <- shape_of(values)
  is_logical <- identical(type %||% typeof(values), "logical")
  if (is_logical && !is.logical(values)) values <- values != 0
  if (is.complex(values) || isTRUE(is_complex_type[type])) {
    return(upload_complex(values, type, context))
  }
  buffer <- cl_buffer(values, if (!is.null(type)) c_types[[type]], context = context)
  input_array(buffer, shape, if (is_logical) "logical")
}

#' Upload values as complex numbers
#' @param values,type,context As for upload().
#' @noRd
upload_complex <- function(values, type, context) {
  type <- type %||% real_type_of("complex", context)
  if (!is_complex_type[[type]]) {
    fail("argument", "`x` is complex, so `type` must be \"complex\" or \"complex_float\".")
  }
  input_array(
    cl_buffer(as.complex(values), c_types[[type]], context = context), shape_of(values), type
  )
}

#' Make an array of values that no primitive made
#' @param buffer A buffer that nothing will write or release.
#' @param shape A list of attributes, or `NULL`.
#' @param type String: an element type, or `NULL` for the widest that the buffer holds.
#' @noRd
input_array <- function(buffer, shape = NULL, type = NULL) {
  .Call(ffi_array_of_buffer, buffer, type, shape)
}

#' Upload an R value that is combined with arrays, in a type that the device has
#' @param values A vector or array, from as_values().
#' @param type String: the element type that it should get.
#' @param context A context: where it goes.
#' @noRd
upload_as <- function(values, type, context) {
  replayable(upload_once, values, narrowed(type, context), context)
}

#' Do the work of upload_as(), unless the context still has the same values from an earlier upload
#' @param values,context As for upload_as().
#' @param type String: an element type that the device has.
#' @noRd
upload_once <- function(values, type, context) {
  .Call(ffi_upload_operand, values, type, context)
}

#' Upload an R value whose numbers may be too large for its type
#' @param request A list of the `value`, its `type` and the `context`. C code calls this.
#' @noRd
upload_converted <- function(request) {
  upload(overflowed(request$value, request$type), request$type, request$context)
}

#' Upload an R value as upload_as() does, and warn if nobody chose a context that narrows it
#' @param request A list of the `value`, its `type` and the `context`, which is `NULL` for the
#'   current one. C code calls this.
#' @noRd
upload_operand <- function(request) {
  context <- request$context %||% cl_current()
  if (is.null(request$context) && narrowed(request$type, context) != request$type) warn_no_fp64()
  upload_as(request$value, request$type, context)
}

#' Make infinite the numbers that are too large for `float`, as arithmetic would
#' @param values An R vector or array: an operand.
#' @param type A string: the type that they are about to get.
#' @noRd
overflowed <- function(values, type) {
  if (type == "complex_float") {
    values[] <- base::complex(0, overflowed(Re(values), "float"), overflowed(Im(values), "float"))
  }
  if (type == "float" && is.double(values)) {
    beyond <- which(abs(values) >= 2^128 - 2^103)
    if (length(beyond)) values[beyond] <- values[beyond] * Inf
  }
  values
}

#' Give an operand as an array that can be combined with another, as an R value would be
#' @param x An array, which is given back, or an R value to upload.
#' @param like An array, whose context it gets. Doubles become floats beside one of those.
#' @noRd
as_array_like <- function(x, like) {
  if (is_resident(x)) {
    return(x)
  }
  x <- host_operand(x)
  type <- if (real_bits[[cl_type(like)]] == 32) single_types[[typeof(x)]] else typeof(x)
  upload_as(x, type, context_of(like))
}

#' Have base R work out a result for an empty array, whose type and attributes follow no one rule
#' @param fun A function of base R that gives a vector or array.
#' @param x An array with no elements.
#' @param ... Further arguments: arrays or R values.
#' @return An array.
#' @noRd
of_empty <- function(fun, x, ...) {
  arguments <- lapply(list(x, ...), cl_collect)
  values <- in_base_terms(do.call(fun, arguments, quote = TRUE))
  with_shape(as_array_like(values, x), values)
}

#' Tell whether a buffer's memory is laid out as an array's
#' @param buffer A buffer, of any element type.
#' @noRd
has_array_layout <- function(buffer) {
  grepl("^(int|float|double)(2|4|8|16)?$", cl_info(buffer, "element_type"))
}

#' Copy a buffer's values into an array
#' @param buffer A buffer of numbers, which may be changed afterwards.
#' @param wanted String: the type that the array will get, or `NULL`. If that is complex, so are
#'   pairs.
#' @noRd
array_of_buffer <- function(buffer, wanted = NULL) {
  if (!is.null(struct_of(buffer))) {
    fail(
      "argument", "`x` is a buffer of structs. Use `cl_read()`, and take the members that you need."
    )
  }
  type <- cl_info(buffer, "element_type")
  if (isTRUE(is_complex_type[wanted]) && type %in% c_types[is_complex_type]) {
    return(input_array(cl_buffer(buffer), NULL, names(which(c_types == type))))
  }
  if (has_array_layout(buffer)) {
    return(input_array(cl_buffer(buffer)))
  }
  values <- cl_read(buffer, as = if (grepl("^(u?char|u?short|int)", type)) "integer" else "double")
  upload(values, if (grepl("half|float", type)) "float", ancestor(buffer, "context"))
}
