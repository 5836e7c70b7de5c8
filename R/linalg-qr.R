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

#' @param qr Any R value, given for `qr`.
#' @param y An array or an R value.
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

#' Multiplies `y` in place by Q, or by its transpose
#' @param qr A list, from with_qr().
#' @param y A window.
#' @param flips A flag.
#' @param count A number: how many of the reflections to take.
#' @noRd
reflect <- function(qr, y, flips, count = qr$rank) {
  count <- min(count, nrow(qr$qr) - 1)
  if (count > 0) {
    leads <- cl_buffer(qr$qraux[seq_len(count)], cl_type(qr$qr), context = context_of(qr$qr))
    compact <- part_of(window_of(qr$qr), c(0, 0), c(nrow(qr$qr), count))
    .Call(ffi_linalg_reflect, compact, leads, 0, y, flips, backend_of(y))
  }
  y
}

#' @param qr,y As for with_qr().
#' @param steps A function of the factorisation and a window of `y`, which it changes.
#' @return An array with the shape of `y`.
#' @noRd
transformed <- function(qr, y, steps) {
  given <- with_qr(qr, y)
  result <- writable(list(given$y))
  steps(given$qr, result)
  adopt(result[[1]], "real", if (is.data.frame(y)) shape_of(given$y) else attributes_of(y))
}

#' Takes `y` to Q's basis and back, with the first `count` coordinates or the others set to zero
#' @param qr A list, from with_qr().
#' @param y A window.
#' @param count A number.
#' @param keeps_first A flag.
#' @noRd
project <- function(qr, y, count, keeps_first) {
  reflect(qr, y, TRUE, count)
  lost <- if (keeps_first) part_of(y, c(count, 0)) else part_of(y, c(0, 0), c(count, y[[2]][[3]]))
  .Call(ffi_linalg_blend, lost, lost, c(0, 0), 0)
  reflect(qr, y, FALSE, count)
}

#' @param name A string: a function of a factorisation and a matrix.
#' @param method A function.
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
  image <- reflect(qr, writable(list(given$y)), TRUE)
  solution <- copied(part_of(image, c(0, 0), c(rank, ncol(given$y))))
  cl_release(image[[1]])
  triangle <- part_of(window_of(qr$qr), c(0, 0), c(rank, rank))
  check_diagonal(triangle)
  substitute_in(triangle, solution, is_upper = TRUE)
  places <- order(qr$pivot)
  result <- array_of_window(solution)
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
  array_of_window(
    copied(part_of(window_of(compact), c(0, 0), c(rows, ncol(compact))), FALSE), labels
  )
})

# The generic has base R's default for `ncol`, which names a variable of that function.
utils::globalVariables("R")

set_methods("qr.X", 1, class = "cl_qr", function(qr, complete = FALSE, ncol) {
  if (!missing(ncol) || as_option(complete, "complete")) fail_on_array("qr.X() with more arguments")
  triangle <- qr.R(qr, complete = TRUE)
  qr$rank <- min(dim(triangle))
  qr.qy(qr, triangle)[, order(qr$pivot), drop = FALSE]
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
