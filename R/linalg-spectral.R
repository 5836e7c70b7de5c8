# Singular values, eigenvalues and principal components. R's LAPACK gets the small dense core.

#' Find a matrix's singular values and vectors
#' @param x A matrix of reals: what is decomposed.
#' @param n_left,n_right Numbers: how many vectors are wanted on each side.
#' @return A list of `d`, `u` and `v`, each as an R value or an array.
#' @noRd
singular_parts <- function(x, n_left, n_right) {
  extents <- dim(x)
  if (length(x) == 0) fail("argument", "`x` is empty: it is ", format_dim(extents), ".")
  # From this shape on, LAPACK too would start with a QR factorisation.
  if (max(extents) < max(floor(min(extents) * 11 / 6), 2)) {
    values <- cl_collect(x)
    check_finite(values)
    return(base::svd(values, n_left, n_right))
  }
  is_wide <- extents[[1]] < extents[[2]]
  factored <- householder(if (is_wide) t(x) else x, 0)
  core <- cl_collect(qr.R(factored))
  parts <- base::svd(if (is_wide) t(core) else core, min(n_left, extents), min(n_right, extents))
  long <- if (is_wide) "v" else "u"
  count <- min(if (is_wide) n_right else n_left, max(extents))
  if (count > 0) {
    small <- parts[[long]]
    vectors <- identity_like(x, max(extents), count)
    vectors[seq_len(nrow(small)), seq_len(ncol(small))] <- small
    parts[[long]] <- reflect(factored, vectors, FALSE)
  }
  parts
}

# nolint start: object_name_linter.

set_methods("svd", 1, function(x, nu = min(dim(x)), nv = min(dim(x)), LINPACK = FALSE, ...) {
  x <- as_real_matrix(x)
  lapply(singular_parts(x, as_whole_number(nu, "nu"), as_whole_number(nv, "nv")), as_array_like, x)
})

set_methods("eigen", 1, function(x, symmetric, only.values = FALSE, EISPACK = FALSE) {
  x <- as_real_matrix(x)
  order_of_square(x, "x")
  values <- unname(cl_collect(x))
  check_finite(values)
  symmetric <- if (missing(symmetric)) {
    isSymmetric(values, tol = 100 * epsilon_of(x))
  } else {
    as_option(symmetric, "symmetric")
  }
  parts <- base::eigen(values, symmetric, as_option(only.values, "only.values"))
  if (is.complex(parts$values)) fail_on_array("eigen() with complex values")
  parts[] <- lapply(parts, function(part) if (!is.null(part)) as_array_like(part, x))
  parts
})

#' @importFrom stats prcomp
#' @export
prcomp.cl_array <- function(x, retx = TRUE, center = TRUE, scale. = FALSE, tol = NULL, rank. = NULL,
                            ...) {
  x <- scale.cl_array(x, center, scale.)
  scales <- attr(x, "scaled:scale")
  if (0 %in% scales) fail("numeric", "cannot rescale a constant/zero column to unit variance.")
  count <- min(dim(x), if (!is.null(rank.)) as_whole_number(rank., "rank.", 1))
  parts <- singular_parts(x, 0, count)
  if (!is.null(tol)) count <- min(count, sum(parts$d > parts$d[[1]] * as_finite_number(tol, "tol")))
  rotation <- cl_collect(parts$v)[, seq_len(count), drop = FALSE]
  dimnames(rotation) <- list(colnames(x), paste0("PC", seq_len(count), recycle0 = TRUE))
  result <- list(
    sdev = parts$d / sqrt(max(nrow(x) - 1, 1)), rotation = rotation,
    center = attr(x, "scaled:center") %||% FALSE, scale = scales %||% FALSE
  )
  if (as_option(retx, "retx")) result$x <- cl_collect(x %*% rotation)
  structure(result, class = "prcomp")
}

# nolint end
