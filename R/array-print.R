# Printing downloads only the corner that it shows.

#' Download the leading corner of an array
#' @param x An array: what is shown.
#' @param limits A numeric vector: the most elements to take in each dimension.
#' @noRd
corner_of <- function(x, limits) {
  extents <- dim(x) %||% length(x)
  taken <- base::pmin(extents, limits)
  if (is.atomic(x) && .Call(ffi_array_place, x) != "device") {
    return(do.call(.subset, c(list(x), lapply(taken, seq_len), drop = FALSE)))
  }
  shape <- if (is.null(dim(x))) {
    as_shape(names = names(x)[seq_len(taken)])
  } else {
    labels <- Map(
      function(labels, count) labels[seq_len(count)], dimnames(x), taken[seq_along(dimnames(x))]
    )
    as_shape(dim = as.integer(taken), dimnames = labels)
  }
  cl_collect(view(x, taken, strides_of(extents), shape))
}

#' Write the line that names an array's type, size and device
#' @param x An array: the values that are described.
#' @param class A string: what holds it.
#' @param extents A numeric vector: the dimensions of that.
#' @noRd
array_heading <- function(x, class = "cl_array", extents = dim(x) %||% length(x)) {
  type <- if (has_context(x)) cl_type(x) else typeof(x)
  place <- if (has_context(x)) device_names(context_of(x)) else "the host"
  paste0("<", class, "> ", type, "[", format_dim(extents), "] on ", place)
}

#' Print something, or else say that its array is unusable
#' @param code An expression that gives lines or prints.
#' @noRd
unless_unusable <- function(code) {
  tryCatch(code, ropencl_state_error = function(error) {
    writeLines(paste("<cl_array> unusable:", conditionMessage(error)))
  })
}

#' @export
print.cl_array <- function(x, ...) {
  if (!typeof(x) %in% c(r_types, "S4")) fail_not_array(x)
  unless_unusable({
    rank <- length(dim(x))
    limits <- if (rank < 2) 20 else c(10, 6, 2, rep(1, rank))[seq_len(rank)]
    heading <- array_heading(x)
    corner <- corner_of(x, limits)
    writeLines(heading)
    print(corner, ...)
    if (length(corner) < length(x)) {
      writeLines(paste0("... showing ", format_dim(dim(corner) %||% length(corner)), "."))
    }
  })
  invisible(x)
}

setMethod("show", "cl_array", function(object) print(object))

#' @export
str.cl_array <- function(object, ...) {
  if (!typeof(object) %in% c(r_types, "S4")) fail_not_array(object)
  unless_unusable({
    is_on_host <- is.atomic(object) && .Call(ffi_array_place, object) != "device"
    count <- min(length(object), 5)
    first <- if (is_on_host) .subset(object, seq_len(count)) else corner_of(flat(object), count)
    shown <- c(vapply(first, format, "", digits = 3), if (length(object) > 5) "...")
    writeLines(paste0(" ", array_heading(object), ": ", paste(shown, collapse = " ")))
  })
}
