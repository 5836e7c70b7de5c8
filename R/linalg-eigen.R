# eigen(), svd() and prcomp().

#' Find a matrix's singular values and vectors
#' @param x A matrix of reals: what is decomposed.
#' @param n_left,n_right Numbers: how many vectors are wanted on each side.
#' @return A list of the arrays `d`, and `u` and `v` if they have columns.
#' @noRd
singular_parts <- function(x, n_left, n_right) {
  extents <- as.double(dim(x))
  if (length(x) == 0) fail("argument", "`x` is empty: it is ", format_dim(extents), ".")
  wanted <- base::pmin(c(n_left, n_right), extents)
  # The derivative needs all the vectors that have values.
  made <- if (.Call(ffi_holds_active, x)) base::pmax(wanted, min(extents)) else wanted
  packed <- apply_primitive(svd_primitive, x = x, n_left = made[[1]], n_right = made[[2]])
  layout <- singular_layout(extents, made[[1]], made[[2]])
  layout$u$extents[[2]] <- wanted[[1]]
  layout$v$extents[[2]] <- wanted[[2]]
  parts <- unpacked(packed, layout[c("d", c("u", "v")[wanted > 0])])
  replace(parts, "d", list(cl_compute(flat(parts$d))))
}

#' Tell whether each layer of a stack is symmetric, to within rounding as isSymmetric() has that
#' @param x An array of reals: a square matrix, or a stack of them.
#' @noRd
are_symmetric <- function(x) {
  count <- count_layers(x)
  x <- held_constant(x)
  turned <- flat(stack_t(x))
  x <- flat(x)
  if (!any(x != turned, na.rm = TRUE)) {
    return(TRUE)
  }
  by_layer <- function(values) reduction_of(ifelse(x == turned, 0L, values), "sum", count)
  !any(by_layer(abs(x - turned)) > 100 * epsilon_of(x) * by_layer(abs(x)), na.rm = TRUE)
}

#' Find the eigenvalues and vectors of a symmetric matrix, or of each layer of a stack
#' @param x An array of reals.
#' @param only_values,reads_both Flags: whether the vectors are left out, and whether the result
#'   depends on both triangles, as it does if symmetry was found and not given.
#' @param decompose A function of `x` and a number of vectors, which does as `eigen_primitive`.
#' @return A list of the `values`, with a column for each layer, and a stack of `vectors` or `NULL`.
#' @noRd
symmetric_parts <- function(x, only_values, reads_both, decompose) {
  size <- nrow(x)
  is_active <- .Call(ffi_holds_active, x)
  if (is_active && reads_both) x <- with_shape((flat(x) + flat(stack_t(x))) / 2L, shape_of(x))
  n_vectors <- if (only_values && !is_active) 0 else size
  packed <- with_shape(decompose(x, n_vectors), stack_spec(c(size, n_vectors + 1), x)$shape)
  list(
    values = cl_compute(with_shape(stack_columns(packed, 0, 1), matrix_shape(dim(packed)[-2]))),
    vectors = if (!only_values) stack_columns(packed, 1, size)
  )
}

# nolint start: object_name_linter.

set_methods("svd", 1, function(x, nu = min(dim(x)), nv = min(dim(x)), LINPACK = FALSE, ...) {
  x <- as_real_matrix(x)
  singular_parts(x, as_whole_number(nu, "nu"), as_whole_number(nv, "nv"))
})

set_methods("eigen", 1, function(x, symmetric, only.values = FALSE, EISPACK = FALSE) {
  x <- as_real_matrix(x)
  order_of_square(x, "x")
  only_values <- as_option(only.values, "only.values")
  if (if (missing(symmetric)) are_symmetric(x) else as_option(symmetric, "symmetric")) {
    parts <- symmetric_parts(x, only_values, missing(symmetric), function(x, n_vectors) {
      apply_primitive(eigen_primitive, x = x, n_vectors = n_vectors)
    })
    parts$values <- flat(parts$values)
    if (only_values) {
      return(parts)
    }
    parts$vectors <- with_shape(parts$vectors, matrix_shape(dim(x)))
    return(structure(parts, class = "eigen"))
  }
  values <- unname(cl_collect(x))
  check_finite(values)
  parts <- base::eigen(values, FALSE, only_values)
  if (is.complex(parts$values)) fail_on_array("eigen() with complex values")
  parts[] <- lapply(parts, function(part) if (!is.null(part)) as_array_like(part, x))
  parts
})

#' @importFrom stats prcomp
#' @export
prcomp.cl_array <- function(x, retx = TRUE, center = TRUE, scale. = FALSE, tol = NULL, rank. = NULL,
                            ...) {
  if (.Call(ffi_holds_active, x)) fail_no_derivative("`prcomp()`")
  x <- scale.cl_array(x, center, scale.)
  scales <- attr(x, "scaled:scale")
  if (0 %in% scales) fail("numeric", "cannot rescale a constant/zero column to unit variance.")
  count <- min(dim(x), if (!is.null(rank.)) as_whole_number(rank., "rank.", 1))
  parts <- lapply(singular_parts(x, 0, count), cl_collect)
  if (!is.null(tol)) count <- min(count, sum(parts$d > parts$d[[1]] * as_finite_number(tol, "tol")))
  rotation <- parts$v[, seq_len(count), drop = FALSE]
  dimnames(rotation) <- list(colnames(x), paste0("PC", seq_len(count), recycle0 = TRUE))
  result <- list(
    sdev = parts$d / sqrt(max(nrow(x) - 1, 1)), rotation = rotation,
    center = attr(x, "scaled:center") %||% FALSE, scale = scales %||% FALSE
  )
  if (as_option(retx, "retx")) result$x <- cl_collect(x %*% rotation)
  structure(result, class = "prcomp")
}

# nolint end
