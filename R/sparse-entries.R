# Rearranging the entries of sparse matrices, by stable sorts.

#' @param parts A list, from parts_of().
#' @return A lazy array: the row of each entry, from 0.
#' @noRd
entry_rows <- function(parts) {
  places <- counting(length(parts$columns), context_of(parts$columns), 0)
  count_below(places, parts$starts, or_equal = TRUE) - 1L
}

#' @param rows A sorted array of rows, from 0.
#' @param count A number of rows.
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

#' @param x,y Sparse matrices of one shape and type.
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
  first <- select(runs$order, runs$starts)
  values <- operator(
    ifelse(first <= count, gather(a$values, first), 0),
    ifelse(last > count, gather(b$values, last - count), 0)
  )
  entries <- list(runs$rows, runs$columns, values)
  if (name == "*") entries <- lapply(entries, select, cl_compute(first != last))
  new_sparse(starts_of(entries[[1]], nrow(x)), entries[[2]], entries[[3]], shape)
}

#' @export
`[.cl_sparse` <- function(x, i, j, ..., drop = TRUE) {
  if (nargs() - (!missing(drop)) != 3) fail_on_array("x[i]")
  titles <- names(dimnames(x))
  rows <- if (!missing(i)) chosen_positions(i, x, 1)
  columns <- if (!missing(j)) chosen_positions(j, x, 2)
  # Rows are repeated last, so that no step is larger than the result.
  distinct <- if (is.null(columns)) rows else unique(rows)
  if (!is.null(rows)) x <- product_of_sparse(selector(distinct, x, 1), x)
  if (!is.null(columns)) x <- product_of_sparse(x, t(selector(columns, x, 2)))
  if (length(distinct) < length(rows)) {
    x <- product_of_sparse(selector(match(rows, distinct), x, 1), x)
  }
  if (!is.null(dimnames(x))) names(dimnames(x)) <- titles
  if (as_option(drop, "drop") && any(dim(x) == 1)) drop(made_dense(x)) else x
}

#' Turn an index into positions along a dimension
#' @param index Any R value, given for an index.
#' @param x A sparse matrix.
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
#' @param k A number.
#' @noRd
selector <- function(chosen, x, k) {
  context <- context_of(x@values)
  new_sparse(
    counting(length(chosen) + 1, context, 0), cl_array(chosen - 1L, context = context),
    filled_like(x@values, length(chosen), 1),
    matrix_shape(c(length(chosen), dim(x)[[k]]), list(dimnames(x)[[k]][chosen], NULL))
  )
}

# nolint start: object_name_linter.

#' @export
rbind.cl_sparse <- function(..., deparse.level = 1) {
  parts <- list(...)
  level <- if (missing(deparse.level)) level_given_to(base::rbind) else deparse.level
  stacked(parts, column_titles(parts, substitute(list(...))[-1], level), identity)
}

#' @export
cbind.cl_sparse <- function(..., deparse.level = 1) {
  parts <- list(...)
  level <- if (missing(deparse.level)) level_given_to(base::cbind) else deparse.level
  t(stacked(parts, column_titles(parts, substitute(list(...))[-1], level), t))
}

# nolint end

#' Count the entries that a value will have once it is bound, where that takes no work
#' @param x Any R value: an argument of rbind() or cbind().
#' @param extent A number: the length that one number is recycled to.
#' @noRd
known_entries <- function(x, extent) {
  if (is_sparse(x)) {
    length(x@values)
  } else if (is_matrix_package(x)) {
    if (is(x, "CsparseMatrix")) length(x@i) else 0
  } else if (is.atomic(x) && length(x) == 1 && is.null(dim(x))) {
    if (x %in% 0) 0 else extent
  } else {
    0
  }
}

#' @param given A list of sparse matrices and other values.
#' @param titles A character vector: the name of each, if it is a vector.
#' @param turn A function that gives a matrix the right way round.
#' @noRd
stacked <- function(given, titles, turn) {
  across <- if (identical(turn, identity)) 2 else 1
  extent <- dim(Find(is_sparse, given))[[across]]
  check_entries(sum(vapply(given, known_entries, 0, extent)))
  check_extents(sum(as.double(unlist(lapply(given, function(x) dim(x)[3 - across]))), na.rm = TRUE))
  like <- turn(Find(is_sparse, given))
  is_kept <- !vapply(given, is.null, NA)
  blocks <- Map(function(x, title) {
    is_vector <- is.null(dim(x))
    if (is_vector && length(x) %in% c(1, ncol(like))) {
      x <- matrix(
        as_values(x, "A vector"), 1, ncol(like), dimnames = list(title[nzchar(title)], NULL)
      )
    }
    x <- cl_sparse(x, if (!is_sparse(x)) cl_type(like), context_of(like@values))
    x <- if (is_vector) x else turn(x)
    if (ncol(x) != ncol(like)) {
      fail("argument", "What is bound to a sparse matrix must match its size.")
    }
    parts_of(x)
  }, given[is_kept], titles[is_kept])
  counts <- vapply(blocks, function(block) length(block$values), 0)
  check_entries(sum(counts))
  ends <- Map(
    function(block, before) block$starts[-1] + before, blocks, as.integer(cumsum(counts) - counts)
  )
  shapes <- lapply(unname(blocks), `[[`, "shape")
  heights <- vapply(shapes, function(shape) shape$dim[[1]], 0)
  labels <- lapply(shapes, function(shape) shape$dimnames[[1]])
  rows <- if (any(nzchar(unlist(labels)))) {
    unlist(Map(function(own, height) own %||% character(height), labels, heights))
  }
  columns <- Find(length, lapply(shapes, function(shape) shape$dimnames[[2]]))
  new_sparse(
    joined(c(0L, ends)), joined(lapply(blocks, `[[`, "columns")),
    joined(lapply(blocks, `[[`, "values")),
    matrix_shape(c(sum(heights), ncol(like)), list(rows, columns))
  )
}
