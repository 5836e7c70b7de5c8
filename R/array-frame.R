# The length and attributes of an elementwise result, by R's rules. A shape is the list of an R
# value's `dim`, `dimnames` and `names` attributes, and a frame is what ffi_array_apply() takes.
#
# An array has no room for a second class, such as `ts`. That is kept in the attribute `r_class`.

#' Give the shape of an array, a sparse matrix or an R value
#' @param x One of those.
#' @noRd
shape_of <- function(x) {
  .Call(ffi_array_shape, x)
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
#' @param x An array or an R value. C code calls this.
#' @noRd
attributes_of <- function(x) {
  c(shape_of(x), other_attributes(x))
}

#' Give the classes that a function such as `I()` has put beside that of an array
#' @param x An array. C code calls this.
#' @noRd
other_classes <- function(x) {
  c(setdiff(oldClass(x), "cl_array"), attr(x, "r_class"))
}

#' Give an array with no other attributes than its shape
#' @param x An array.
#' @noRd
only_shaped <- function(x) {
  if (length(attributes(x)) > 1) with_shape(x, shape_of(x)) else x
}

#' @param dim,dimnames,names The attributes, or `NULL`.
#' @noRd
as_shape <- function(dim = NULL, dimnames = NULL, names = NULL) {
  shape <- list(dim = dim, dimnames = dimnames, names = names)
  shape[c(!is.null(dim), length(dimnames) > 0, !is.null(names))]
}

#' @param length A number.
#' @param shape A list, or `NULL`.
#' @param context A context, or `NULL` for that of the operands.
#' @noRd
new_frame <- function(length, shape, context = NULL) {
  list(length, shape, context)
}

#' @param lengths A numeric vector: those of operands that are recycled.
#' @noRd
common_length <- function(lengths) {
  if (min(lengths) == 0) 0 else max(lengths)
}

#' @param message A string.
#' @noRd
warn_of_recycling <- function(message) {
  signal_warning(message, "recycling")
}

#' @param shapes A list of two shapes.
#' @param lengths A numeric vector of the two lengths.
#' @return The shapes, where arithmetic takes an array of one element for a number.
#' @noRd
without_lone_dim <- function(shapes, lengths) {
  has_dim <- vapply(shapes, function(shape) !is.null(shape[["dim"]]), NA)
  if (sum(has_dim) == 1 && lengths[has_dim] == 1 && lengths[!has_dim] != 1) {
    if (lengths[!has_dim] > 0) {
      warn_of_recycling("Recycling array of length 1 in array-vector arithmetic is deprecated.")
    }
    shapes <- list(list(), list())
  }
  shapes
}

#' @param shapes A list of two shapes, of which at least one has a `dim`.
#' @param lengths A numeric vector of the two lengths.
#' @noRd
array_operator_shape <- function(shapes, lengths) {
  dims <- lapply(shapes, `[[`, "dim")
  has_dim <- lengths(dims) > 0
  shown <- ifelse(has_dim, vapply(dims, format_dim, ""), paste("length", lengths))
  conforms <- if (all(has_dim)) {
    identical(unname(dims[[1]]), unname(dims[[2]]))
  } else {
    lengths[has_dim] == 0 || lengths[has_dim] >= lengths[!has_dim]
  }
  if (!conforms) {
    fail("argument", "non-conformable arrays: one is ", shown[[1]], ", the other ", shown[[2]], ".")
  }
  if (min(lengths) > 0 || lengths[has_dim][[1]] == 0) {
    as_shape(dim = dims[has_dim][[1]], dimnames = shapes[[1]]$dimnames %||% shapes[[2]]$dimnames)
  }
}

#' List the attributes that an operator's result has besides its shape
#' @param operands A list of two arrays or R values.
#' @param is_whole A logical vector: whether each is as long as the result.
#' @param is_arithmetic A flag. Comparisons and logic keep only what makes a time series.
#' @noRd
operator_attributes <- function(operands, is_whole, is_arithmetic) {
  others <- lapply(operands, other_attributes)
  times <- lapply(others, `[[`, "tsp")
  is_series <- lengths(times) > 0
  # R brings two series to the same times, and names their columns anew.
  is_aligned <- !all(is_series) || (identical(times[[1]], times[[2]]) && !is.matrix(operands[[1]]))
  if (!is_aligned || any(is_series & !is_whole)) fail_on_array("Ops.ts")
  if (!is_arithmetic) {
    others <- lapply(others[is_series], function(one) one[names(one) %in% c("tsp", "r_class")])
  }
  kept <- do.call(c, if (is_arithmetic) others[is_whole] else others)
  kept[!duplicated(names(kept))]
}

#' @param request A list of the operator's name and its two operands. C code calls this.
#' @noRd
operator_frame <- function(request) {
  operands <- request[2:3]
  lengths <- vapply(operands, length, 0)
  length <- common_length(lengths)
  shapes <- lapply(operands, shape_of)
  is_arithmetic <- request[[1]] %in% c("+", "-", "*", "/", "^", "%%", "%/%")
  others <- operator_attributes(operands, lengths == length, is_arithmetic)
  if (is_arithmetic) shapes <- without_lone_dim(shapes, lengths)
  shape <- if (any(vapply(shapes, function(shape) !is.null(shape[["dim"]]), NA))) {
    array_operator_shape(shapes, lengths)
  } else {
    Find(length, shapes[lengths == length])
  }
  if (length > 0 && length %% min(lengths) != 0) {
    warn_of_recycling("longer object length is not a multiple of shorter object length")
  }
  new_frame(length, c(shape, others))
}

#' Applies a function that recycles in silence, and takes its shape from the first longest operand
#' @param name A string: an operation.
#' @param operands A list of arrays and R values.
#' @param flags A list of further operands, which are flags.
#' @noRd
apply_recycled <- function(name, operands, flags = NULL) {
  operands <- lapply(operands, as_operand)
  lengths <- vapply(operands, length, 0)
  length <- common_length(lengths)
  # With no result, R keeps only the first one's shape. Older versions do so only for two arguments.
  keeps_shape <- length > 0 ||
    (lengths[[1]] == 0 && (length(operands) == 2 || is.matrix(stats::dlogis(matrix(0, 0, 0)))))
  shape <- if (keeps_shape) attributes_of(operands[[match(length, lengths)]])
  .Call(ffi_array_apply, name, c(operands, flags), new_frame(length, shape))
}
