# Sparse matrices from and to those of Matrix, and dense ones.

#' Put a sparse matrix on a device
#'
#' A `cl_sparse` holds a matrix's entries that are not zero, by compressed rows. It is a value, like
#' a [cl_array()]: it never changes, and survives [saveRDS()] and a trip to a worker. The Matrix
#' package is its specification.
#'
#' | Functions | Result |
#' |---|---|
#' | `%*%`, `crossprod`, `tcrossprod` with a vector or a dense matrix | an array |
#' | the same with a sparse matrix; `kronecker`, `t`, `cbind`, `rbind` | sparse |
#' | `x[i, j]`; assignment to that, to `x[i]` and to `diag(x)` | sparse |
#' | `x[i]`, by positions, by a matrix of rows and columns, or by a mask; `which` | an array |
#' | `+`, `-`, `*`, `pmin` and `pmax` of two sparse matrices | sparse |
#' | what keeps zero at zero: `x / 2`, `x * weights`, `log1p(x)`, `pmax(x, 0)` | sparse |
#' | such tests: `x > 0`, `x != y`, `x & y`, `is.na(x)` | sparse |
#' | other tests, such as `x == 0` and `!x`; `pmax(x, 1)`; `x + dense`, `x - dense` | an array |
#' | `rowSums`, `colSums`, `rowMeans`, `colMeans`, `diag`, [cl_array()] | an array |
#' | `sum`, `max` and their kin, `mean`, `norm`, `anyNA`, `dim`, `as.matrix` | an R value |
#' | [cl_collect()] | a `dgCMatrix` |
#'
#' [cl_solve()] solves systems, and [cl_svds()] finds singular vectors.
#'
#' As in Matrix, an entry that is not stored takes no part in a product, so NA spreads only through
#' stored ones. Arithmetic that would fill the matrix, such as `x + 1` or `exp(x)`, is an error:
#' make it dense first with `cl_array(x)`.
#'
#' The result of a test is stored as 1 and 0, and `cl_collect()` gives it so. What is taken out of
#' it in any other way is logical, as in Matrix: `(x > 0)[, 1]`, `as.matrix(x > 0)`,
#' `cl_array(x > 0)`. A sparse index is always a mask, for an array too.
#'
#' As in Matrix, `x / rowSums(x)` makes an empty row NaN. Those are stored, so to keep such a row
#' empty, divide by `ifelse(sums == 0, 1, sums)`. The array that a test such as `x < 1` gives takes
#' no memory until all of it is needed, so `x[x < 1] <- 0` and `x > 0 & x < 1` do work only for the
#' entries.
#'
#' A product gives the same bits each time, and needs memory only for its operands and result. The
#' first use of a matrix's transpose, as in `crossprod()` or `colSums()`, sorts its entries and
#' keeps that copy for later ones. A matrix holds up to 2^31 - 1 entries.
#'
#' @param x Any matrix of the Matrix package, a numeric or logical matrix, a [cl_array()] or a
#'   `cl_sparse`. Pattern and logical entries count as 1, and repeated triplets are added up.
#' @param type A string: `"double"` or `"float"`. `NULL` keeps `float`, and makes all else `double`.
#' @param context A context, or a device for its context. What is on a device stays in its own
#'   unless this is given.
#' @return A `cl_sparse`.
#' @examplesIf cl_available()
#' a <- cl_sparse(matrix(c(2, 0, 0, 1, 3, 0), 2))
#' a
#' cl_collect(a %*% 1:3)
#' as.matrix(tcrossprod(a) * 2)
#' @aliases cl_sparse-class
#' @export
cl_sparse <- function(x, type = NULL, context = cl_current()) {
  if (missing(x)) fail_missing("x")
  if (!is.null(type)) type <- as_choice(type, "type", floating_types)
  is_logical <- is.null(type) && is_sparse(x) && holds_logicals(x)
  if (is_array(x)) x <- sparse_of_dense(x)
  if (is_sparse(x)) {
    parts <- parts_of(x)
    context <- if (missing(context)) context_of(parts$values) else as_context(context)
  } else {
    context <- as_context(context)
    parts <- if (is_matrix_package(x)) compressed_rows(x) else dense_parts(as_dense_values(x))
  }
  values <- parts$values
  if (!is_array(values)) storage.mode(values) <- "double"
  is_narrowed <- identical(type, "float") && !is_array(values)
  if (is_narrowed && any(abs(values[is.finite(values)]) >= 2^128)) {
    fail("argument", "`x` has values that are too large for `float`.")
  }
  as_logicals(is_wanted = is_logical, new_sparse(
    cl_array(parts$starts, context = context), cl_array(parts$columns, context = context),
    cl_array(values, type, context), parts$shape
  ))
}

