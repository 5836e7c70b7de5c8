# Square systems and determinants, by LU with partial pivoting.

#' Factor a square matrix into L and U
#' @param parts A list of arrays of reals: the matrix, and right-hand sides.
#' @return A list of the strided matrix of the `factors`, with the solutions after them, and the
#'   buffer of `pivots`.
#' @noRd
lu <- function(parts) {
  size <- nrow(parts[[1]])
  pivots <- work_buffer(context_of(parts[[1]]), "int", size)
  factors <- with_gate(parts[[1]], may_wait = size > 512, function(gate) {
    factors <- mutable_copy(parts, c(size, sum(vapply(parts, length, 0)) / size))
    .Call(ffi_linalg_lu, factors, pivots, gate, backend_of(parts[[1]]))
    square <- submatrix(factors, c(0, 0), c(size, size))
    trsm(square, submatrix(factors, c(0, size)), backend_of(parts[[1]]), TRUE, gate = gate)
    factors
  })
  list(factors = factors, pivots = pivots)
}

#' @exportS3Method base::solve
solve.cl_array <- function(a, b, tol, ...) {
  if (inherits(a, "qr")) {
    return(qr.solve(a, b))
  }
  inverts <- missing(b)
  operands <- as_reals(a, if (!inverts) not_null(b))
  a <- as_real_matrix(operands[[1]])
  size <- order_of_square(a, "a")
  sides <- if (inverts) identity_like(a, size) else as_real_matrix(operands[[2]])
  if (nrow(sides) != size || ncol(sides) == 0) {
    fail(
      "argument", "`b` must have ", size, " rows and a column, but is ", format_dim(dim(sides)), "."
    )
  }
  tol <- if (missing(tol)) epsilon_of(a) else as_finite_number(tol, "tol")
  solution <- apply_primitive(solve_primitive, a = a, b = sides, tol = tol)
  with_shape(solution, if (inverts || is.matrix(b)) {
    matrix_shape(dim(sides), list(colnames(a), if (inverts) rownames(a) else colnames(sides)))
  } else {
    as_shape(names = colnames(a))
  })
}

# The S3 generic looks only at `a`.
set_methods("solve", 2, function(a, b, ...) solve.cl_array(a, b, ...))

#' Solve a square system, or raise the error that it is singular
#'
#' Two irregular vectors are solved for with `b`. Unless the matrix is far from singular by what
#' becomes of them, its condition is estimated as LAPACK does, which takes several more solves.
#' @param a,b Matrices of one real type: the system, and its right-hand sides.
#' @param tol Number: the least reciprocal condition number.
#' @noRd
solve_primitive <- list(
  name = "solve",
  is_eager = TRUE,
  result = function(a, b, tol) result_spec(length(b), type = cl_type(b)),
  lower = function(a, b, tol) {
    size <- nrow(a)
    small <- if (size * (size + ncol(b) + 3) <= small_solve_capacity) solve_layers(a, b, tol)
    if (!is.null(small) && length(small$suspects) == 0) {
      return(small$buffer)
    }
    probes <- matrix(sin(seq_len(2 * size)^2), size)
    factors <- lu(list(a, b, as_array_like(probes, a)))$factors
    on.exit(cl_release(factors$buffer))
    square <- submatrix(factors, c(0, 0), c(size, size))
    solution <- axpby(submatrix(factors, c(0, size), dim(b)), new_strided(b, dim(b)))
    norm <- if (tol > 0) cl_compute(colSums(abs(a)))
    solved <- matrix(cl_read(factors$buffer, size * (size + ncol(b)) + 1), size)
    growth <- max(base::colSums(abs(solved)) / base::colSums(abs(probes)))
    # BLAS passes over a pivot of 0 if what it would divide is 0 too.
    is_regular <- is.finite(growth) && !endsWith(backend_of(a), "host")
    zero <- if (is_regular) NA else base::match(0, read_diagonal(square, a))
    if (!is.na(zero)) fail("numeric", singular_text(zero))
    if (tol > 0) {
      norm <- max(as.vector(norm))
      if (!isTRUE(norm * growth * tol * size < 1e-4)) {
        reciprocal <- 1 / norm / inverse_norm(square, a)
        if (!isTRUE(reciprocal >= tol)) fail("numeric", singular_text(NULL, reciprocal))
      }
    }
    solution$buffer
  },
  derivative = function(g, r, wants, a, b, tol) {
    shape <- matrix_shape(dim(b))
    back <- apply_primitive(solve_primitive, a = t(a), b = with_shape(g, shape), tol = 0)
    list(b = back, a = if (wants(a)) -tcrossprod(with_shape(back, shape), with_shape(r, shape)))
  }
)

# A system of up to this many elements is first tried in one launch.
small_solve_capacity <- 10000

