# The diagonal of a matrix, and other places that a row and a column decide.

#' Give the names of a diagonal, if the rows and columns there have the same
#' @param x A matrix: whose diagonal it is.
#' @param named A flag: whether names are wanted.
#' @noRd
diagonal_names <- function(x, named) {
  labels <- lapply(dimnames(x), `[`, seq_len(min(dim(x))))
  if (named && length(labels[1][[1]]) && identical(labels[[1]], labels[[2]])) labels[[1]]
}

set_methods("diag", 1, function(x = 1, nrow, ncol, names = TRUE) {
  is_sized <- !all(missing(nrow), missing(ncol))
  if (is.matrix(x)) {
    if (is_sized) fail("argument", "`x` is a matrix: give no `nrow` or `ncol`.")
    diagonal <- take(x, range_subscript(min(dim(x)), length(x), 1, dim(x)[[1]] + 1))
    return(with_shape(diagonal, as_shape(names = diagonal_names(x, as_option(names, "names")))))
  }
  if (length(x) == 1 && !is_sized) {
    return(diagonal_matrix(filled_like(x, 1, 1) / 1, x[[1]], x[[1]], FALSE))
  }
  rows <- if (missing(nrow)) length(x) else nrow
  diagonal_matrix(x, rows, if (missing(ncol)) rows else ncol, as_option(names, "names"))
})

#' Make a matrix with a given diagonal, lazily
#' @param x An array: the diagonal.
#' @param rows,columns Any R values, given for `nrow` and `ncol`.
#' @param named A flag: whether the names of `x` may become its dimnames.
#' @noRd
diagonal_matrix <- function(x, rows, columns, named) {
  if (length(dim(x)) > 1) fail("argument", "`x` must be a vector or a matrix.")
  extents <- c(
    as_truncated_count(rows, "nrow", .Machine$integer.max),
    as_truncated_count(columns, "ncol", .Machine$integer.max)
  )
  if (length(x) == 0 && min(extents) > 0) fail("argument", "`x` has no element for the diagonal.")
  values <- view(recycled(x, extents[[1]]), extents, c(1, 0))
  result <- ifelse(compare_row_to_column(`==`, extents, context_of(x)), values, FALSE)
  dim(result) <- extents
  # Versions of R differ on this.
  keeps_names <- named && !is.null(dimnames(base::diag(c(a = 1, b = 1))))
  if (keeps_names && length(names(x)) && all(extents == length(x))) {
    dimnames(result) <- list(names(x), names(x))
  }
  result
}

#' Compare each element's row with its column, lazily
#' @param operator A function: a comparison.
#' @param extents A numeric vector: rows and columns.
#' @param context A context: where that is computed.
#' @noRd
compare_row_to_column <- function(operator, extents, context) {
  places <- lapply(extents, counting, context)
  operator(along_dimension(places, 1), along_dimension(places, 2))
}

set_methods("diag<-", 1, function(x, value) {
  if (!is.matrix(x)) fail("argument", "Only a matrix has a diagonal to replace.")
  count <- min(dim(x))
  if (!length(value) %in% c(1, count)) {
    fail("argument", "The diagonal has ", count, " elements, but got ", length(value), ".")
  }
  if (count > 0) x[1 + (nrow(x) + 1) * (seq_len(count) - 1)] <- value
  x
})
