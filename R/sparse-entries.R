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
  as_logicals(memo$transposed, holds_logicals(x))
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

#' List a sparse matrix's entries: their `rows` and `columns`, from 0, and their `values`
#' @param x A sparse matrix.
#' @noRd
entries_of <- function(x) {
  parts <- parts_of(x)
  list(rows = entry_rows(parts), columns = parts$columns, values = parts$values)
}

#' Make a sparse matrix of entries that are in order
#' @param entries A list, as from entries_of().
#' @param shape A list: its `dim` and any `dimnames`.
#' @param is_kept A logical array: which of them it gets. `NULL` stands for all.
#' @noRd
sparse_of_entries <- function(entries, shape, is_kept = NULL) {
  if (!is.null(is_kept)) entries <- lapply(entries, compress, cl_compute(is_kept))
  new_sparse(
    starts_of(cl_compute(entries$rows), shape[["dim"]][[1]]), entries$columns, entries$values, shape
  )
}

#' Find the places that either of two lists of entries has
#' @param a,b Lists, as from entries_of(), which are not both empty. `b` may be in any order, and
#'   name a place several times.
#' @return A list of their `rows` and `columns`, in order, and of which entry is there `in_a`, and
#'   which last `in_b`. Those count from 1, and are below 1 where there is none.
#' @noRd
merged_entries <- function(a, b) {
  count <- length(a$values)
  check_entries(as.double(count) + length(b$values))
  runs <- runs_of_entries(joined(list(a$rows, b$rows)), joined(list(a$columns, b$columns)))
  # The sort is stable, so a run has a's entry before b's.
  first <- compress(runs$order, runs$starts)
  list(
    rows = runs$rows, columns = runs$columns, in_a = ifelse(first <= count, first, 0L),
    in_b = cl_compute(gather(runs$order, runs$last) - count)
  )
}

#' Apply a function to two sparse matrices, element by element
#' @param x,y Sparse matrices of one shape and type: the operands.
#' @param operator A function of two arrays, which gives 0 for two zeros.
#' @param needs_both A flag: whether the result has only the entries that both have.
#' @noRd
combined_entries <- function(x, y, operator, needs_both = FALSE) {
  a <- entries_of(x)
  b <- entries_of(y)
  if (are_same(parts_of(x)[1:2], parts_of(y)[1:2]) || length(a$values) + length(b$values) == 0) {
    return(with_values(x, cast(operator(a$values, b$values), cl_type(x))))
  }
  found <- merged_entries(a, b)
  found$values <- cast(operator(
    ifelse(found$in_a > 0L, gather(a$values, found$in_a), 0),
    ifelse(found$in_b > 0L, gather(b$values, found$in_b), 0)
  ), cl_type(x))
  sparse_of_entries(found[names(a)], x@shape, if (needs_both) found$in_a > 0L & found$in_b > 0L)
}

#' Make a sparse matrix of some entries, and of others that take their places
#' @param old,new Lists, as for merged_entries(). A zero in `new` is not stored.
#' @param shape A list: its `dim` and any `dimnames`.
#' @noRd
overwritten <- function(old, new, shape) {
  if (length(new$values) == 0) {
    return(sparse_of_entries(old, shape))
  }
  found <- merged_entries(old, new)
  is_new <- found$in_b > 0L
  found$values <- ifelse(is_new, gather(new$values, found$in_b), gather(old$values, found$in_a))
  sparse_of_entries(found[names(old)], shape, !is_new | is.na(found$values) | found$values != 0)
}

#' Make a sparse matrix of a vector that is recycled, with work only for what is not zero
#' @param values A flat array of reals, whose length divides the matrix's.
#' @param shape A list: its `dim` and any `dimnames`.
#' @noRd
recycled_sparse <- function(values, shape) {
  extents <- shape[["dim"]]
  kept <- which(is.na(values) | values != 0)
  rounds <- prod(extents) / length(values)
  check_entries(length(kept) * rounds)
  if (length(kept) == 0) {
    return(empty_sparse(values, shape))
  }
  context <- context_of(values)
  each <- function(x) view(x, c(length(kept), rounds), c(1, 0))
  type <- position_type(prod(extents), context)
  before <- cast(counting(rounds, context, 0), type) * as.vector(length(values), type)
  positions <- each(kept - 1L) + view(before, c(length(kept), rounds), c(0, 1))
  # In order by column, they are those of the transpose.
  turned <- list(
    rows = cast(positions %/% extents[[1]], "integer"),
    columns = cast(positions %% extents[[1]], "integer"), values = each(gather(values, kept))
  )
  t(sparse_of_entries(turned, matrix_shape(rev(extents), rev(shape$dimnames))))
}
