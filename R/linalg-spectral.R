# The primitives for eigenvalues and singular values. A GPU condenses the matrix to two diagonals,
# and diagonalises those by divide and conquer. R's LAPACK takes the rest.

# Up to this many columns, LAPACK is done before a GPU's launches are.
max_host_spectrum <- 64

#' Tell whether the package's own kernels find a matrix's spectrum
#' @param x A matrix of reals.
#' @noRd
has_own_spectrum <- function(x) {
  is_gpu <- !launch_config(context_of(x))$cpu
  (is_gpu && min(dim(x)) > max_host_spectrum) || is_portable_forced()
}

#' Find the power of two that brings a matrix to about 1, or refuse one that is not finite
#' @param x An array of reals.
#' @noRd
unit_of <- function(x) {
  extremes <- extremes_of(x)
  check_finite(extremes)
  limit <- if (cl_type(x) == "float") 126 else 1022
  if (any(extremes != 0)) 2^min(max(floor(log2(max(abs(extremes)))), -limit), limit) else 0
}

#' Reduce a matrix by reflections, and diagonalise what they leave
#' @param x A matrix of reals that is scaled to about 1, and not wider than tall.
#' @param values,right,left Strided matrices for the results, as ffi_linalg_diagonalise() takes
#'   them. What that does not write of them is an identity matrix's.
#' @noRd
reduce_and_diagonalise <- function(x, values, right, left = NULL) {
  size <- ncol(x)
  backend <- backend_of(x)
  band <- new_strided(x, c(size, 2))$buffer
  leads <- new_strided(x, c(size, 2))$buffer
  work <- with_gate(x, function(gate) {
    work <- mutable_copy(list(x))
    .Call(ffi_linalg_condense, work, is.null(left), band, leads, gate, backend)
    work
  })
  on.exit(cl_release(work$buffer))
  .Call(ffi_linalg_diagonalise, band, values, right, left, backend)
  if (!is.null(left)) .Call(ffi_linalg_reflect, work, leads, 0, left, FALSE, backend)
  if (size > 2) {
    shifted <- submatrix(if (is.null(left)) work else transposed(work), c(1, 0), size - 1:2)
    done <- if (is.null(left)) 0 else size
    .Call(ffi_linalg_reflect, shifted, leads, done, submatrix(right, c(1, 0)), FALSE, backend)
  }
}

#' Find a symmetric matrix's eigenvalues, in the first column, and their vectors after that
#' @param x A square matrix of reals, whose lower triangle is read.
#' @param n_vectors Number: 0, or all.
#' @noRd
eigen_primitive <- list(
  name = "eigen",
  is_eager = TRUE,
  result = function(x, n_vectors) result_spec(nrow(x) * (n_vectors + 1), type = cl_type(x)),
  lower = function(x, n_vectors) {
    if (!has_own_spectrum(x)) {
      values <- cl_collect(x)
      check_finite(values)
      parts <- base::eigen(values, TRUE, n_vectors == 0)
      return(cl_buffer(c(parts$values, parts$vectors), cl_type(x), context = context_of(x)))
    }
    check_finite(extremes_of(x))
    x <- mirrored(x, FALSE)
    unit <- unit_of(x)
    result <- new_strided(x, c(nrow(x), n_vectors + 1))
    values <- submatrix(result, c(0, 0), c(nrow(x), 1))
    reduce_and_diagonalise(if (unit > 0) x / unit else x, values, submatrix(result, c(0, 1)))
    axpby(values, values, unit)$buffer
  },
  derivative = function(g, r, wants, x, n_vectors) list(x = eigen_cotangent(g, r, x))
)

#' Lay out the results of a singular value decomposition, which follow each other in one array
#' @param extents Numeric vector: the rows and columns of the matrix.
#' @param n_left,n_right Numbers: how many vectors there are on each side.
#' @return A list of `u`, `v` and `d`, each with its `offset` and `extents`.
#' @noRd
singular_layout <- function(extents, n_left, n_right) {
  sizes <- extents * c(n_left, n_right)
  list(
    u = list(offset = 0, extents = c(extents[[1]], n_left)),
    v = list(offset = sizes[[1]], extents = c(extents[[2]], n_right)),
    d = list(offset = sum(sizes), extents = c(min(extents), 1))
  )
}

#' Take such an array apart, lazily
#' @param packed An array: the results, or their cotangent.
#' @param layout A list, from singular_layout().
#' @noRd
unpacked <- function(packed, layout) {
  lapply(layout, function(part) {
    view(packed, prod(part$extents), 1, matrix_shape(part$extents), offset = part$offset)
  })
}

