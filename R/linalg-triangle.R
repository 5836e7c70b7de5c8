# Cholesky factors and triangular systems.

#' Replaces `b` by the solution
#' @param triangle,b Windows.
#' @param is_upper,is_unit Flags.
#' @noRd
substitute_in <- function(triangle, b, is_upper, is_unit = FALSE) {
  .Call(ffi_linalg_substitute, triangle, b, is_upper, is_unit, backend_of(b))
}

#' @param x An array of reals.
#' @param name A string: the argument.
#' @return The number of its rows.
#' @noRd
order_of_square <- function(x, name) {
  if (nrow(x) != ncol(x) || nrow(x) == 0) {
    fail("argument", "`", name, "` must be square and not empty, but is ", format_dim(dim(x)), ".")
  }
  nrow(x)
}

#' @param triangle A window.
#' @noRd
check_diagonal <- function(triangle) {
  zero <- match(0, read_diagonal(triangle))
  if (!is.na(zero)) {
    fail("numeric", "The triangle is singular: element ", zero, " of its diagonal is zero.")
  }
}

#' @export
chol.cl_array <- function(x, pivot = FALSE, ...) {
  if (as_option(pivot, "pivot")) fail_on_array("chol(pivot = TRUE)")
  x <- as_real_matrix(x)
  order_of_square(x, "x")
  factor <- writable(list(x))
  status <- cl_buffer(0L, context = context_of(x))
  .Call(ffi_linalg_cholesky, factor, status, backend_of(factor))
  minor <- cl_read(status)
  if (minor > 0) {
    fail("numeric", "the leading minor of order ", minor, " is not positive definite, or has NA.")
  }
  array_of_window(factor, dimnames(x))
}

# nolint start: object_name_linter.

set_methods("chol2inv", 1, function(x, size = NCOL(x), LINPACK = FALSE, ...) {
  factor <- as_real_matrix(x)
  size <- as_whole_number(size, "size", 1, min(dim(factor)))
  triangle <- part_of(window_of(factor), c(0, 0), c(size, size))
  check_diagonal(triangle)
  inverse <- writable(list(identity_like(factor, size)))
  substitute_in(triangle, inverse, is_upper = TRUE)
  tcrossprod(array_of_window(inverse))
})

set_methods("backsolve", 2, function(r, x, k = ncol(r), upper.tri = TRUE, transpose = FALSE, ...) {
  solve_triangle(r, x, if (!missing(k)) k, upper.tri, transpose)
})

set_methods("forwardsolve", 2, function(l, x, k = ncol(l), upper.tri = FALSE, transpose = FALSE) {
  solve_triangle(l, x, if (!missing(k)) k, upper.tri, transpose)
})

# nolint end

#' @param triangle,x Arrays or R values.
#' @param size,is_upper,flips Any R values, given for `k`, `upper.tri` and `transpose`.
#' @noRd
solve_triangle <- function(triangle, x, size, is_upper, flips) {
  if (missing(x)) fail_missing("x")
  operands <- lapply(as_reals(triangle, not_null(x)), as_real_matrix)
  b <- operands[[2]]
  size <- as_whole_number(size %||% ncol(operands[[1]]), "k", 1, min(dim(operands[[1]]), nrow(b)))
  triangle <- part_of(window_of(operands[[1]]), c(0, 0), c(size, size))
  check_diagonal(triangle)
  flips <- as_option(flips, "transpose")
  solution <- copied(part_of(window_of(b), c(0, 0), c(size, ncol(b))))
  substitute_in(
    if (flips) transposed(triangle) else triangle, solution,
    as_option(is_upper, "upper.tri") != flips
  )
  if (is.matrix(x)) array_of_window(solution) else drop(array_of_window(solution))
}