#' Estimate the 1-norm of an inverse, by Hager's method with Higham's safeguards
#' @param factors A strided matrix: L and U.
#' @param like An array of their type.
#' @param triangle String: `"U"` or `"L"` if `factors` is just that triangle.
#' @param is_transposed A flag: whether the inverse is that of the transpose.
#' @noRd
inverse_norm <- function(factors, like, triangle = "", is_transposed = FALSE) {
  size <- factors$rows
  solved <- function(x, flips) {
    x <- strided(cl_buffer(x, cl_type(like), context = context_of(like)), c(size, NCOL(x)))
    flips <- flips != is_transposed
    triangles <- if (flips) transposed(factors) else factors
    for (is_upper in if (nzchar(triangle)) (triangle == "U") != flips else c(FALSE, TRUE)) {
      trsm(
        triangles, x, backend_of(like), is_upper, is_unit = !nzchar(triangle) && is_upper == flips
      )
    }
    matrix(cl_read(x$buffer), size)
  }
  alternating <- rep_len(c(1, -1), size) * seq(1, 2, length.out = size)
  first <- solved(cbind(1 / size, alternating / sum(abs(alternating))), FALSE)
  image <- first[, 1]
  estimate <- sum(abs(image))
  for (round in 1:4) {
    if (!is.finite(estimate)) break
    slopes <- abs(solved(1 - 2 * (image < 0), TRUE))
    image <- solved(
      as.double(seq_len(size) == which.max(replace(slopes, is.na(slopes), Inf))), FALSE
    )
    before <- estimate
    estimate <- max(estimate, sum(abs(image)))
    if (!isTRUE(estimate > before)) break
  }
  max(estimate, sum(abs(first[, 2])))
}

#' Find the `diagonal` of a matrix's U, and the `n_swaps` of its rows, as R values
#' @param x A square matrix of reals that is not empty.
#' @noRd
determinant_primitive <- list(
  name = "determinant",
  is_eager = TRUE,
  result = function(x) NULL,
  lower = function(x) {
    found <- lu(list(x))
    on.exit(lapply(list(found$factors$buffer, found$pivots), cl_release))
    list(
      diagonal = read_diagonal(found$factors, x),
      n_swaps = sum(cl_read(found$pivots) != seq_len(nrow(x)))
    )
  },
  derivative = NULL
)

#' @exportS3Method base::determinant
determinant.cl_array <- function(x, logarithm = TRUE, ...) {
  logarithm <- as_option(logarithm, "logarithm")
  if (!is.matrix(x) || nrow(x) != ncol(x)) {
    shown <- if (is.array(x)) format_dim(dim(x)) else "a vector"
    fail("argument", "`x` must be a square matrix, but is ", shown, ".")
  }
  found <- if (nrow(x) > 0) apply_primitive(determinant_primitive, x = as_real_matrix(x))
  diagonal <- as.double(found$diagonal)
  flips <- sum(found$n_swaps, diagonal < 0, na.rm = TRUE)
  if (0 %in% diagonal) {
    diagonal <- flips <- 0
  }
  modulus <- if (logarithm) sum(log(abs(diagonal))) else prod(abs(diagonal))
  structure(
    list(modulus = structure(modulus, logarithm = logarithm), sign = if (flips %% 2) -1L else 1L),
    class = "det"
  )
}

set_methods("determinant", 1, determinant.cl_array)

#' The determinant, on a device or in R
#'
#' This masks [base::det()], which does not reach S4 methods of [determinant()]. It gives the same
#' for R's matrices, and for those of the Matrix package what that package does.
#'
#' @param x A square matrix or [cl_array()].
#' @param ... Further arguments of [determinant()].
#' @return A number.
#' @examplesIf cl_available()
#' det(cl_array(matrix(c(0, 1, 1, 0), 2)))
#' @export
det <- or_original("det", function(x, ...) {
  if (!missing(x) && isS4(x)) {
    parts <- determinant(x, logarithm = TRUE, ...)
    return(as.vector(exp(parts$modulus)) * parts$sign) # nolint
  }
})

#' Find the logarithm of a determinant's `modulus` as an array, and its `sign` as an R integer
#' @param x An array: a square matrix of reals that is not empty.
#' @noRd
log_determinant_primitive <- list(
  name = "log_determinant",
  is_eager = TRUE,
  result = function(x) list(modulus = result_spec(1, type = cl_type(x))),
  lower = function(x) {
    found <- determinant(x)
    modulus <- cl_buffer(c(found$modulus), c_types[[cl_type(x)]], context = context_of(x))
    list(modulus = modulus, sign = found$sign)
  },
  derivative = function(g, r, wants, x) {
    inverse <- apply_primitive(solve_primitive, a = t(x), b = identity_like(x, nrow(x)), tol = 0)
    list(x = times(g, inverse))
  }
)
