# The class of sparse matrices: its parts, its shape, and how it prints.

# Saved matrices have these slots, so none may change. In format 1, the entries of row i are those
# after the first starts[i] and up to starts[i + 1], in order of their columns, which count from 0.
# One that stands for logicals also has the attribute `is_logical`.
sparse_format <- 1L

#' @exportClass cl_sparse
setClass("cl_sparse", representation(
  starts = "cl_array", columns = "cl_array", values = "cl_array", shape = "list",
  format = "integer", memo = "externalptr"
))

#' Make a sparse matrix of its compressed rows
#' @param starts,columns,values Arrays that are known to be valid.
#' @param shape A list: its `dim` and any `dimnames`.
#' @noRd
new_sparse <- function(starts, columns, values, shape) {
  arrays <- lapply(
    list(starts = starts, columns = columns, values = values), function(x) cl_compute(flat(x))
  )
  parts <- c(arrays, list(shape = shape))
  # new() would check each slot's class, which takes longer than a small product.
  x <- session$sparse_prototype %||%
    (session$sparse_prototype <- new(getClass("cl_sparse", where = topenv())))
  slots <- c(parts, format = sparse_format, memo = .Call(ffi_memo_new))
  for (name in names(slots)) attr(x, name) <- slots[[name]]
  assign("parts", parts, .Call(ffi_memo, x@memo))
  x
}

#' Make a sparse matrix that has no entries
#' @param like An array of reals, whose type and context it gets.
#' @param shape A list: its `dim` and any `dimnames`.
#' @noRd
empty_sparse <- function(like, shape) {
  zeros <- function(count) generate("as.integer", list(0L), count, context_of(like))
  new_sparse(zeros(shape[["dim"]][[1]] + 1), zeros(0), filled_like(like, 0), shape)
}

#' Tell whether a value is a `cl_sparse`
#' @param x Any R value, of any class.
#' @noRd
is_sparse <- function(x) {
  isS4(x) && inherits(x, "cl_sparse")
}

#' Tell whether a value is logical, or a sparse matrix whose 1 and 0 stand for `TRUE` and `FALSE`
#' @param x Any R value.
#' @noRd
holds_logicals <- function(x) {
  if (is_sparse(x)) isTRUE(attr(x, "is_logical")) else is.logical(x)
}

#' Turn values of 1, 0 and NA into logicals. A sparse matrix keeps its reals, and is marked.
#' @param x A sparse matrix, an array or an R value.
#' @param is_wanted A flag: whether to do so.
#' @noRd
as_logicals <- function(x, is_wanted = TRUE) {
  if (!is_wanted) x else if (is_sparse(x)) `attr<-`(x, "is_logical", TRUE) else x != 0
}

#' Give the environment that holds a sparse matrix's `parts`, and what is known of them
#'
#' Kernels trust a matrix's parts, so those that were read from disk or changed are checked first.
#' @param x A sparse matrix, which may come from disk.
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

#' Give a sparse matrix's `starts`, `columns`, `values` and `shape`, once they are checked
#' @param x A sparse matrix, which may come from disk.
#' @noRd
parts_of <- function(x) {
  memo_of(x)$parts
}

#' Refuse parts that are no valid compressed rows
#' @param parts A list, as from parts_of().
#' @noRd
check_parts <- function(parts) {
  extents <- parts$shape[["dim"]]
  starts <- as.vector(parts$starts)
  columns <- as.vector(parts$columns)
  is_valid <- all(
    is.integer(extents), length(extents) == 2, is.integer(starts), is.integer(columns),
    !is_integral(parts$values), length(starts) == extents[1] + 1,
    length(columns) == length(parts$values)
  )
  is_valid <- isTRUE(is_valid) && isTRUE(all(
    starts[[1]] == 0, diff(starts) >= 0, max(starts) == length(columns), extents >= 0,
    columns >= 0, columns < extents[[2]], which(diff(columns) <= 0) %in% starts
  ))
  if (!is_valid) fail("argument", "This is no valid sparse matrix: its slots were changed.")
  lapply(parts[1:3], cl_compute)
}

#' Make a sparse matrix that has another's pattern
#' @param x A sparse matrix, whose pattern it gets.
#' @param values An array of as many entries.
#' @param shape A list: its `dim` and any `dimnames`.
#' @noRd
with_values <- function(x, values, shape = x@shape) {
  parts <- parts_of(x)
  new_sparse(parts$starts, parts$columns, values, shape)
}

#' Refuse more entries than a sparse matrix holds
#' @param count Number: the entries, or a lower bound on those.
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
  as_logicals(with_values(x, x@values, matrix_shape(dim(x), shape$dimnames)), holds_logicals(x))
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

#' Write the leading corner of a sparse matrix, with a dot where nothing is stored
#' @param parts A list, from parts_of().
#' @param extents A numeric vector: rows and columns.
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

#' Refuse what would make a sparse matrix dense
#' @param what,reason Strings: the function that was called, and any advice to add.
#' @noRd
fail_filling <- function(what, reason = NULL) {
  fail(
    "unsupported", "This use of `", what, "` has no sparse form. ", reason,
    "Make the matrix dense with `cl_array()`, or use `cl_collect()`."
  )
}
