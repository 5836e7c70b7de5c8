# Binding sparse matrices by rows or columns.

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

#' Bind sparse matrices and other values by rows, after turning each
#' @param given A list of sparse matrices and other values: the arguments.
#' @param titles A character vector: the name of each, if it is a vector.
#' @param turn A function that gives a matrix the right way round.
#' @noRd
stacked <- function(given, titles, turn) {
  shared <- if (identical(turn, identity)) 2 else 1
  extent <- dim(Find(is_sparse, given))[[shared]]
  check_entries(sum(vapply(given, known_entries, 0, extent)))
  check_extents(sum(as.double(unlist(lapply(given, function(x) dim(x)[3 - shared]))), na.rm = TRUE))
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
  result <- new_sparse(
    joined(c(0L, ends)), joined(lapply(blocks, `[[`, "columns")),
    joined(lapply(blocks, `[[`, "values")),
    matrix_shape(c(sum(heights), ncol(like)), list(rows, columns))
  )
  as_logicals(result, all(vapply(given[is_kept], holds_logicals, NA)))
}
