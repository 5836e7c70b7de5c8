# Single places of sparse matrices, as `x[i]` names them: by position, by a matrix of rows and
# columns, or by a mask.

#' Find which entry, from 1, is at each of some places, or 0 if none is
#' @param starts,columns Arrays: those of a sparse matrix that has entries.
#' @param places A list of integer arrays that are not empty: `rows` and `columns`, from 0.
#' @noRd
find_entries_primitive <- list(
  name = "find_entries",
  result = function(starts, columns, places) result_spec(length(places$rows), type = "integer"),
  lower = function(starts, columns, places) {
    grid <- launch_grid(length(places$rows), context_of(starts))
    found <- work_buffer(grid$context, "int", grid$length)
    launch_kernel(
      kernel_spec("linalg/find_entries.cl", "find_entries"), grid,
      starts = starts, columns = columns, wanted_rows = places$rows,
      wanted_columns = places$columns,
      found = found, length = grid$length, chunk = grid$chunk
    )
    found
  },
  derivative = NULL
)

#' Give the elements of a sparse matrix at some places, as an array
#' @param x A sparse matrix.
#' @param places A list of integer arrays: `rows` and `columns`, from 0. A row may be NA.
#' @noRd
elements_at <- function(x, places) {
  parts <- parts_of(x)
  values <- filled_like(parts$values, length(places$rows), 0)
  if (length(values) > 0 && length(parts$values) > 0) {
    found <- apply_primitive(
      find_entries_primitive, starts = parts$starts, columns = parts$columns, places = places
    )
    values <- ifelse(found > 0L, gather(parts$values, found), values)
  }
  ifelse(is.na(places$rows), NA, values)
}

#' Find the places that one index names
#' @param x A sparse matrix: what is indexed.
#' @param index Any R value: the index.
#' @param must_fit A flag: whether a position past the end is an error, and not NA.
#' @return A list, as for elements_at().
#' @noRd
indexed_places <- function(x, index, must_fit = FALSE) {
  context <- context_of(x@values)
  if (is_mask_for(index, x)) {
    return(marked_places(x, cl_sparse(index, cl_type(x), context)))
  }
  index <- cl_collect(if (is_matrix_package(index)) as.matrix(index) else index)
  places <- if (is.matrix(index) && ncol(index) == 2 && !is.logical(index)) {
    paired_places(x, index)
  } else {
    if (is.character(index)) fail_argument("i", "numbers, a mask or a matrix of two columns", index)
    last <- if (is.numeric(index)) max(trunc(index), 0, na.rm = TRUE) else length(index)
    if (must_fit && last > length(x)) fail("argument", "subscript out of bounds")
    # R's own sequence takes no memory, and has its rules for every kind of index.
    positions <- in_base_terms(seq_len(length(x))[c(index)]) - 1
    list(rows = positions %% nrow(x), columns = positions %/% nrow(x))
  }
  lapply(places, function(own) upload(as.integer(own), "integer", context))
}

#' Tell whether an index is a mask that is sparse, or has a matrix's dimensions
#' @param index Any R value.
#' @param x A sparse matrix: what is indexed.
#' @noRd
is_mask_for <- function(index, x) {
  is_fitting <- identical(unname(dim(index)), unname(dim(x)))
  if (is_sparse(index) && !is_fitting) fail_nonconforming(list(dim(x), dim(index)))
  is_fitting && (is_sparse(index) || is.logical(index) || inherits(index, c("lMatrix", "nMatrix")))
}

#' Find the places where a mask is not 0, by column
#' @param x,mask Sparse matrices of one size: what is indexed, and the mask.
#' @noRd
marked_places <- function(x, mask) {
  parts <- parts_of(t(mask))
  places <- list(rows = ifelse(is.na(parts$values), NA, parts$columns), columns = entry_rows(parts))
  lapply(places, compress, cl_compute(is.na(parts$values) | parts$values != 0))
}

#' Find the places that a matrix of rows and columns names, as R vectors
#' @param x A sparse matrix: what is indexed.
#' @param index An R matrix of two columns: numbers or names.
#' @noRd
paired_places <- function(x, index) {
  if (is.character(index)) {
    names <- index
    index <- cbind(base::match(names[, 1], rownames(x)), base::match(names[, 2], colnames(x)))
    if (any(is.na(index) & !is.na(names))) fail("argument", "subscript out of bounds")
  }
  if (!is.numeric(index)) fail_argument("i", "a matrix of numbers or names", index)
  index <- trunc(index)
  if (any(index < 0, na.rm = TRUE)) {
    fail("argument", "negative values are not allowed in a matrix subscript")
  }
  if (any(index[, 1] > nrow(x), index[, 2] > ncol(x), na.rm = TRUE)) {
    fail("argument", "subscript out of bounds")
  }
  index[is.na(index[, 2]) & !index[, 1] %in% 0, 1] <- NA
  index <- index[is.na(index[, 1]) | (index[, 1] != 0 & index[, 2] != 0), , drop = FALSE]
  list(rows = index[, 1] - 1, columns = index[, 2] - 1)
}
