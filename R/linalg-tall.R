# The QR factorisation of a tall block in a few passes.
#
# Dividing by the Cholesky factor of its cross product brings a block nearer to orthonormal columns,
# and is backward stable. A shift lets that go on where the block is too ill-conditioned for the
# factor (Fukaya and others, 2020). Householder's reflections are then read off the result.

#' Tell whether a block is so tall that this is the faster way
#' @param block A strided matrix.
#' @param like An array of its type and context.
#' @noRd
is_tall_block <- function(block, like) {
  block$columns >= 8 && block$rows >= if (has_gates(like)) 2^15 else 2^12
}

# Each division lowers the condition number by about the root of the precision.
max_divisions <- 4

#' Factor a block that has no more columns than rows, as ffi_linalg_householder() does
#' @param block A strided matrix, whose squares do not overflow.
#' @param leads A buffer for the leads of its reflections.
#' @param done Number: the leads before those.
#' @param like An array of its type and context.
#' @noRd
factor_tall <- function(block, leads, done, like) {
  count <- block$columns
  backend <- backend_of(like)
  on_device <- function(m) {
    strided(cl_buffer(m, cl_type(like), context = context_of(like)), c(NROW(m), NCOL(m)))
  }
  top <- submatrix(block, c(0, 0), c(count, count))
  triangle <- diag(count)
  for (division in 0:max_divisions) {
    gram <- gemm(transposed(block), block, new_strided(like, c(count, count)), backend)
    root <- gram_root(matrix(cl_read(gram$buffer), count), block$rows, epsilon_of(like))
    if (is.null(root) || root$is_final || division == max_divisions) break
    trsm(transposed(on_device(root$factor)), transposed(block), backend, is_upper = FALSE)
    triangle <- root$factor %*% triangle
  }
  if (!isTRUE(root$is_final)) {
    .Call(ffi_linalg_householder, block, leads, done, NULL, backend)
    compact <- matrix(read_strided(top, like), count)
    is_upper <- upper.tri(compact, TRUE)
    return(
      axpby(on_device(base::ifelse(is_upper, (compact * is_upper) %*% triangle, compact)), top)
    )
  }
  square <- t(
    base::backsolve(root$factor, t(matrix(read_strided(top, like), count)), transpose = TRUE)
  )
  factors <- .Call(ffi_linalg_reconstruct, square)
  pivots <- diag(factors)
  is_upper <- upper.tri(factors, TRUE)
  divisor <- (factors * is_upper / abs(pivots)) %*% root$factor
  trsm(transposed(on_device(divisor)), transposed(submatrix(block, c(count, 0))), backend, FALSE)
  upper <- -sign(pivots) * root$factor %*% triangle
  axpby(on_device(base::ifelse(is_upper, upper, factors * rep(abs(pivots), each = count))), top)
  axpby(on_device(abs(pivots)), submatrix(strided(leads, c(done + count, 1)), c(done, 0)))
}

#' Find the triangle to divide a block by
#' @param gram An R matrix: the block's cross product.
#' @param rows,epsilon Numbers: the block's rows, and the precision of its type.
#' @return A list of the upper `factor`, and whether it `is_final`: so well conditioned that the
#'   quotient is orthonormal to within rounding. `NULL` if there is none, as for a column of zeros.
#' @noRd
gram_root <- function(gram, rows, epsilon) {
  norms <- sqrt(diag(gram))
  if (!all(is.finite(gram), norms > 0)) {
    return(NULL)
  }
  cosines <- gram / norms / rep(norms, each = length(norms))
  # By Gershgorin's theorem, no eigenvalue is further from 1.
  spread <- max(colSums(abs(cosines))) - 1
  for (shift in c(0, 8, 512) * epsilon * (spread + 1) * log2(rows)) {
    factor <- tryCatch(
      chol.default(cosines + diag(shift, length(norms))), error = function(error) NULL
    )
    if (!is.null(factor) && (shift > 0 || min(diag(factor))^2 > 64 * epsilon)) {
      return(list(factor = factor * rep(norms, each = length(norms)), is_final = spread < 0.5))
    }
  }
}
