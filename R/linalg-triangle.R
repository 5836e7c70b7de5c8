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
    if (!is.na(zero)) fail("numeric", zero_diagonal_text(zero))
  },
  derivative = function(...) list()
)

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
    if (minor > 0) fail("numeric", indefinite_text(minor))
    factor$buffer
  },
  derivative = function(g, r, wants, x) {
    shape <- matrix_shape(dim(x))
    factor <- with_shape(r, shape)
    compared <- function(operator) compare_row_to_column(operator, dim(x), context_of(x))
    folded <- function(m) {
      with_shape(ifelse(compared(`<`), m, ifelse(compared(`==`), m / 2, 0L)), shape)
    }
    # That symmetric matrix stands between the inverses of the factor. It is a triangle plus the
    # transpose of that, so only the triangle is taken through.
    inner <- upper_product(triangle_of(with_shape(g, shape), TRUE), factor)
    half <- triangular_solve(factor, t(triangular_solve(factor, folded(inner), keeps_upper = TRUE)))
    list(x = folded(half + t(half)))
  }
)

#' Make the symmetric matrix whose upper triangle is that of `tcrossprod(x, y)`
#' @param x,y Square matrices of one size and real type. `y` has zeros below its diagonal.
#' @noRd
upper_product <- function(x, y) {
  apply_primitive(upper_product_primitive, x = x, y = y, backend = backend_of(x))
}

#' Do the work of upper_product()
#' @param x,y As for that.
#' @param backend String: what runs it, from backend_of().
#' @noRd
upper_product_primitive <- list(
  name = "upper_product",
  result = function(x, y, backend) result_spec(length(x), matrix_shape(dim(x)), type = cl_type(x)),
  lower = function(x, y, backend) {
    product <- new_strided(x, dim(x))
    .Call(ffi_linalg_multiply_upper, strided_of(x), strided_of(y), product, backend)
    product$buffer
  },
  derivative = function(g, r, wants, x, y, backend) {
    g <- with_shape(g, matrix_shape(dim(x)))
    is_diagonal <- compare_row_to_column(`==`, dim(x), context_of(x))
    g <- triangle_of(with_shape(ifelse(is_diagonal, g, g + t(g)), shape_of(g)), TRUE)
    list(x = if (wants(x)) g %*% y, y = if (wants(y)) crossprod(g, x))
  }
)

#' Solve a triangular system that is known not to be singular
#' @param triangle A matrix of reals, whose corner with the rows of `b` is the system.
#' @param b A matrix of that type: the right-hand sides.
#' @param is_upper,flips Flags: which triangle is read, and whether its transpose is the system.
#' @param keeps_upper A flag, as for trsm().
#' @noRd
triangular_solve <- function(triangle, b, is_upper = TRUE, flips = FALSE, keeps_upper = FALSE) {
  apply_primitive(
    triangular_solve_primitive,
    triangle = triangle, b = b, is_upper = is_upper, flips = flips, keeps_upper = keeps_upper,
    backend = backend_of(b)
  )
}

# With fewer rows, the launches that a gate saves are not worth the wait to read it.
min_gated_rows <- 1024

#' Do the work of triangular_solve()
#' @param triangle,b,is_upper,flips,keeps_upper As for that.
#' @param backend String: what runs its products, from backend_of().
#' @noRd
triangular_solve_primitive <- list(
  name = "triangular_solve",
  result = function(triangle, b, ...) {
    result_spec(length(b), matrix_shape(dim(b)), type = cl_type(b))
  },
  lower = function(triangle, b, is_upper, flips, keeps_upper, backend) {
    corner <- submatrix(strided_of(triangle), c(0, 0), rep(nrow(b), 2))
    if (flips) corner <- transposed(corner)
    with_gate(b, may_wait = nrow(b) >= min_gated_rows && ncol(b) <= 4, function(gate) {
      trsm(
        corner, mutable_copy(list(b)), backend, is_upper != flips, FALSE, keeps_upper, gate
      )$buffer
    })
  },
  derivative = function(g, r, wants, triangle, b, is_upper, flips, ...) {
    shape <- matrix_shape(dim(b))
    back <- triangular_solve(triangle, with_shape(g, shape), is_upper, !flips)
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
#' @param ... Further arguments of triangular_solve().
#' @noRd
solve_corner <- function(triangle, b, size, ...) {
  apply_primitive(check_diagonal_primitive, triangle = triangle, size = size)
  triangular_solve(triangle, top_rows(b, size), ...)
}

# nolint start: object_name_linter.

set_methods("chol2inv", 1, function(x, size = NCOL(x), LINPACK = FALSE, ...) {
  factor <- as_real_matrix(x)
  size <- as_whole_number(size, "size", 1, min(dim(factor)))
  inverse <- solve_corner(factor, identity_like(factor, size), size, keeps_upper = TRUE)
  upper_product(inverse, inverse)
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
