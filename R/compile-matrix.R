# Matrices and arrays: their dimensions, names and transposes.
#
# R drops an extent of 1 from a part, but dimensions cannot depend on the data. So `dims` may have
# an attribute `is_dropped`: a test of whether R has a vector here. What would tell the two apart
# stops.

#' Give the offset of a matrix's element, which remembers its row and column
#' @param row,column Integer scalars: offsets.
#' @param rows An integer scalar.
#' @noRd
cell_offset <- function(row, column, rows) {
  scalar(unchecked(row + column * rows)$id, FALSE, cell = list(row, column, rows$id))
}

#' Give the offset of an array's element
#' @param offsets,dims Lists of integer scalars, one for each dimension.
#' @noRd
joined_offset <- function(offsets, dims) {
  if (length(dims) == 1) {
    return(offsets[[1]])
  }
  cell_offset(offsets[[1]], joined_offset(offsets[-1], dims[-1]), dims[[1]])
}

#' Give an element's offset in each dimension of an array
#' @param at An integer scalar.
#' @param dims A list of integer scalars.
#' @noRd
split_offset <- function(at, dims) {
  if (length(dims) <= 1) {
    return(rep(list(at), length(dims)))
  }
  rows <- dims[[1]]
  cell <- if (identical(at$cell[[3]], rows$id)) {
    at$cell
  } else {
    list(unchecked(at %% rows), unchecked(at %/% rows))
  }
  c(cell[1], split_offset(cell[[2]], dims[-1]))
}

#' Give an array's dimensions, and stop when running where R would have dropped one
#' @param x A value.
#' @noRd
checked_dims <- function(x) {
  if (isTRUE(x$has_lost_dims)) {
    refuse("the value is at times a matrix of one column, and at times a vector. Use `drop()`.")
  }
  is_dropped <- attr(x$dims, "is_dropped")
  if (!is.null(is_dropped)) {
    fail_if(
      is_dropped, "a part has one row or column, and is a vector in ", the_call,
      ". Use `drop = FALSE`"
    )
  }
  c(x$dims)
}

#' Give a vector dimensions
#' @param x A vector.
#' @param dims A list of integer scalars, whose product is its length.
#' @param labels A list with names for each dimension, or `NULL`.
#' @noRd
with_dims <- function(x, dims, labels = NULL) {
  x <- shapeless(x)
  x$dims <- dims
  x$dimnames <- if (any(lengths(labels) > 0)) unname(labels)
  x$levels <- x$is_range <- NULL
  x
}

#' Drop the dimensions whose extent is 1
#' @param x A vector that has dimensions.
#' @param along Integer vector: the dimensions that may have another extent.
#' @noRd
dropped <- function(x, along = seq_along(x$dims)) {
  tests <- lapply(x$dims[along], function(extent) {
    if (length(along) > 1) unchecked(extent == 1L) else literal(FALSE)
  })
  kept <- along[!vapply(tests, function(test) isTRUE(pinned(test)), NA)]
  if (length(kept) <= 1) {
    labels <- if (length(kept) == 1) x$dimnames[kept] else Filter(length, x$dimnames)
    x <- shapeless(x)
    x$names <- if (length(labels) == 1) labels[[1]]
    return(x)
  }
  is_dropped <- Reduce(function(a, b) unchecked(a | b), tests[along %in% kept], literal(FALSE))
  x <- with_dims(x, x$dims[kept], x$dimnames[kept])
  if (!is_constant(is_dropped)) attr(x$dims, "is_dropped") <- unchecked(is_dropped & x$length != 1L)
  x
}

set_handler("drop", function(x) {
  if (is.null(x$dims)) `[<-`(x, "has_lost_dims", NULL) else dropped(x)
})

set_handler("dim", function(x) {
  x <- present(x)
  dims <- if (is_frame(x)) list(frame_rows(x), literal(count_members(x))) else checked_dims(x)
  joined_values(lapply(dims, as_integer_count))
})

#' Give one of a value's dimensions, or NULL
#' @param x A value.
#' @param k Number: which.
#' @noRd
extent_value <- function(x, k) {
  x <- present(x)
  if (is_frame(x)) {
    return(if (k == 1) as_integer_count(frame_rows(x)) else literal(count_members(x)))
  }
  dims <- checked_dims(x)
  if (is.null(dims)) nothing else as_integer_count(dims[[k]])
}

set_handler("nrow", function(x) extent_value(x, 1))

set_handler("ncol", function(x) extent_value(x, 2))

#' Tell whether a value has rows and columns
#' @param x A value.
#' @noRd
has_extents <- function(x) {
  !is.null(x$dims) || !is.null(x$content$dims) || is_frame(x)
}

set_handler("NROW", function(x) {
  if (has_extents(x)) extent_value(x, 1) else call_builtin("length", x)
})

set_handler("NCOL", function(x) if (has_extents(x)) extent_value(x, 2) else literal(1L))

# The first value, which like the second may be a column or a vector.
set_handler(".as_unsure_as", function(x, like) `[<-`(x, "has_lost_dims", like$has_lost_dims))

set_handler("is.matrix", function(x) literal(length(checked_dims(present(x))) == 2))

set_handler("is.array", function(x) literal(length(checked_dims(present(x))) > 0))

#' Take a value as the dimensions of an array
#' @param x A value.
#' @noRd
dims_from <- function(x) {
  lapply(unname(members_in(as_number(x))), as_count)
}