#' Tell whether a value is an object of the Matrix package
#' @param x Any R value, of any class.
#' @noRd
is_matrix_package <- function(x) {
  package <- attr(class(x), "package")
  isS4(x) && !identical(package, "ropencl") &&
    (identical(package, "Matrix") || inherits(x, "Matrix"))
}

#' Load the Matrix package, or say that it is needed
#' @noRd
need_matrix_package <- function() {
  if (!requireNamespace("Matrix", quietly = TRUE)) {
    fail("unsupported", "This needs the Matrix package. Install it, or use `as.matrix()`.")
  }
}

#' Give the compressed rows of one of Matrix's matrices
#' @param x An object of the Matrix package.
#' @return A list, as from parts_of(), of R values.
#' @noRd
compressed_rows <- function(x) {
  need_matrix_package()
  general <- tryCatch(
    {
      validObject(x)
      # Repeats in a pattern merge before they become numbers.
      as(as(as(x, "CsparseMatrix"), "generalMatrix"), "dMatrix")
    },
    error = function(error) fail("argument", "`x` is no usable matrix: ", conditionMessage(error))
  )
  rows <- Matrix::t(general)
  labels <- general@Dimnames
  labels[] <- lapply(labels, function(label) if (length(label)) as.character(label))
  count <- rows@p[[length(rows@p)]]
  list(
    starts = rows@p, columns = `length<-`(rows@i, count), values = `length<-`(rows@x, count),
    shape = matrix_shape(general@Dim, labels)
  )
}

#' Refuse a value that has more than two dimensions
#' @param x An array or an R value, given for `x`.
#' @noRd
check_matrix_rank <- function(x) {
  if (length(dim(x)) > 2) {
    fail("argument", "`x` has ", length(dim(x)), " dimensions, so it is no matrix.")
  }
}

#' Give an R value as a numeric matrix, or refuse it
#' @param x Any R value, given for `x`.
#' @noRd
as_dense_values <- function(x) {
  x <- as_values(if (is.data.frame(x)) frame_as_matrix(x) else x, "`x`")
  check_matrix_rank(x)
  as.matrix(x)
}

#' Refuse a dense matrix with too many non-zeros, reading no more of it than it takes to know
#' @param x An R matrix, or one on a device: what is to be made sparse.
#' @noRd
check_dense_entries <- function(x) {
  count <- 0
  for (first in seq(1, length(x), by = 2^26)) {
    part <- x[first:min(first + 2^26 - 1, length(x))]
    count <- count + sum(part != 0 | is.na(part))
    check_entries(count)
  }
}

#' Give the compressed rows of a dense matrix
#' @param x An R matrix, or one on a device: what is made sparse.
#' @return A list, as from parts_of(), of values of the same kind.
#' @noRd
dense_parts <- function(x) {
  if (length(x) > .Machine$integer.max) check_dense_entries(x)
  by_row <- t(x)
  dimnames(by_row) <- NULL
  is_stored <- by_row != 0 | is.na(by_row)
  places <- which(is_stored)
  integers <- if (is_array(x)) function(x) cast(x, "integer") else as.integer
  list(
    starts = if (is_array(x)) {
      starts_of(integers((places - 1L) %/% ncol(x)), nrow(x))
    } else {
      c(0L, cumsum(as.integer(colSums(is_stored))))
    },
    columns = integers((places - 1L) %% ncol(x)), values = by_row[places],
    shape = matrix_shape(dim(x), dimnames(x))
  )
}

