# Taking rows and columns of sparse matrices, as products with matrices that select them.

#' @export
`[.cl_sparse` <- function(x, i, j, ..., drop = TRUE) {
  if (...length() > 0) fail("argument", "A sparse matrix takes one or two subscripts.")
  if (nargs() - (!missing(drop)) < 3) {
    if (missing(i)) {
      return(x)
    }
    return(as_logicals(elements_at(x, indexed_places(x, i)), holds_logicals(x)))
  }
  rows <- if (!missing(i)) chosen_positions(i, x, 1)
  columns <- if (!missing(j)) chosen_positions(j, x, 2)
  x <- as_logicals(sparse_block(x, rows, columns), holds_logicals(x))
  if (as_option(drop, "drop") && any(dim(x) == 1)) drop(made_dense(x)) else x
}

#' Take some rows and columns of a sparse matrix
#' @param x A sparse matrix.
#' @param rows,columns Integer vectors of positions, or `NULL` for all.
#' @noRd
sparse_block <- function(x, rows, columns) {
  titles <- names(dimnames(x))
  # Rows are repeated last, so that no step is larger than the result.
  distinct <- if (is.null(columns)) rows else unique(rows)
  if (!is.null(rows)) x <- product_of_sparse(selector(distinct, x, 1), x)
  if (!is.null(columns)) x <- product_of_sparse(x, t(selector(columns, x, 2)))
  if (length(distinct) < length(rows)) {
    x <- product_of_sparse(selector(base::match(rows, distinct), x, 1), x)
  }
  if (!is.null(dimnames(x))) names(dimnames(x)) <- titles
  x
}

#' Turn an index into positions along a dimension
#' @param index Any R value, given for an index.
#' @param x A sparse matrix: what is indexed.
#' @param k A number: the dimension.
#' @noRd
chosen_positions <- function(index, x, k) {
  all <- matrix(seq_len(dim(x)[[k]]), dimnames = list(dimnames(x)[[k]], NULL))
  index <- cl_collect(index)
  chosen <- in_base_terms(unname(all[index, ]))
  if (anyNA(chosen)) fail("argument", "An index of a sparse matrix cannot be NA.")
  chosen
}

#' Make the sparse matrix that picks some rows of another
#' @param chosen An integer vector of positions.
#' @param x A sparse matrix, whose dimension `k` those are along.
#' @param k Number: 1 for its rows, or 2 for its columns.
#' @noRd
selector <- function(chosen, x, k) {
  context <- context_of(x@values)
  new_sparse(
    counting(length(chosen) + 1, context, 0), cl_array(chosen - 1L, context = context),
    filled_like(x@values, length(chosen), 1),
    matrix_shape(c(length(chosen), dim(x)[[k]]), list(dimnames(x)[[k]][chosen], NULL))
  )
}
