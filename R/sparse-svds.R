#' The leading singular values and vectors
#'
#' This needs only products with `x`, and memory for about `6 * k + 40` vectors on each side. It is
#' a block Lanczos bidiagonalisation with thick restarts. A block has `k` vectors, so repeated
#' values are found as often as they occur. It draws nothing from R's generator, and a repeat gives
#' the same result.
#'
#' For principal components, give `center = TRUE`. Their standard deviations are then
#' `d / sqrt(nrow(x) - 1)`, and their loadings `v`. Centring happens after each product, so a column
#' whose mean is far larger than its spread costs digits: take that mean off it first.
#'
#' @param x A [cl_sparse()], a [cl_array()], an R matrix or one of the Matrix package.
#' @param k A whole number of values, up to the smaller dimension.
#' @param center A flag: whether to take each column's mean off it. Or a numeric vector of what to
#'   take off. A sparse `x` stays sparse.
#' @param tol A number: the residual that each triplet must reach, relative to the largest value.
#'   For `float` the default is 1e-5.
#' @param maxit A whole number of restarts. If they run out or stall before the true residual
#'   reaches `tol`, there is a `ropencl_convergence_warning`.
#' @return A list of arrays, as from [svd()]: `d` in decreasing order, `u` and `v`.
#' @examplesIf cl_available()
#' components <- cl_svds(cl_sparse(volcano > 150), 2, center = TRUE)
#' cl_collect(components$d)
#' @export
cl_svds <- function(x, k, center = FALSE, tol = 1e-8, maxit = 1000) {
  check_given(c("x", "k"))
  x <- on_a_device(x)
  if (is_array(x)) x <- as_real_matrix(x)
  k <- as_whole_number(k, "k", 1, min(dim(x)))
  like <- typed_part(x)
  tol <- as_tolerance(tol, missing(tol), like)
  maxit <- as_whole_number(maxit, "maxit", 1)
  centres <- column_values(center, "center", x, function() colMeans(x))
  size <- max(abs(c(extremes_of(like), centres, 0)))
  check_finite(size)
  if (!is.null(centres)) centres <- as_array_like(as.double(centres), like)
  basis_width <- k * ceiling((5 * k + 40) / k)
  if (min(dim(x)) < basis_width + 2 * k) {
    dense <- cast(made_dense(x), cl_type(x))
    parts <- singular_parts(
      if (is.null(centres)) dense else dense - by_column(centres, dense), k, k
    )
  } else {
    unit <- if (size > 0) 2^round(log2(size)) else 1
    parts <- bidiagonalise(centred_products(x, centres, unit), k, basis_width, tol, maxit)
    parts$d <- parts$d * unit
  }
  parts$d <- as.vector(parts$d)[seq_len(k)]
  lapply(parts, as_array_like, like)
}

#' Make the products with a matrix whose columns are centred, without forming that
#' @param x A sparse matrix or an array: the data.
#' @param centres An array of what is taken off each column, or `NULL`.
#' @param unit A number to divide by, which keeps squares in range.
#' @return A list of functions that multiply by it (`forth`) and by its transpose (`back`), and one
#'   that gives `noise` on either side, which is new at each call.
#' @noRd
centred_products <- function(x, centres, unit) {
  like <- typed_part(x)
  bare <- function(m) with_shape(m, matrix_shape(dim(m)))
  calls <- 0L
  list(
    forth = function(v) {
      u <- bare(x %*% v)
      cl_compute((if (is.null(centres)) u else u - by_column(colSums(v * centres), u)) / unit)
    },
    back = function(u) {
      v <- bare(crossprod(x, u))
      cl_compute((if (is.null(centres)) v else v - centres * by_column(colSums(u), v)) / unit)
    },
    noise = function(extents) {
      calls <<- calls + 1L
      name <- paste0("uniform.", cl_type(like))
      key <- list(1L, 2L, calls)
      generate(name, key, prod(extents), context_of(like), matrix_shape(extents)) - 0.5
    },
    columns = ncol(x)
  )
}