#' Make a sparse matrix of an array, on its device
#' @param x An array: a vector or a matrix.
#' @noRd
sparse_of_dense <- function(x) {
  check_matrix_rank(x)
  do.call(new_sparse, dense_parts(as_real_matrix(x)))
}

#' Put any kind of matrix on a device, as a sparse matrix if it is one and else as an array
#' @param x Any R value, given for a matrix.
#' @param like Any R value, whose context it takes if that is an array and `x` is on no device.
#' @noRd
on_a_device <- function(x, like = NULL) {
  if (is_sparse(x) || is_array(x)) {
    return(x)
  }
  context <- if (is_array(like)) context_of(like) else cl_current()
  type <- if (is_array(like) && cl_type(like) == "float") "float"
  if (is_matrix_package(x) && is(x, "sparseMatrix")) {
    cl_sparse(x, type, context)
  } else {
    cl_array(if (is_matrix_package(x)) as.matrix(x) else x, type, context)
  }
}

# nolint start: object_name_linter.

#' @export
collect_parts.cl_sparse <- function(x) {
  need_matrix_package()
  parts <- parts_of(x)
  Matrix::t(new(
    getClass("dgCMatrix", where = asNamespace("Matrix")), p = as.vector(parts$starts),
    i = as.vector(parts$columns), x = as.vector(parts$values), Dim = rev(dim(x)),
    Dimnames = rev(dimnames(x) %||% list(NULL, NULL))
  ))
}

#' @export
typed_part.cl_sparse <- function(x) {
  x@values
}

#' @export
made_dense.cl_sparse <- function(x) {
  parts <- parts_of(x)
  type <- position_type(length(x), context_of(parts$values))
  dense <- filled_like(parts$values, length(x), 0)
  dense[cast(parts$columns, type) * nrow(x) + entry_rows(parts) + 1L] <- parts$values
  as_logicals(with_shape(dense, parts$shape), holds_logicals(x))
}

# nolint end

#' @export
as.matrix.cl_sparse <- function(x, ...) {
  parts <- lapply(parts_of(x)[1:3], as.vector)
  dense <- matrix(0, nrow(x), ncol(x), dimnames = dimnames(x))
  dense[cbind(rep(seq_len(nrow(x)), diff(parts$starts)), parts$columns + 1L)] <- parts$values
  as_logicals(dense, holds_logicals(x))
}

#' @export
as.vector.cl_sparse <- function(x, mode = "any") {
  as.vector(as.matrix(x), mode)
}

#' @export
as.double.cl_sparse <- function(x, ...) {
  as.vector(x, "double")
}

#' @export
as.logical.cl_sparse <- function(x, ...) {
  as.vector(x, "logical")
}

#' @export
isSymmetric.cl_sparse <- function(object, ...) {
  Matrix::isSymmetric(cl_collect(object), ...)
}

# Without these, base R would take a sparse matrix for one opaque object, or quietly make it dense.

#' @export
c.cl_sparse <- function(...) {
  fail_filling(.Generic)
}

#' @export
summary.cl_sparse <- function(object, ...) {
  fail_filling("summary")
}

#' @export
scale.cl_sparse <- function(x, center, scale) {
  fail_filling("scale", "`cl_svds()` centres without filling it. ")
}

#' @export
`dim<-.cl_sparse` <- function(x, value) {
  fail_filling("dim<-")
}

#' @exportS3Method base::solve
solve.cl_sparse <- function(a, b, ...) {
  fail_filling("solve", "`cl_solve()` solves sparse systems. ")
}
