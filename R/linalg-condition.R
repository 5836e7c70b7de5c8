# rcond().

#' Estimate the reciprocal of a square matrix's condition number in the 1-norm, as an R number
#' @param x A square matrix of reals.
#' @param triangle String: `"U"` or `"L"` if it is that kind of triangle, and else `""`.
#' @param flips A flag: whether to take its transpose's, which is its own in the infinity norm.
#' @noRd
condition_primitive <- list(
  name = "condition",
  is_eager = TRUE,
  result = function(x, triangle, flips) NULL,
  lower = function(x, triangle, flips) {
    if (nzchar(triangle)) x <- triangle_of(x, triangle == "U")
    norm <- max(if (flips) rowSums(abs(x)) else colSums(abs(x)))
    factors <- if (nzchar(triangle)) strided_of(x) else lu(list(x))$factors
    if (!is.finite(norm) || 0 %in% read_diagonal(factors, x)) {
      return(list(reciprocal = 0))
    }
    reciprocal <- 1 / norm / inverse_norm(factors, x, triangle, flips)
    list(reciprocal = if (is.na(reciprocal)) 0 else reciprocal)
  },
  derivative = NULL
)

#' Work out rcond()
#' @param x An array: the matrix.
#' @param norm,triangular,uplo Any R values, given for these arguments.
#' @param ... Ignored.
#' @noRd
condition_of <- function(x, norm = "O", triangular = FALSE, uplo = "U", ...) {
  norm <- as_choice(if (identical(norm, c("O", "I", "1"))) "O" else norm, "norm", c("O", "I", "1"))
  if (!is.matrix(x) || length(x) == 0) {
    shown <- if (is.array(x)) format_dim(dim(x)) else "a vector"
    fail("argument", "`x` must be a matrix that is not empty, but is ", shown, ".")
  }
  if (.Call(ffi_holds_active, x)) fail_no_derivative("`rcond()`")
  x <- as_real_matrix(x)
  triangle <- if (as_option(triangular, "triangular")) as_choice(uplo, "uplo", c("U", "L")) else ""
  if (nrow(x) != ncol(x)) {
    x <- qr.R(qr.cl_array(if (nrow(x) < ncol(x)) t(x) else x))
    triangle <- ""
  }
  apply_primitive(condition_primitive, x = x, triangle = triangle, flips = norm == "I")$reciprocal
}

set_methods("rcond", 1, function(x, norm, ...) {
  if (missing(norm)) condition_of(x, "O", ...) else condition_of(x, norm, ...)
})
