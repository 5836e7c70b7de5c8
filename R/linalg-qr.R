# qr() and what uses its result.

setOldClass("cl_qr")

#' @export
qr.cl_array <- function(x, tol, LAPACK = FALSE, ...) { # nolint: object_name_linter.
  if (as_option(LAPACK, "LAPACK")) fail_on_array("qr(LAPACK = TRUE)")
  x <- as_real_matrix(x)
  usual <- if (cl_type(x) == "float") 1e-4 else 1e-7
  householder(x, if (missing(tol)) usual else as_finite_number(tol, "tol"))
}

#' @export
collect_parts.cl_qr <- function(x) { # nolint: object_name_linter.
  structure(lapply(unclass(x), cl_collect), class = "qr")
}

#' @export
print.cl_qr <- function(x, ...) {
  unless_unusable(writeLines(paste0(array_heading(x$qr, "cl_qr"), ", of rank ", x$rank)))
  invisible(x)
}

#' Check a factorisation and a matrix to apply it to
#' @param qr Any R value, given for `qr`.
#' @param y An array or an R value: the matrix.
#' @return A list of the factorisation `qr` and the matrix `y`, on the device and of one type.
#' @noRd
with_qr <- function(qr, y) {
  if (missing(y)) fail_missing("y")
  if (!inherits(qr, c("qr", "cl_qr")) || !is.list(qr)) fail_argument("qr", "a result of qr()", qr)
  if (isTRUE(attr(qr, "useLAPACK"))) fail_on_array("qr(LAPACK = TRUE)")
  operands <- lapply(as_reals(qr$qr, not_null(y)), as_real_matrix)
  qr$qr <- operands[[1]]
  qr$rank <- as_whole_number(qr$rank, "qr$rank", 0, min(dim(qr$qr)))
  if (nrow(operands[[2]]) != nrow(qr$qr)) {
    fail("argument", "`y` must have ", nrow(qr$qr), " rows, but has ", nrow(operands[[2]]), ".")
  }
  list(qr = qr, y = operands[[2]])
}

#' Apply a function of a factorisation and a matrix to the user's arguments
#' @param qr,y As for with_qr().
#' @param steps A function of both as with_qr() gives them, which gives a matrix of the same size.
#' @return An array with the shape of `y`.
#' @noRd
transformed <- function(qr, y, steps) {
  given <- with_qr(qr, y)
  shape <- if (is.data.frame(y)) shape_of(given$y) else attributes_of(y)
  with_shape(steps(given$qr, given$y), shape)
}

#' Take a matrix to Q's basis and back, with its first coordinates or the others set to zero
#' @param qr,y What with_qr() gave.
#' @param count Number: how many coordinates are the first.
#' @param keeps_first A flag: whether it is the others that become zero.
#' @noRd
project <- function(qr, y, count, keeps_first) {
  is_first <- counting(nrow(y), context_of(y)) <= count
  is_kept <- view(is_first == keeps_first, dim(y), c(1, 0), matrix_shape(dim(y)))
  reflect(qr, ifelse(is_kept, reflect(qr, y, TRUE, count), 0), FALSE, count)
}

#' Set the methods of a function that takes a factorisation and a matrix
#' @param name String: the function.
#' @param method A function: what runs if either is on a device.
#' @noRd
set_qr_methods <- function(name, method) {
  set_methods(name, 2, method, class = c("cl_qr", "cl_array"))
}

set_qr_methods("qr.qy", function(qr, y) transformed(qr, y, function(qr, y) reflect(qr, y, FALSE)))

set_qr_methods("qr.qty", function(qr, y) transformed(qr, y, function(qr, y) reflect(qr, y, TRUE)))

set_qr_methods("qr.resid", function(qr, y) {
  transformed(qr, y, function(qr, y) project(qr, y, qr$rank, FALSE))
})

set_qr_methods("qr.fitted", function(qr, y, k = qr$rank) {
  transformed(qr, y, function(qr, y) project(qr, y, as_whole_number(k, "k", 0, qr$rank), TRUE))
})

set_qr_methods("qr.coef", function(qr, y) {
  given <- with_qr(qr, y)
  qr <- given$qr
  rank <- qr$rank
  result <- solve_corner(qr$qr, reflect(qr, given$y, TRUE), rank)
  places <- base::order(qr$pivot)
  if (rank < ncol(qr$qr)) result <- result[replace(places, places > rank, NA), , drop = FALSE]
  shape <- matrix_shape(dim(result), list(colnames(qr$qr)[places], colnames(given$y)))
  if (is.matrix(y)) with_shape(result, shape) else drop(with_shape(result, shape))
})

# nolint start: object_name_linter.

set_methods("qr.Q", 1, class = "cl_qr", function(qr, complete = FALSE, Dvec) {
  rows <- nrow(qr$qr)
  columns <- if (as_option(complete, "complete")) rows else min(dim(qr$qr))
  diagonal <- as_array_like(if (missing(Dvec)) 1 else Dvec, qr$qr)
  if (!missing(Dvec)) diagonal <- diagonal[seq_len(columns)]
  qr.qy(qr, diagonal_matrix(flat(diagonal), rows, columns, FALSE))
})

# nolint end

set_methods("qr.R", 1, class = "cl_qr", function(qr, complete = FALSE, ...) {
  compact <- as_real_matrix(qr$qr)
  rows <- if (as_option(complete, "complete")) nrow(compact) else min(dim(compact))
  labels <- dimnames(compact)
  if (length(labels[[1]])) labels[[1]] <- labels[[1]][seq_len(rows)]
  extents <- c(rows, ncol(compact))
  is_upper <- compare_row_to_column(`<=`, extents, context_of(compact))
  triangle <- ifelse(is_upper, top_rows(compact, rows), 0)
  cl_compute(with_shape(triangle, matrix_shape(extents, labels)))
})

# The generic has base R's default for `ncol`, which names a variable of that function.
utils::globalVariables("R")

set_methods("qr.X", 1, class = "cl_qr", function(qr, complete = FALSE, ncol) {
  if (!missing(ncol) || as_option(complete, "complete")) fail_on_array("qr.X() with more arguments")
  triangle <- qr.R(qr, complete = TRUE)
  qr$rank <- min(dim(triangle))
  qr.qy(qr, triangle)[, base::order(qr$pivot), drop = FALSE]
})

#' @exportS3Method base::solve
solve.cl_qr <- function(a, b, ...) {
  extents <- dim(a$qr)
  if (a$rank < min(extents)) {
    fail("numeric", "singular matrix `a`: its rank is ", a$rank, ", of ", min(extents), ".")
  }
  if (missing(b)) {
    b <- identity_like(a$qr, order_of_square(a$qr, "a"))
    # Versions of R differ on this.
    is_named <- !is.null(colnames(base::qr.solve(matrix(1, dimnames = list("a", "b")))))
    if (is_named) colnames(b) <- rownames(a$qr)
  }
  coefficients <- qr.coef(a, b)
  ifelse(is.na(coefficients), 0, coefficients)
}

local({
  method <- function(a, b, tol = 1e-7) {
    if (!inherits(a, c("qr", "cl_qr"))) {
      a <- as_reals(a, if (!missing(b)) b)[[1]]
      a <- if (missing(tol)) qr.cl_array(a) else qr.cl_array(a, tol)
    }
    solve.cl_qr(a, b)
  }
  environment(method) <- topenv()
  set_methods("qr.solve", 2, method)
  for (class in c("ANY", "cl_array")) {
    setMethod("qr.solve", c("cl_qr", class), method, topenv())
    setMethod("solve", c("cl_qr", class), solve.cl_qr, topenv())
  }
})
