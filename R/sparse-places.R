# Single places of sparse matrices, as `x[i]` names them: by position, by a matrix of rows and
# columns, or by a mask.

#' Give the elements of a sparse matrix at some places, as an array, lazily
#' @param x A sparse matrix.
#' @param places A list of integer arrays: `rows` and `columns`, from 0. A row may be NA.
#' @noRd
elements_at <- function(x, places) {
  parts <- parts_of(x)
  values <- filled_like(parts$values, length(places$rows), 0)
  if (length(values) > 0 && length(parts$values) > 0) {
    found <- apply_operation(
      "find_entry", list(places$rows, places$columns, parts$starts, parts$columns)
    )
    values <- ifelse(found > 0L, gather(parts$values, found), values)
  }
  ifelse(is.na(places$rows), NA, values)
}

#' Give a sparse matrix as a dense array that takes no memory unless all of it is computed
#' @param x A sparse matrix. An array is given back.
#' @noRd
lazily_dense <- function(x) {
  if (!is_sparse(x)) {
    return(x)
  }
  places <- lapply(dim(x), counting, context_of(x@values), 0)
  places <- list(rows = view(places[[1]], dim(x), 1:0), columns = view(places[[2]], dim(x), 0:1))
  with_shape(elements_at(x, places), x@shape)
}

# nolint start: object_name_linter.

set_methods("which", 1, class = "cl_sparse", function(x, arr.ind = FALSE, useNames = TRUE) {
  places <- marked_places(x)
  places <- lapply(places, compress, cl_compute(!is.na(places$rows)))
  if (!as_option(arr.ind, "arr.ind")) {
    type <- position_type(length(x), context_of(x@values))
    return(cast(places$columns, type) * nrow(x) + places$rows + 1L)
  }
  labels <- if (as_option(useNames, "useNames")) {
    list(if (!is.null(rownames(x))) rownames(x)[as.vector(places$rows) + 1L], c("row", "col"))
  }
  with_shape(joined(places) + 1L, matrix_shape(c(length(places$rows), 2), labels))
})

# nolint end

#' Find the places that one index names
#' @param x A sparse matrix: what is indexed.
#' @param index Any R value: the index.
#' @param must_fit A flag: whether a position past the end is an error, and not NA.
#' @return A list, as for elements_at().
#' @noRd
indexed_places <- function(x, index, must_fit = FALSE) {
  context <- context_of(x@values)
  if (is_mask_for(index, x)) {
    return(marked_places(cl_sparse(index, cl_type(x), context)))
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
#' @param mask A sparse matrix.
#' @noRd
marked_places <- function(mask) {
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
