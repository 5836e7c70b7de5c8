# chol(), and its factor with pivots.

#' Find the `factor` of a matrix that is positive semi-definite, and its `pivot` and `rank` in R
#' @param x A square matrix of reals, whose upper triangle is read.
#' @param tol Number: the least pivot, or below 0 for LAPACK's.
#' @noRd
pivoted_cholesky_primitive <- list(
  name = "pivoted_cholesky",
  is_eager = TRUE,
  result = function(x, tol) {
    list(factor = result_spec(length(x), matrix_shape(dim(x)), type = cl_type(x)))
  },
  lower = function(x, tol) {
    context <- context_of(x)
    whole <- triangle_of(x, TRUE)
    check_finite(extremes_of(whole))
    if (tol < 0) tol <- nrow(x) * epsilon_of(x) / 2 * max(diag(x), 0)
    lower <- new_strided(x, dim(x))
    places <- work_buffer(context, "int", nrow(x))
    rank <- with_gate(x, function(gate) {
      work <- mutable_copy(list(whole))
      on.exit(cl_release(work$buffer))
      rank <- work_buffer(context, "int", 1, zeroed = TRUE)
      results <- list(factor = lower, places = places, rank = rank)
      .Call(ffi_linalg_pivoted_cholesky, work, results, tol, gate, backend_of(x))
      rank
    })
    pivot <- integer(nrow(x))
    pivot[cl_read(places) + 1L] <- seq_along(pivot)
    factor <- t(input_array(lower$buffer, matrix_shape(dim(x)))[pivot, , drop = FALSE])
    list(factor = mutable_copy(list(factor))$buffer, pivot = pivot, rank = cl_read(rank))
  },
  derivative = NULL
)

#' Factor a matrix as chol(pivot = TRUE) does
#' @param x,tol As for `pivoted_cholesky_primitive`.
#' @noRd
pivoted_cholesky <- function(x, tol) {
  found <- apply_primitive(pivoted_cholesky_primitive, x = held_constant(x), tol = tol)
  factor <- if (.Call(ffi_holds_active, x)) {
    factor_in_order(x, found$pivot, found$rank)
  } else {
    found$factor
  }
  if (found$rank < nrow(x)) {
    signal_warning("the matrix is either rank-deficient or not positive definite", "numeric")
  }
  # Versions of R differ on this.
  keeps_rows <- !is.null(rownames(chol.default(matrix(1, dimnames = list("a", "a")), pivot = TRUE)))
  shape <- matrix_shape(dim(x), list(if (keeps_rows) rownames(x), colnames(x)[found$pivot]))
  with_shape(factor, c(shape, found[c("pivot", "rank")]))
}

#' Make the factor for known pivots from operations that have derivatives
#' @param x A square matrix of reals, whose upper triangle is read.
#' @param pivot,rank What `pivoted_cholesky_primitive` gave.
#' @noRd
factor_in_order <- function(x, pivot, rank) {
  factor <- with_shape(filled_like(x, length(x), 0), matrix_shape(dim(x)))
  if (rank > 0) {
    kept <- seq_len(rank)
    rows <- mirrored(x, TRUE)[pivot[kept], pivot, drop = FALSE]
    root <- apply_primitive(cholesky_primitive, x = rows[, kept, drop = FALSE])
    factor[kept, ] <- triangular_solve(root, rows, flips = TRUE)
  }
  triangle_of(factor, TRUE)
}

#' @export
chol.cl_array <- function(x, pivot = FALSE, ..., tol = -1) {
  x <- as_real_matrix(x)
  order_of_square(x, "x")
  if (as_option(pivot, "pivot")) {
    pivoted_cholesky(x, as_finite_number(tol, "tol"))
  } else {
    apply_primitive(cholesky_primitive, x = x)
  }
}
