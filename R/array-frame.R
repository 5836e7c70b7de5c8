# The length and shape of an elementwise result, by R's rules. A shape is the list of an R value's
# `dim`, `dimnames` and `names` attributes, and a frame is what ffi_array_apply() takes.

#' @param x An array or an R value.
#' @noRd
shape_of <- function(x) {
  if (is_array(x)) {
    return(x@shape)
  }
  attributes <- attributes(x)
  as.list(attributes[intersect(c("dim", "dimnames", "names"), names(attributes))])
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

#' @param request A list of the operator's name and its two operands. C code calls this.
#' @noRd
operator_frame <- function(request) {
  operands <- request[2:3]
  lengths <- vapply(operands, length, 0)
  length <- common_length(lengths)
  shapes <- lapply(operands, shape_of)
  if (request[[1]] %in% c("+", "-", "*", "/", "^", "%%", "%/%")) {
    shapes <- without_lone_dim(shapes, lengths)
  }
  shape <- if (any(vapply(shapes, function(shape) !is.null(shape[["dim"]]), NA))) {
    array_operator_shape(shapes, lengths)
  } else {
    Find(length, shapes[lengths == length])
  }
  if (length > 0 && length %% min(lengths) != 0) {
    warn_of_recycling("longer object length is not a multiple of shorter object length")
  }
  new_frame(length, shape)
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
  shape <- if (keeps_shape) shape_of(operands[[match(length, lengths)]])
  .Call(ffi_array_apply, name, c(operands, flags), new_frame(length, shape))
}
