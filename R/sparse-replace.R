# Assignment to sparse matrices. The result is a new matrix, in which no zero that was assigned is
# stored.

#' @export
`[<-.cl_sparse` <- function(x, i, j, ..., value) {
  if (...length() > 0) fail("argument", "A sparse matrix takes one or two subscripts.")
  if (missing(value)) fail_missing("value")
  result <- if (nargs() == 3 && !missing(i)) {
    replace_indexed(x, i, value)
  } else {
    rows <- if (missing(i)) seq_len(nrow(x)) else chosen_positions(i, x, 1)
    columns <- if (missing(j)) seq_len(ncol(x)) else chosen_positions(j, x, 2)
    replace_sparse_block(x, rows, columns, value)
  }
  as_logicals(result, holds_logicals(x) && holds_logicals(value))
}

set_methods("diag<-", 1, class = "cl_sparse", function(x, value) {
  count <- min(dim(x))
  if (!length(value) %in% c(1, count)) {
    fail("argument", "The diagonal has ", count, " elements, but got ", length(value), ".")
  }
  places <- counting(count, context_of(x@values), 0)
  result <- replace_places(x, list(rows = places, columns = places), value)
  as_logicals(result, holds_logicals(x) && holds_logicals(value))
})

#' Assign through one index. Zeros go only to the entries, so a dense mask is read only there.
#' @param x A sparse matrix.
#' @param index,value Any R values.
#' @noRd
replace_indexed <- function(x, index, value) {
  is_zero <- !is.object(value) && (is.numeric(value) || is.logical(value)) &&
    identical(as.double(value), 0)
  if (!(is_zero && is_array(index) && is_mask_for(index, x))) {
    return(replace_places(x, indexed_places(x, index, must_fit = TRUE), value))
  }
  entries <- entries_of(x)
  is_marked <- recycled(at_entries(flat(index), entries, x), length(entries$values))
  sparse_of_entries(entries, x@shape, is.na(is_marked) | !is_marked)
}

#' Check a value that is assigned, and give it as a sparse matrix or a flat array of a matrix's type
#' @param value Any R value.
#' @param x A sparse matrix: what it is assigned to.
#' @param count Number: the places that it goes to.
#' @noRd
assigned_value <- function(value, x, count) {
  value <- in_terms_of(on_a_device(value, x@values), c(x = "value"))
  if (count > 0 && (length(value) == 0 || count %% length(value) != 0)) {
    fail("argument", "number of items to replace is not a multiple of replacement length")
  }
  context <- context_of(x@values)
  if (is_sparse(value)) {
    cl_sparse(value, cl_type(x), context)
  } else {
    flat(cl_array(value, cl_type(x), context))
  }
}

#' Assign to single places. Of those that are named twice, the last counts.
#' @param x A sparse matrix.
#' @param places A list, as for elements_at().
#' @param value Any R value, which is recycled.
#' @noRd
replace_places <- function(x, places, value) {
  count <- length(places$rows)
  values <- flat(made_dense(assigned_value(value, x, count)))
  if (anyNA(places$rows) && length(values) > 1) {
    fail("argument", "NAs are not allowed in subscripted assignments")
  }
  entries <- c(places, list(values = recycled(values, count)))
  if (anyNA(places$rows)) entries <- lapply(entries, compress, cl_compute(!is.na(places$rows)))
  overwritten(entries_of(x), entries, x@shape)
}

#' Assign to some rows of some columns, with work only for the entries that are not zero
#' @param x A sparse matrix.
#' @param rows,columns Integer vectors: the positions.
#' @param value Any R value, which is recycled.
#' @noRd
replace_sparse_block <- function(x, rows, columns, value) {
  extents <- c(length(rows), length(columns))
  value <- assigned_value(value, x, prod(extents))
  if (prod(extents) == 0) {
    return(x)
  }
  context <- context_of(x@values)
  positions <- lapply(list(rows, columns), upload, "integer", context)
  last <- Map(function(own, extent) cl_compute(last_places(own, extent)), positions, dim(x))
  old <- entries_of(x)
  is_outside <- gather(last[[1]], old$rows + 1L) == 0L | gather(last[[2]], old$columns + 1L) == 0L
  new <- entries_of(as_block(value, extents))
  moved <- Map(function(own, places) gather(own, places + 1L), positions, new[1:2])
  is_last <- gather(last[[1]], moved[[1]]) == new$rows + 1L &
    gather(last[[2]], moved[[2]]) == new$columns + 1L
  new[1:2] <- lapply(moved, `-`, 1L)
  overwritten(
    lapply(old, compress, cl_compute(is_outside)), lapply(new, compress, cl_compute(is_last)),
    x@shape
  )
}

#' Recycle a value to a sparse matrix of some size
#' @param value What assigned_value() gave.
#' @param extents Integer vector: the rows and columns.
#' @noRd
as_block <- function(value, extents) {
  if (is_sparse(value) && identical(unname(dim(value)), extents)) {
    return(value)
  }
  recycled_sparse(flat(made_dense(value)), matrix_shape(extents))
}
