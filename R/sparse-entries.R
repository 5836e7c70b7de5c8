# Rearranging the entries of sparse matrices, by stable sorts.

#' Give the row of each entry, from 0, lazily
#' @param parts A list, from parts_of().
#' @noRd
entry_rows <- function(parts) {
  places <- counting(length(parts$columns), context_of(parts$columns), 0)
  count_below(places, parts$starts, or_equal = TRUE) - 1L
}

#' Count the entries before each row, and after the last
#' @param rows A sorted array of rows, from 0.
#' @param count Number: the rows of the matrix.
#' @noRd
starts_of <- function(rows, count) {
  count_below(counting(count + 1, context_of(rows), 0), rows)
}

#' @export
t.cl_sparse <- function(x) {
  memo <- memo_of(x)
  if (is.null(memo$transposed)) {
    parts <- memo$parts
    order <- ordering_of(list(parts$columns))
    memo$transposed <- new_sparse(
      starts_of(cl_compute(gather(parts$columns, order)), ncol(x)),
      gather(cl_compute(entry_rows(parts)), order), gather(parts$values, order),
      matrix_shape(rev(dim(x)), rev(dimnames(x)))
    )
  }
  memo$transposed
}

#' Sort entries by row and column, and find those that fall in one place
#' @param rows,columns Arrays of one length, which is not 0.
#' @return A list of the `order` that sorts those pairs, whether each in that order `starts` a run
#'   of equal ones, the `last` place of each run, and each run's row and column.
#' @noRd
runs_of_entries <- function(rows, columns) {
  keys <- lapply(list(rows, columns), cl_compute)
  order <- ordering_of(keys)
  keys <- lapply(keys, function(key) cl_compute(gather(key, order)))
  starts <- cl_compute(starts_of_runs(keys))
  last <- which(gather(starts, counting(length(rows), context_of(rows), 2)))
  list(
    order = order, starts = starts, last = last, rows = cl_compute(gather(keys[[1]], last)),
    columns = cl_compute(gather(keys[[2]], last))
  )
}

#' Add, subtract or multiply two sparse matrices, element by element
#' @param x,y Sparse matrices of one shape and type: the operands.
#' @param name A string: `"+"`, `"-"` or `"*"`.
#' @noRd
combined_entries <- function(x, y, name) {
  a <- parts_of(x)
  b <- parts_of(y)
  operator <- get(name, baseenv())
  shape <- matrix_shape(dim(x), dimnames(x) %||% dimnames(y))
  count <- length(a$values)
  check_entries(as.double(count) + length(b$values))
  if (are_same(a[1:2], b[1:2]) || count + length(b$values) == 0) {
    return(with_values(x, operator(a$values, b$values), shape))
  }
  runs <- runs_of_entries(
    joined(list(entry_rows(a), entry_rows(b))), joined(list(a$columns, b$columns))
  )
  # The sort is stable, so a run has x's entry before y's.
  last <- cl_compute(gather(runs$order, runs$last))
  first <- compress(runs$order, runs$starts)
  values <- operator(
    ifelse(first <= count, gather(a$values, first), 0),
    ifelse(last > count, gather(b$values, last - count), 0)
  )
  entries <- list(runs$rows, runs$columns, values)
  if (name == "*") entries <- lapply(entries, compress, cl_compute(first != last))
  new_sparse(starts_of(entries[[1]], nrow(x)), entries[[2]], entries[[3]], shape)
}
