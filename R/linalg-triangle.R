# Cholesky factors and triangular systems.

#' Refuse a triangle that is singular
#' @param triangle A matrix of reals: the system.
#' @param size Number: the rows and columns of its corner that is the triangle.
#' @noRd
check_diagonal_primitive <- list(
  name = "check_diagonal",
  is_eager = TRUE,
  result = function(triangle, size) NULL,
  lower = function(triangle, size) {
    corner <- submatrix(strided_of(triangle), c(0, 0), c(size, size))
    zero <- base::match(0, read_diagonal(corner, triangle))
    if (!is.na(zero)) {
      fail("numeric", "The triangle is singular: element ", zero, " of its diagonal is zero.")
    }
  },
  derivative = function(...) list()
)

#' Make one triangle of a square matrix, with zeros in the other
#' @param x An array: the matrix.
#' @param is_upper A flag: whether that is the upper one.
#' @noRd
triangle_of <- function(x, is_upper) {
  is_inside <- compare_row_to_column(if (is_upper) `<=` else `>=`, dim(x), context_of(x))
  with_shape(ifelse(is_inside, x, 0L), matrix_shape(dim(x)))
}

#' Find the upper Cholesky factor, or raise the error that there is none
#' @param x A square matrix of reals.
#' @noRd
cholesky_primitive <- list(
  name = "cholesky",
  is_eager = TRUE,
  result = function(x) {
    result_spec(length(x), matrix_shape(dim(x), dimnames(x)), type = cl_type(x))
  },
  lower = function(x) {
    factor <- mutable_copy(list(x))
    status <- work_buffer(context_of(x), "int", 1, zeroed = TRUE)
    .Call(ffi_linalg_cholesky, factor, status, backend_of(x))
    minor <- cl_read(status)
    if (minor > 0) {
      fail("numeric", "the leading minor of order ", minor, " is not positive definite, or has NA.")
    }
    factor$buffer
  },
  derivative = function(g, r, wants, x) {
    shape <- matrix_shape(dim(x))
    factor <- with_shape(r, shape)
    divided <- function(b) {
      apply_primitive(
        triangular_solve_primitive,
        triangle = factor, b = b, is_upper = TRUE, flips = FALSE, backend = backend_of(b)
      )
    }
    compared <- function(operator) compare_row_to_column(operator, dim(x), context_of(x))
    # The symmetric matrix that has this one's upper triangle, between the inverses of the factor.
    inner <- tcrossprod(triangle_of(with_shape(g, shape), TRUE), factor)
    inner <- with_shape(ifelse(compared(`<=`), inner, t(inner)), shape)
    both <- divided(t(divided(inner)))
    list(x = ifelse(compared(`<`), both, ifelse(compared(`==`), both / 2, 0L)))
  }
)

#' Solve a triangular system
#' @param triangle A matrix of reals, whose corner with the rows of `b` is the system.
#' @param b A matrix of that type: the right-hand sides.
#' @param is_upper,flips Flags: which triangle is read, and whether its transpose is the system.
#' @param backend String: what runs its products, from backend_of().
#' @noRd
triangular_solve_primitive <- list(
  name = "triangular_solve",
  result = function(triangle, b, is_upper, flips, backend) {
    result_spec(length(b), matrix_shape(dim(b)), type = cl_type(b))
  },
  lower = function(triangle, b, is_upper, flips, backend) {
    corner <- submatrix(strided_of(triangle), c(0, 0), rep(nrow(b), 2))
    if (flips) corner <- transposed(corner)
    trsm(corner, mutable_copy(list(b)), backend, is_upper != flips)$buffer
  },
  derivative = function(g, r, wants, triangle, b, is_upper, flips, backend) {
    shape <- matrix_shape(dim(b))
    back <- apply_primitive(
      triangular_solve_primitive,
      triangle = triangle, b = with_shape(g, shape), is_upper = is_upper, flips = !flips,
      backend = backend
    )
    r <- with_shape(r, shape)
    list(b = back, triangle = if (wants(triangle)) {
      corner <- -triangle_of(if (flips) tcrossprod(r, back) else tcrossprod(back, r), is_upper)
      ranges <- rbind(dim(triangle), 1, nrow(b), 1)
      replace_slice(filled_like(triangle, length(triangle), 0), ranges, corner)
    })
  }
)

#' Solve the system in a matrix's corner, for as many of the first rows of another
#' @param triangle,b Matrices of one real type: the system, and its right-hand sides.
#' @param size Number: the rows of the system.
#' @param is_upper,flips As for `triangular_solve_primitive`.
#' @noRd
solve_corner <- function(triangle, b, size, is_upper = TRUE, flips = FALSE) {
  apply_primitive(check_diagonal_primitive, triangle = triangle, size = size)
  apply_primitive(
    triangular_solve_primitive,
    triangle = triangle, b = top_rows(b, size), is_upper = is_upper, flips = flips,
    backend = backend_of(b)
  )
}

#' @export
chol.cl_array <- function(x, pivot = FALSE, ...) {
  if (as_option(pivot, "pivot")) fail_on_array("chol(pivot = TRUE)")
  x <- as_real_matrix(x)
  order_of_square(x, "x")
  apply_primitive(cholesky_primitive, x = x)
}

# nolint start: object_name_linter.

set_methods("chol2inv", 1, function(x, size = NCOL(x), LINPACK = FALSE, ...) {
  factor <- as_real_matrix(x)
  size <- as_whole_number(size, "size", 1, min(dim(factor)))
  tcrossprod(solve_corner(factor, identity_like(factor, size), size))
})

set_methods("backsolve", 2, function(r, x, k = ncol(r), upper.tri = TRUE, transpose = FALSE, ...) {
  solve_triangle(r, x, if (!missing(k)) k, upper.tri, transpose)
})

set_methods("forwardsolve", 2, function(l, x, k = ncol(l), upper.tri = FALSE, transpose = FALSE) {
  solve_triangle(l, x, if (!missing(k)) k, upper.tri, transpose)
})

# nolint end

#' Solve a triangular system, as backsolve() does
#' @param triangle,x Arrays or R values: the system, and its right-hand sides.
#' @param size,is_upper,flips Any R values, given for `k`, `upper.tri` and `transpose`.
#' @noRd
solve_triangle <- function(triangle, x, size, is_upper, flips) {
  if (missing(x)) fail_missing("x")
  operands <- lapply(as_reals(triangle, not_null(x)), as_real_matrix)
  b <- operands[[2]]
  size <- as_whole_number(size %||% ncol(operands[[1]]), "k", 1, min(dim(operands[[1]]), nrow(b)))
  solution <- solve_corner(
    operands[[1]], b, size, as_option(is_upper, "upper.tri"), as_option(flips, "transpose")
  )
  if (is.matrix(x)) solution else drop(solution)
}