#' Write the singular values and vectors of a matrix that is not wider than tall
#' @param x A matrix of reals.
#' @param d,u,v Strided matrices for them. `u` may have more rows than `x`, and its rest becomes an
#'   identity matrix's.
#' @noRd
write_singular <- function(x, d, u, v) {
  # From this shape on, LAPACK too would start with a QR factorisation.
  if (nrow(x) >= max(floor(ncol(x) * 11 / 6), 2)) {
    factored <- qr_primitive$lower(x, 0)
    compact <- input_array(factored$qr, matrix_shape(dim(x)))
    write_singular(triangle_of(top_rows(compact, ncol(x)), TRUE), d, u, v)
    leads <- cl_buffer(factored$qraux, cl_type(x), context = context_of(x))
    .Call(ffi_linalg_reflect, strided_of(compact), leads, 0, u, FALSE, backend_of(x))
    return(cl_release(factored$qr))
  }
  if (u$rows > ncol(x) && u$columns > 0) set_identity(u, x)
  top <- submatrix(u, c(0, 0), base::pmin(extents_of(u), nrow(x)))
  if (has_own_spectrum(x)) {
    unit <- unit_of(x)
    reduce_and_diagonalise(if (unit > 0) x / unit else x, d, v, top)
    return(axpby(d, d, unit))
  }
  values <- cl_collect(x)
  check_finite(values)
  parts <- base::svd(values, top$columns, v$columns)
  for (name in names(parts)) {
    target <- list(d = d, u = top, v = v)[[name]]
    uploaded <- cl_buffer(parts[[name]], cl_type(x), context = context_of(x))
    axpby(strided(uploaded, extents_of(target)), target)
    cl_release(uploaded)
  }
}

#' Set a strided matrix to an identity matrix
#' @param m A list, from strided().
#' @param like An array of its type and context.
#' @noRd
set_identity <- function(m, like) {
  axpby(m, m, 0)
  count <- min(extents_of(m))
  axpby(strided_of(filled_like(like, count, 1), c(count, 1)), diagonal_of(m))
}

#' Find a matrix's singular vectors and values, as singular_layout() has them
#' @param x A matrix of reals that is not empty.
#' @param n_left,n_right Numbers: how many vectors are wanted on each side.
#' @noRd
svd_primitive <- list(
  name = "svd",
  is_eager = TRUE,
  result = function(x, n_left, n_right) {
    result_spec(sum(as.double(dim(x)) * c(n_left, n_right), min(dim(x))), type = cl_type(x))
  },
  lower = function(x, n_left, n_right) {
    result <- new_strided(x, c(svd_primitive$result(x, n_left, n_right)$length, 1))$buffer
    parts <- lapply(singular_layout(as.double(dim(x)), n_left, n_right), function(part) {
      replace(strided(result, part$extents), "offset", part$offset)
    })
    if (nrow(x) >= ncol(x)) {
      write_singular(x, parts$d, parts$u, parts$v)
    } else {
      write_singular(t(x), parts$d, parts$v, parts$u)
    }
    result
  },
  derivative = function(g, r, wants, x, n_left, n_right) {
    count <- min(dim(x))
    if (max(n_left, n_right) > count) fail_no_derivative("`svd()` with more vectors than values")
    layout <- singular_layout(as.double(dim(x)), n_left, n_right)
    g <- unpacked(g, layout)
    r <- unpacked(r, layout)
    square <- function(d, steps) view(d, c(count, count), steps, matrix_shape(c(count, count)))
    d_i <- square(r$d, 1:0)
    d_j <- square(r$d, 0:1)
    left <- crossprod(r$u, g$u)
    right <- crossprod(r$v, g$v)
    apply_primitive(
      check_apart_primitive, turns = abs(left) + abs(right), values = flat(r$d), size = count
    )
    turns <- times(left - t(left), d_j) + times(right - t(right), d_i)
    inner <- ifelse(
      compare_row_to_column(`==`, dim(left), context_of(x)), square(g$d, 1:0),
      times(turns, 1L / ((d_j - d_i) * (d_j + d_i)))
    )
    # Vectors of the longer side also turn out of the span of the others.
    beyond <- function(own, vectors, within) {
      with_shape(times(own - vectors %*% within, by_column(1L / r$d, own)), shape_of(own))
    }
    inner <- r$u %*% with_shape(inner, shape_of(left))
    whole <- tcrossprod(if (nrow(x) > count) inner + beyond(g$u, r$u, left) else inner, r$v)
    list(x = if (ncol(x) > count) whole + tcrossprod(r$u, beyond(g$v, r$v, right)) else whole)
  }
)