#' Find leading singular triplets by block Lanczos bidiagonalisation with thick restarts
#'
#' Throughout, x V = U B for orthonormal U and V, and the next block is what t(x) makes of the last
#' one of U, outside V. A restart keeps the leading singular vectors of B.
#' @param products A list, from centred_products().
#' @param k,basis_width Numbers: the width of a block, and that of the bases, which is a multiple.
#' @param tol,maxit Numbers: the relative residual to reach, and the most restarts.
#' @noRd
bidiagonalise <- function(products, k, basis_width, tol, maxit) {
  kept <- seq_len(k * max(2, basis_width %/% k %/% 3))
  core <- matrix(0, basis_width, basis_width)
  left <- right <- NULL
  block <- orthonormal(products$noise(c(products$columns, k)), NULL, products$noise)
  progress <- new_progress("Finding singular vectors", NA)
  on.exit(progress())
  least <- c(residual = Inf, round = 0)
  for (round in seq_len(maxit)) {
    while (NCOL(right) < basis_width) {
      right <- beside(right, block)
      image <- products$forth(block)
      block <- orthonormal(image, left, products$noise)
      left <- beside(left, block)
      core[seq_len(ncol(left)), ncol(left) - k + 1:k] <- cl_collect(crossprod(left, image))
      image <- products$back(block)
      block <- orthonormal(image, right, products$noise)
    }
    parts <- base::svd(core)
    residuals <- cl_collect(crossprod(block, image)) %*% parts$u[basis_width - k + 1:k, 1:k]
    worst <- sqrt(max(colSums(residuals^2))) / max(parts$d[[1]], .Machine$double.xmin)
    left <- left %*% parts$u[, kept]
    right <- right %*% parts$v[, kept]
    core <- diag(replace(parts$d, -kept, 0))
    progress(round, sprintf("residual %.1e", worst))
    if (worst < least[["residual"]]) least <- c(residual = worst, round = round)
    if (worst <= tol / 2 || round > least[["round"]] + 30) break
  }
  first <- function(basis) cl_compute(basis[, 1:k, drop = FALSE])
  check_triplets(list(d = parts$d[1:k], u = first(left), v = first(right)), products, tol)
}

#' Warn if singular triplets have a larger true residual than was asked for
#' @param parts A list of `d`, `u` and `v`, which is given back.
#' @param products,tol As for bidiagonalise().
#' @noRd
check_triplets <- function(parts, products, tol) {
  squares <- function(image, side) max(colSums((image - side * by_column(parts$d, side))^2))
  worst <- max(squares(products$forth(parts$v), parts$u), squares(products$back(parts$u), parts$v))
  worst <- sqrt(worst) / max(parts$d[[1]], .Machine$double.xmin)
  if (!isTRUE(worst <= tol)) {
    warn_unconverged(
      "cl_svds() did not converge: the relative residual is ", format(worst, digits = 3), "."
    )
  }
  parts
}

#' Add a block of columns to a basis
#' @param basis A matrix: the columns so far, or `NULL` for none.
#' @param block A matrix of as many rows.
#' @noRd
beside <- function(basis, block) {
  if (is.null(basis)) {
    return(block)
  }
  with_shape(joined(list(basis, block)), matrix_shape(c(nrow(basis), ncol(basis) + ncol(block))))
}

#' Find orthonormal columns outside a basis, which with it span a block
#'
#' Noise the size of a rounding gives the block full rank, even where the matrix has run out of it.
#' @param block A matrix: the new directions.
#' @param basis A matrix of orthonormal columns, or `NULL`.
#' @param noise A function, from centred_products().
#' @noRd
orthonormal <- function(block, basis, noise) {
  epsilon <- epsilon_of(block)
  size <- sqrt(sum(block * block) / length(block))
  block <- cl_compute(block + noise(dim(block)) * if (size > 0) 4 * epsilon * size else 1)
  for (pass in 1:8) {
    if (!is.null(basis)) block <- cl_compute(block - basis %*% crossprod(basis, block))
    gram <- base::eigen(cl_collect(crossprod(block)), symmetric = TRUE)
    scales <- base::pmax(gram$values, epsilon * gram$values[[1]], .Machine$double.xmin)^-0.5
    block <- block %*% (gram$vectors %*% diag(scales, length(scales)))
    if (pass > 1 && all(abs(gram$values - 1) < 0.5)) break
  }
  block
}
