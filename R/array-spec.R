# The length and attributes of an elementwise result, by R's rules.

#' Give the length of an elementwise result, which is 0 if any operand is empty
#' @param lengths A numeric vector: those of operands that are recycled.
#' @noRd
common_length <- function(lengths) {
  if (min(lengths) == 0) 0 else max(lengths)
}

#' Warn that an operand does not recycle evenly
#' @param message String: R's own words for the case.
#' @noRd
warn_of_recycling <- function(message) {
  signal_warning(message, "recycling")
}

#' Drop the shapes where arithmetic takes an array of one element for a number
#' @param shapes A list: the shapes of the two operands.
#' @param lengths A numeric vector of the two lengths.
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

#' Give the shape of an operator's result, or refuse arrays that do not conform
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
#' @param is_full A logical vector: whether each is as long as the result.
#' @param is_arithmetic A flag. Comparisons and logic keep only what makes a time series.
#' @noRd
operator_attributes <- function(operands, is_full, is_arithmetic) {
  others <- lapply(operands, other_attributes)
  times <- lapply(others, `[[`, "tsp")
  is_series <- lengths(times) > 0
  # R brings two series to the same times, and names their columns anew.
  is_aligned <- !all(is_series) || (identical(times[[1]], times[[2]]) && !is.matrix(operands[[1]]))
  if (!is_aligned || any(is_series & !is_full)) fail_on_array("Ops.ts")
  if (!is_arithmetic) {
    others <- lapply(others[is_series], function(one) one[names(one) %in% c("tsp", "r_class")])
  }
  kept <- do.call(c, if (is_arithmetic) others[is_full] else others)
  kept[!duplicated(names(kept))]
}

#' Work out the length and attributes of an operator's result, as a result_spec()
#' @param request A list of the operator's name and its two operands. C code calls this.
#' @noRd
operator_spec <- function(request) {
  operands <- list(request$e1, request$e2)
  lengths <- vapply(operands, length, 0)
  length <- common_length(lengths)
  shapes <- lapply(operands, shape_of)
  is_arithmetic <- request$name %in% c("+", "-", "*", "/", "^", "%%", "%/%")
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
  result_spec(length, c(shape, others))
}

#' Apply a function that recycles in silence, and takes the first longest operand's shape
#' @param name A string: an operation.
#' @param operands A list of arrays and R values: the function's numbers.
#' @param flags A list of further operands, which are flags.
#' @noRd
apply_recycled <- function(name, operands, flags = NULL) {
  if (.Call(ffi_first_is_longest, operands)) {
    return(apply_operation(name, c(operands, flags)))
  }
  operands <- lapply(operands, as_operand)
  lengths <- vapply(operands, length, 0)
  length <- common_length(lengths)
  # With no result, R keeps only the first one's shape. Older versions do so only for two arguments.
  keeps_shape <- length > 0 ||
    (lengths[[1]] == 0 && (length(operands) == 2 || is.matrix(stats::dlogis(matrix(0, 0, 0)))))
  shape <- if (keeps_shape) attributes_of(operands[[base::match(length, lengths)]])
  apply_operation(name, c(operands, flags), result_spec(length, shape))
}
