# R values and buffers on their way into arrays.

#' @param x Any R value.
#' @param label A string that names it in errors.
#' @return A double, integer or logical vector or array, without a class.
#' @noRd
as_values <- function(x, label) {
  if (is.double(x) && !is.object(x)) {
    return(x)
  }
  if (is_array(x)) x <- cl_collect(x)
  if (!typeof(x) %in% c("double", "integer", "logical") || (is.object(x) && !holds_numbers(x))) {
    fail(
      "argument", label, " must be a numeric or logical vector or array, but got ", describe(x),
      ".", fields = list(is_refusal = TRUE)
    )
  }
  if (!is.object(x)) {
    return(x)
  }
  values <- if (inherits(x, "integer64")) {
    .Call(ffi_decode, .Call(ffi_encode, x, "double", label), "double", label, NULL)
  } else {
    unclass(asS4(x, FALSE, FALSE))
  }
  `attributes<-`(values, shape_of(x))
}

#' Give an operand as an array, or as an R value whose class has become the attribute `r_class`
#' @param x Any R value.
#' @noRd
as_operand <- function(x) {
  if (is_array(x)) x else host_operand(x)
}

#' Give an operand as an R value, as as_operand() does, even if it has the class of an array
#' @param x Any R value. C code calls this.
#' @noRd
host_operand <- function(x) {
  if (is_array(x)) x <- cl_collect(x)
  values <- as_values(x %||% logical(), "A value that is combined with an array")
  classes <- oldClass(x)
  if (is.null(classes) || inherits(x, "integer64") || !is.null(attr(classes, "package"))) {
    return(values)
  }
  for (class in setdiff(classes, "ts")) {
    if (!is.null(utils::getS3method("Ops", class, optional = TRUE))) fail_on_array(class)
  }
  `attributes<-`(values, c(attributes_of(x), list(r_class = classes)))
}

#' @param x A data frame.
#' @noRd
frame_as_matrix <- function(x) {
  # Assigning to a data frame takes time for every one of its columns.
  columns <- unclass(x)
  for (i in seq_along(columns)) {
    columns[[i]] <- as_values(columns[[i]], paste0("Column `", names(x)[[i]], "` of `x`"))
  }
  as.matrix(`oldClass<-`(columns, "data.frame"))
}

#' @param values A vector or array, from as_values().
#' @param type A string, or `NULL` for that of `values`.
#' @param context A context.
#' @noRd
upload <- function(values, type, context) {
  shape <- shape_of(values)
  is_logical <- identical(type %||% typeof(values), "logical")
  if (is_logical && !is.logical(values)) values <- values != 0
  buffer <- cl_buffer(values, if (!is.null(type)) c_types[[type]], context = context)
  .Call(ffi_array_adopt, buffer, is_logical, shape)
}

#' Upload an R value that has to do with arrays
#' @param request A list of the `value`, its `type` number and the `context`, which is `NULL` for
#'   the current one. C code calls this.
#' @noRd
upload_operand <- function(request) {
  values <- request$value
  type <- array_types[[request$type]]
  context <- request$context %||% cl_current()
  if (type == "double") type <- widest_real(context)
  if (is.null(request$context) && type != array_types[[request$type]]) warn_no_fp64()
  upload(overflowed(values, type), type, context)
}

#' As in arithmetic, operands become infinite where `float` ends
#' @param values An R vector or array.
#' @param type A string: the type that they are about to get.
#' @noRd
overflowed <- function(values, type) {
  if (type == "float" && is.double(values)) {
    beyond <- which(abs(values) >= 2^128 - 2^103)
    if (length(beyond)) values[beyond] <- values[beyond] * Inf
  }
  values
}

#' @param x An array or an R value.
#' @param like An array.
#' @return `x` as an array that can be combined with `like`, as an R value would be.
#' @noRd
as_array_like <- function(x, like) {
  if (is_resident(x)) {
    return(x)
  }
  x <- host_operand(x)
  type <- if (is.double(x) && cl_type(like) == "float") "float" else typeof(x)
  upload_operand(list(value = x, type = match(type, array_types), context = context_of(like)))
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

#' @param buffer A buffer.
#' @return A flag: whether its memory is laid out as an array's.
#' @noRd
is_adoptable <- function(buffer) {
  grepl("^(int|float|double)(2|4|8|16)?$", cl_info(buffer, "element_type"))
}

#' @param buffer A buffer.
#' @noRd
array_of_buffer <- function(buffer) {
  type <- cl_info(buffer, "element_type")
  if (is_adoptable(buffer)) {
    return(.Call(ffi_array_adopt, cl_buffer(buffer), FALSE, NULL))
  }
  values <- cl_read(buffer, as = if (grepl("^(u?char|u?short|int)", type)) "integer" else "double")
  upload(values, if (grepl("half|float", type)) "float", ancestor(buffer, "context"))
}
