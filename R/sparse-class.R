#' Put a sparse matrix on a device
#'
#' A `cl_sparse` holds a matrix's entries that are not zero, by compressed rows. It is a value, like
#' a [cl_array()]: it never changes, and survives [saveRDS()] and a trip to a worker. The Matrix
#' package is its specification.
#'
#' | Functions | Result |
#' |---|---|
#' | `%*%`, `crossprod`, `tcrossprod` with a vector or a dense matrix | an array |
#' | the same with a sparse matrix; `t`, `x[i, j]`, `cbind`, `rbind` | sparse |
#' | `+`, `-` and `*` of two sparse matrices | sparse |
#' | what keeps zero at zero: `x / 2`, `x * row_weights`, `x * dense`, `log1p(x)` | sparse |
#' | the same for tests, whose answers are 1 and 0: `x > 0`, `is.na(x)` | sparse |
#' | `x + dense`, `x - dense` | an array |
#' | `rowSums`, `colSums`, `rowMeans`, `colMeans`, `diag`, [cl_array()] | an array |
#' | `sum`, `max` and their kin, `mean`, `anyNA`, `dim`, `dimnames`, `as.matrix` | an R value |
#' | [cl_collect()] | a `dgCMatrix` |
#'
#' [cl_solve()] solves systems, and [cl_svds()] finds singular vectors.
#'
#' As in Matrix, an entry that is not stored takes no part in a product, so NA spreads only through
#' stored ones. What would fill the matrix, such as `x + 1` or `exp(x)`, is an error: make it dense
#' first with `cl_array(x)`.
#'
#' A product gives the same bits each time. The first use of a matrix's transpose, as in
#' `crossprod()` or `colSums()`, sorts its entries and keeps that copy for later ones. A matrix
#' holds up to 2^31 - 1 entries.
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
  if (!is.null(type)) type <- as_choice(type, "type", c("double", "float"))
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
  new_sparse(
    cl_array(parts$starts, context = context), cl_array(parts$columns, context = context),
    cl_array(values, type, context), parts$shape
  )
}

# Saved matrices have these slots, so none may change. In format 1, the entries of row i are those
# after the first starts[i] and up to starts[i + 1], in order of their columns, which count from 0.
sparse_format <- 1L

#' @exportClass cl_sparse
setClass("cl_sparse", representation(
  starts = "cl_array", columns = "cl_array", values = "cl_array", shape = "list",
  format = "integer", memo = "externalptr"
))

#' @param starts,columns,values Arrays that are known to be valid.
#' @param shape A list.
#' @noRd
new_sparse <- function(starts, columns, values, shape) {
  arrays <- lapply(
    list(starts = starts, columns = columns, values = values), function(x) cl_compute(flat(x))
  )
  parts <- c(arrays, list(shape = shape))
  x <- new(
    getClass("cl_sparse", where = topenv()), starts = parts$starts, columns = parts$columns,
    values = parts$values, shape = shape, format = sparse_format, memo = .Call(ffi_memo_new)
  )
  assign("parts", parts, .Call(ffi_memo, x@memo))
  x
}

#' @param x Any R value.
#' @noRd
is_sparse <- function(x) {
  isS4(x) && inherits(x, "cl_sparse")
}

#' Kernels trust a matrix's parts, so those that were read from disk or changed are checked first
#' @param x A sparse matrix.
#' @return An environment: its `parts`, and what has been worked out from them.
#' @noRd
memo_of <- function(x) {
  memo <- .Call(ffi_memo, x@memo)
  parts <- list(starts = x@starts, columns = x@columns, values = x@values, shape = x@shape)
  if (!are_same(parts, memo$parts)) {
    check_saved_state(list(format = x@format), "sparse matrix", sparse_format)
    check_parts(parts)
    rm(list = names(memo), envir = memo)
    memo$parts <- parts
  }
  memo
}

#' @param x A sparse matrix.
#' @return A list of its `starts`, `columns`, `values` and `shape`.
#' @noRd
parts_of <- function(x) {
  memo_of(x)$parts
}

#' @param parts A list, as from parts_of().
#' @noRd
check_parts <- function(parts) {
  extents <- parts$shape[["dim"]]
  starts <- as.vector(parts$starts)
  columns <- as.vector(parts$columns)
  is_valid <- all(
    is.integer(extents), length(extents) == 2, is.integer(starts), is.integer(columns),
    !is_whole(parts$values), length(starts) == extents[1] + 1,
    length(columns) == length(parts$values)
  )
  is_valid <- isTRUE(is_valid) && isTRUE(all(
    starts[[1]] == 0, diff(starts) >= 0, max(starts) == length(columns), extents >= 0,
    columns >= 0, columns < extents[[2]], which(diff(columns) <= 0) %in% starts
  ))
  if (!is_valid) fail("argument", "This is no valid sparse matrix: its slots were changed.")
  lapply(parts[1:3], cl_compute)
}

#' @param x A sparse matrix.
#' @param values An array of as many entries.
#' @param shape A list.
#' @noRd
with_values <- function(x, values, shape = x@shape) {
  parts <- parts_of(x)
  new_sparse(parts$starts, parts$columns, values, shape)
}

#' @param count A number of entries.
#' @noRd
check_entries <- function(count) {
  if (count > .Machine$integer.max) {
    fail(
      "argument", "A sparse matrix holds up to 2^31 - 1 non-zeros, but this needs ",
      format_dim(ceiling(count)), " or more."
    )
  }
}

#' @export
dim.cl_sparse <- function(x) {
  x@shape[["dim"]]
}

#' @export
length.cl_sparse <- function(x) {
  prod(dim(x))
}

#' @export
dimnames.cl_sparse <- function(x) {
  x@shape[["dimnames"]]
}

#' @export
`dimnames<-.cl_sparse` <- function(x, value) {
  shape <- changed_shape(length(x), x@shape, `dimnames<-`, value)
  with_values(x, x@values, matrix_shape(dim(x), shape$dimnames))
}

#' @export
print.cl_sparse <- function(x, ...) {
  unless_unusable({
    parts <- parts_of(x)
    heading <- array_heading(parts$values, "cl_sparse", dim(x))
    writeLines(paste0(heading, ", with ", format_dim(length(parts$values)), " stored"))
    corner <- sparse_corner(parts, base::pmin(dim(x), c(10, 8)))
    if (length(corner)) print(corner, quote = FALSE, right = TRUE)
    if (length(corner) < length(x)) writeLines(paste0("... showing ", format_dim(dim(corner)), "."))
  })
  invisible(x)
}

setMethod("show", "cl_sparse", function(object) print.cl_sparse(object))

#' @param parts A list, from parts_of().
#' @param extents A numeric vector: rows and columns.
#' @return A character matrix of that corner, with a dot where nothing is stored.
#' @noRd
sparse_corner <- function(parts, extents) {
  read <- function(x, first, count) cl_read(.Call(ffi_array_buffer, x), first, count)
  labels <- Map(utils::head, parts$shape$dimnames, extents[seq_along(parts$shape$dimnames)])
  corner <- matrix(".", extents[[1]], extents[[2]], dimnames = if (length(labels)) labels)
  starts <- read(parts$starts, 1, extents[[1]] + 1)
  for (i in which(diff(starts) > 0)) {
    columns <- read(
      parts$columns, starts[[i]] + 1, min(starts[[i + 1]] - starts[[i]], extents[[2]])
    )
    columns <- columns[columns < extents[[2]]]
    corner[i, columns + 1] <- vapply(
      read(parts$values, starts[[i]] + 1, length(columns)), format, "", digits = 4
    )
  }
  corner
}