#' Take a value as the dimnames of an array
#' @param x A value: a list, or NULL.
#' @param dims A list of integer scalars.
#' @noRd
dimnames_from <- function(x, dims) {
  members <- if (!is.null(x)) members_in(x)
  if (length(members) > length(dims)) refuse("there are more `dimnames` than dimensions.")
  lapply(seq_along(dims), function(k) if (k <= length(members)) labels_for(members[[k]], dims[[k]]))
}

#' Make an array of a value's elements, recycled
#' @param data A value.
#' @param dims A list of integer scalars.
#' @param labels As for with_dims().
#' @noRd
filled_array <- function(data, dims, labels = NULL) {
  x <- resized(as_number(data), count_product(dims))
  if (length(dims) > 1) {
    return(with_dims(x, dims, labels))
  }
  x$names <- labels[[1]]
  x
}

set_handler("array", function(data = literal(NA), dim = NULL, dimnames = NULL) {
  dims <- if (is.null(dim)) list(as_vector(data)$length) else dims_from(dim)
  filled_array(data, dims, dimnames_from(dimnames, dims))
})

set_handler("matrix", function(data = literal(NA), nrow = NULL, ncol = NULL, byrow = literal(FALSE),
                               dimnames = NULL) {
  length <- as_vector(data)$length
  other <- function(extent) unchecked((length + extent - 1L) %/% extent)
  rows <- if (!is.null(nrow)) as_count(nrow)
  columns <- if (!is.null(ncol)) as_count(ncol) else if (is.null(rows)) literal(1L) else other(rows)
  dims <- list(rows %||% if (is_literally(columns, 1)) length else other(columns), columns)
  x <- if (static_flag(byrow, "byrow")) transposed_matrix(filled_array(data, rev(dims))) else data
  filled_array(x, dims, dimnames_from(dimnames, dims))
})

set_handler("dim<-", function(x, value) {
  x <- as_vector(x)
  if (value$kind == "nothing") {
    return(shapeless(x))
  }
  dims <- dims_from(value)
  fail_if(
    unchecked(count_product(dims) != x$length), "the dimensions do not fit the length in ", the_call
  )
  filled_array(x, dims)
})

set_handler("dimnames", function(x) {
  if (is.null(x$dimnames)) nothing else new_list(lapply(x$dimnames, labels_value))
})

set_handler("dimnames<-", function(x, value) {
  dims <- checked_dims(x) %||% refuse("only an array has `dimnames`.")
  with_dims(x, dims, dimnames_from(value, dims))
})

#' Define the functions that read and set the names in one dimension
#' @param name String: the first of those.
#' @param k Number: the dimension.
#' @noRd
set_margin_names <- function(name, k) {
  set_handler(name, function(x) {
    labels_value(if (k == 2 && is_frame(x)) names_in(x) else x$dimnames[[k]])
  })
  set_handler(paste0(name, "<-"), function(x, value) {
    dims <- checked_dims(x) %||% refuse("only an array has `", name, "`.")
    labels <- x$dimnames %||% vector("list", length(dims))
    with_dims(x, dims, replace(labels, k, list(labels_for(value, dims[[k]]))))
  })
}

set_margin_names("rownames", 1)
set_margin_names("colnames", 2)

# A value with the names of some dimensions of two others: 0 stands for a vector's names. Unlike R
# code, this passes on names that are not known.
set_handler(".labelled_like", function(x, first, k, second = NULL, l = NULL) {
  labels <- function(from, k) if (known_now(k) == 0) from$names else from$dimnames[[known_now(k)]]
  if (!is.null(second)) {
    return(with_dims(x, x$dims, list(labels(first, k), labels(second, l))))
  }
  x$names <- labels(first, k)
  x
})

#' Take a value as a matrix
#' @param x A value.
#' @param is_row Flag: whether a vector is a row, and no column.
#' @noRd
as_local_matrix <- function(x, is_row = FALSE) {
  if (is_frame(x)) {
    return(bound_columns(members_in(x)))
  }
  x <- as_vector(as_number(x))
  if (length(x$dims) == 2) {
    return(x)
  }
  turn <- if (is_row) rev else identity
  with_dims(x, turn(list(x$length, literal(1L))), turn(list(x$names, NULL)))
}

set_handler("as.matrix", function(x) as_local_matrix(present(x)))

#' Transpose a matrix
#' @param x A vector with two dimensions.
#' @noRd
transposed_matrix <- function(x) {
  dims <- rev(x$dims)
  is_line <- is_literally(dims[[1]], 1) || is_literally(dims[[2]], 1)
  turned <- if (is_line) x else rearranged(x, x$length, function(at) {
    joined_offset(rev(split_offset(at, dims)), x$dims)
  })
  with_dims(turned, dims, rev(x$dimnames))
}

set_handler("t", function(x) {
  if (!is.null(x$dims) && length(checked_dims(x)) > 2) {
    refuse("it takes a vector or a matrix. Use `aperm()`.")
  }
  transposed_matrix(as_local_matrix(x))
})

set_handler("aperm", function(a, perm = NULL) {
  dims <- checked_dims(a) %||% refuse("it takes an array.")
  perm <- if (is.null(perm)) rev(seq_along(dims)) else static_value(perm, "`perm`")
  if (!identical(sort(as.integer(perm)), seq_along(dims))) {
    refuse("`perm` must have each dimension once.")
  }
  offset <- function(at) joined_offset(split_offset(at, dims[perm])[base::order(perm)], dims)
  with_dims(rearranged(a, a$length, offset), dims[perm], a$dimnames[perm])
})

set_handler(".has_dims", function(x) literal(!is.null(x$dims)))
