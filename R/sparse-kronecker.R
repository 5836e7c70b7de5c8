# Kronecker products in which a matrix is sparse.

# nolint start: object_name_linter.

#' Work out kronecker() where an operand is a sparse matrix. The result is one too.
#' @param X,Y,FUN,make.dimnames,... As for that.
#' @noRd
sparse_kronecker <- function(X, Y, FUN = "*", make.dimnames = FALSE, ...) {
  if (!identical(FUN, "*") && !identical(FUN, `*`)) {
    fail_filling("kronecker", "`FUN` must be \"*\". ")
  }
  operands <- lapply(as_sparse_operands(X, not_null(Y)), cl_sparse)
  a <- parts_of(operands[[1]])
  b <- parts_of(operands[[2]])
  sizes <- lapply(operands, function(x) as.double(dim(x)))
  check_extents(sizes[[1]] * sizes[[2]])
  count <- as.double(length(a$values)) * length(b$values)
  check_entries(count)
  labels <- if (as_option(make.dimnames, "make.dimnames")) {
    kronecker_labels(operands[[1]], operands[[2]], sizes[[1]], sizes[[2]])
  }
  shape <- matrix_shape(sizes[[1]] * sizes[[2]], labels)
  if (count == 0) empty_sparse(a$values, shape) else kronecker_entries(a, b, count, shape)
}

# nolint end

#' Make a Kronecker product's entries, in order
#' @param a,b Lists, from parts_of(): the operands.
#' @param count Number: the entries of the product, which has some.
#' @param shape A list: its `dim` and any `dimnames`.
#' @noRd
kronecker_entries <- function(a, b, count, shape) {
  context <- context_of(a$values)
  height <- b$shape[["dim"]][[1]]
  row_length <- function(parts, row) gather(parts$starts, row + 1L) - gather(parts$starts, row)
  rows <- counting(shape$dim[[1]], context, 0)
  lengths <- row_length(a, rows %/% height + 1L) * row_length(b, rows %% height + 1L)
  starts <- cl_compute(cumsum(joined(list(0L, lengths))))
  places <- counting(count, context, 0)
  rows <- cl_compute(count_below(places, starts, or_equal = TRUE) - 1L)
  within <- places - gather(starts, rows + 1L)
  inner <- row_length(b, rows %% height + 1L)
  left <- cl_compute(gather(a$starts, rows %/% height + 1L) + within %/% inner + 1L)
  right <- cl_compute(gather(b$starts, rows %% height + 1L) + within %% inner + 1L)
  new_sparse(
    starts, gather(a$columns, left) * b$shape[["dim"]][[2]] + gather(b$columns, right),
    gather(a$values, left) * gather(b$values, right), shape
  )
}

local({
  others <- c("ANY", "cl_array")
  for (classes in Map(c, c(others, rep("cl_sparse", 3)), c(rep("cl_sparse", 3), others))) {
    setMethod("kronecker", classes, sparse_kronecker, topenv())
  }
})
