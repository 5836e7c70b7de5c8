# Arrays whose elements are those of another, in another order or repeated. They are fused like
# any elementwise operation.

#' Rearrange or repeat an array's elements by strides, lazily
#' @param x An array: where the elements come from.
#' @param extents A numeric vector: the dimensions of the result.
#' @param strides A numeric vector: how far a step in each of them moves in `x`.
#' @param shape A list: the result's attributes.
#' @param length A number. Past the product of `extents`, the result repeats.
#' @param offset A number: the position in `x`, from 0, of the first element.
#' @noRd
view <- function(x, extents, strides, shape = list(), length = prod(extents), offset = 0) {
  moves <- extents != 1
  in_order <- all(strides[moves] == strides_of(extents)[moves])
  if (in_order && offset == 0 && length == length(x) && prod(extents) == length) {
    return(with_shape(x, shape))
  }
  .Call(ffi_array_view, x, length, offset, as.double(extents), as.double(strides), shape)
}

#' Repeat or cut an array to a length, lazily. An empty one gives NA.
#' @param x An array: the elements to repeat.
#' @param length Number: that of the result.
#' @noRd
recycled <- function(x, length) {
  if (length(x) == 0) filled_like(x, length) else view(x, length(x), 1, length = length)
}

#' Take an array's elements at given positions, lazily
#' @param x An array: where the elements come from.
#' @param positions An array of integers or doubles. One that is NA or outside `x` gives any value.
#' @noRd
gather <- function(x, positions) {
  if (length(x) == 0) filled_like(x, length(positions)) else .Call(ffi_array_gather, x, positions)
}

#' Give how far a step in each dimension moves through an array
#' @param extents A numeric vector: the dimensions of an array.
#' @noRd
strides_of <- function(extents) {
  cumprod(c(1, extents))[seq_along(extents)]
}

#' Turn an argument into the numbers of distinct dimensions
#' @param x An array: whose dimensions they are.
#' @param margins Any R value, given for the argument `name`: numbers or names of dimensions.
#' @param name String: the argument that errors name.
#' @noRd
as_margins <- function(x, margins, name) {
  rank <- length(dim(x))
  numbers <- if (is.character(margins)) {
    base::match(margins, names(dimnames(x)))
  } else {
    as_counts(margins, 1)
  }
  if (length(numbers) == 0 || anyNA(numbers) || any(numbers > rank) || anyDuplicated(numbers)) {
    fail_argument(name, paste("distinct dimensions of an array that has", rank), margins)
  }
  numbers
}

#' @export
aperm.cl_array <- function(a, perm = NULL, resize = TRUE, ...) {
  check_classless(a)
  extents <- dim(a)
  if (is.null(extents)) fail("argument", "`a` must have dimensions.")
  order <- if (length(perm)) as_margins(a, perm, "perm") else rev(seq_along(extents))
  if (length(order) != length(extents)) {
    fail_argument("perm", paste("all", length(extents), "dimensions in some order"), perm)
  }
  shape <- if (as_option(resize, "resize")) {
    as_shape(dim = extents[order], dimnames = dimnames(a)[order])
  } else {
    list(dim = extents)
  }
  view(a, extents[order], strides_of(extents)[order], shape)
}

#' @export
t.cl_array <- function(x) {
  check_classless(x)
  others <- other_attributes(x)
  rank <- length(dim(x))
  if (rank > 2) {
    fail("argument", "`x` has ", rank, " dimensions, so it is no matrix. Use `aperm()`.")
  }
  if (rank < 2) {
    labels <- dimnames(x) %||% if (!is.null(names(x))) list(if (length(x) > 0) names(x))
    shape <- changed_shape(length(x), list(), `dim<-`, c(length(x), 1))
    x <- with_shape(x, c(shape, if (length(labels)) list(dimnames = c(labels, list(NULL)))))
  }
  result <- aperm.cl_array(x)
  others$tsp <- NULL
  if (length(others)) with_shape(result, c(shape_of(result), others)) else result
}

#' Warn if the statistics of sweep() do not fit their margins
#' @param stats An array: the statistics.
#' @param extents A numeric vector: the dimensions that it is swept along.
#' @noRd
check_sweep <- function(stats, extents) {
  count <- length(stats)
  blocks <- cumprod(c(1, extents))
  fits <- if (count > prod(extents)) {
    FALSE
  } else if (is.null(dim(stats))) {
    count == 0 || all(blocks %% count == 0 | count %% blocks == 0)
  } else {
    identical(as.double(dim(stats)[dim(stats) > 1]), as.double(extents[extents > 1]))
  }
  if (!fits) {
    warn_of_recycling(paste0(
      "STATS does not recycle exactly across MARGIN: it is ", format_dim(dim(stats) %||% count),
      ", and those dimensions are ", format_dim(extents), "."
    ))
  }
}

#' Repeat an array along the other dimensions of a result, as sweep() does
#' @param stats An array: the values to repeat.
#' @param extents An integer vector: the dimensions of the result.
#' @param margins A numeric vector: those that `stats` runs along.
#' @noRd
spread <- function(stats, extents, margins) {
  if (length(stats) == 0) stats <- filled_like(stats, 1)
  order <- c(margins, seq_along(extents)[-margins])
  strides <- strides_of(extents[order])
  if (length(stats) == prod(extents[margins])) {
    strides[-seq_along(margins)] <- 0
  } else {
    stats <- recycled(stats, prod(extents))
  }
  view(stats, extents, strides[base::order(order)], list(dim = extents))
}

#' Give an operand's dimnames for outer(), with a `NULL` for each dimension that has none
#' @param x An array: the operand.
#' @noRd
outer_labels <- function(x) {
  if (is.null(dim(x))) list(names(x)) else dimnames(x) %||% vector("list", length(dim(x)))
}

# nolint start: object_name_linter.

set_methods("sweep", 3, function(x, MARGIN, STATS, FUN = "-", check.margin = TRUE, ...) {
  FUN <- match.fun(FUN)
  stats <- as_array_like(STATS, leading_array(list(x, STATS)))
  x <- as_operand(x)
  margins <- as_margins(x, MARGIN, "MARGIN")
  if (as_option(check.margin, "check.margin")) check_sweep(stats, dim(x)[margins])
  FUN(x, spread(stats, dim(x), margins), ...)
}, except = 2)

set_methods("outer", 2, function(X, Y, FUN = "*", ...) {
  like <- leading_array(list(X, Y))
  X <- as_array_like(X, like)
  Y <- as_array_like(Y, like)
  extents <- c(dim(X) %||% length(X), dim(Y) %||% length(Y))
  check_extents(extents)
  labels <- c(outer_labels(X), outer_labels(Y))
  counts <- c(length(X), length(Y))
  # R works this one out as a matrix product, which is never an integer.
  if (identical(FUN, "*") && is_integral(X) && is_integral(Y)) X <- X / 1
  FUN <- match.fun(FUN)
  result <- FUN(view(X, counts, c(1, 0)), view(Y, counts, c(0, 1)), ...)
  if (length(result) != prod(counts)) {
    fail("argument", "`FUN` must give a value for each pair, but gave ", length(result), ".")
  }
  dim(result) <- extents
  if (!is.null(dimnames(X) %||% dimnames(Y) %||% unlist(labels))) dimnames(result) <- labels
  result
})

# nolint end
