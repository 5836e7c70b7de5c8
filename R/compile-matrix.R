# Matrices and arrays: their dimensions, transposes, products and joins.
#
# R drops an extent of 1 from a part, but dimensions cannot depend on the data. So `dims` may have
# an attribute `is_dropped`: a test of whether R has a vector here. What would tell the two apart
# stops.

# A product's inner extent up to this is a constant, so that its loop can be unrolled.
max_unrolled_extent <- 16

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

#' Multiply two matrices
#' @param x,y Vectors with two dimensions.
#' @noRd
matrix_product <- function(x, y) {
  inner <- y$dims[[1]]
  if (!is_same_count(x$dims[[2]], inner)) {
    fail_if(unchecked(x$dims[[2]] != inner), "non-conformable arguments in ", the_call)
  }
  if (is.null(known_now(inner))) inner <- x$dims[[2]]
  dims <- list(x$dims[[1]], y$dims[[2]])
  for (extent in c(dims, list(inner))) capacity_for(extent, max_unrolled_extent)
  # An operand is read once for each row or column of the other.
  reread <- function(x, times) if (length(x$terms) > 4 && !is_literally(times, 1)) stored(x) else x
  x <- reread(x, dims[[2]])
  y <- reread(y, dims[[1]])
  length <- count_product(dims)
  product <- lazy_vector(unit$real, length, parts = list(apart(x, 4L), apart(y)), function(at) {
    cell <- split_offset(at, dims)
    total <- new_total(literal(0))
    emit_each(inner, function(k) {
      a <- retyped(element_of(x, cell_offset(cell[[1]], k, x$dims[[1]])), unit$real)
      b <- retyped(element_of(y, cell_offset(k, cell[[2]], y$dims[[1]])), unit$real)
      emit_move(total$id, scalar_operation("multiply_add", list(a, b, total))$id)
    })
    total
  })
  product$is_known <- FALSE
  product <- with_dims(product, dims, list(x$dimnames[[1]], y$dimnames[[2]]))
  is_line <- is_literally(dims[[1]], 1) || is_literally(dims[[2]], 1)
  if (is_line && !(is_constant(length) && known_now(length) <= max_short_length)) {
    product
  } else {
    stored(product)
  }
}

#' Take an operand of a product as a matrix. Its names are dropped, if it is a vector.
#' @param x A value.
#' @param is_row Flag, as for as_local_matrix().
#' @noRd
factor_matrix <- function(x, is_row = FALSE) {
  x <- as_number(x)
  if (length(x$dims) != 2) x$names <- NULL
  as_local_matrix(x, is_row)
}

#' Tell whether one of a matrix's extents, or a vector's length, is known to be 1
#' @param x A value.
#' @param k Number: which extent.
#' @noRd
has_single <- function(x, k) {
  x <- as_vector(x)
  isTRUE(pinned(unchecked((if (length(x$dims) == 2) x$dims[[k]] else x$length) == 1L)))
}

set_handler("%*%", function(x, y) {
  left <- factor_matrix(x, is_row = !has_single(y, 1))
  matrix_product(left, factor_matrix(y, is_row = has_single(left, 2)))
})

set_handler("crossprod", function(x, y = x) {
  left <- transposed_matrix(factor_matrix(x))
  matrix_product(left, factor_matrix(y, is_row = has_single(left, 2)))
})

set_handler("tcrossprod", function(x, y = x) {
  left <- factor_matrix(x, is_row = length(y$dims) == 2 && !has_single(y, 2))
  matrix_product(left, transposed_matrix(factor_matrix(y, is_row = !has_single(left, 2))))
})

#' Join values as the columns of a matrix
#' @param values A list of values, with names for the vectors.
#' @param turn A function: what to do to each matrix first.
#' @noRd
bound_columns <- function(values, turn = identity) {
  values <- values[gathered(values, "kind") != "nothing"]
  if (length(values) == 0) {
    return(nothing)
  }
  parts <- lapply(values, bound_part, turn)
  is_matrix <- lengths(lapply(parts, `[[`, "dims")) == 2
  heights <- lapply(parts, function(x) x$dims[[1]] %||% x$length)
  rows <- Reduce(recycled_height, heights[!is_matrix], literal(0L))
  for (k in rev(base::which(is_matrix))) {
    is_there <- parts[[k]]$is_there %||% literal(TRUE)
    if (!is_same_count(rows, heights[[k]])) rows <- selected(is_there, heights[[k]], rows)
  }
  widths <- lapply(parts, function(x) {
    is_column <- if (x$length$id == rows$id) {
      literal(TRUE)
    } else {
      unchecked(x$length > 0L | rows == 0L)
    }
    x$dims[[2]] %||% selected(is_column, 1L, 0L)
  })
  for (k in base::which(is_matrix)) {
    is_wrong <- unchecked(heights[[k]] != rows & widths[[k]] > 0L)
    fail_if(is_wrong, "the matrices do not have the same extent in ", the_call)
  }
  columns <- Reduce(function(a, b) unchecked(a + b), widths)
  pieces <- Map(function(x, width) resized(x, count_product(list(rows, width))), parts, widths)
  first_labels <- function(x) x$dimnames[[1]] %||% if (is_same_count(x$length, rows)) x$names
  labels <- list(Find(length, lapply(parts, first_labels)), column_labels(parts, widths))
  joined <- joined_values(unname(pieces))
  with_dims(joined, list(rows, columns), labels)
}

#' Take a value as a part of a matrix that is joined by columns. NULL has no columns.
#' @param x,turn As for bound_columns().
#' @noRd
bound_part <- function(x, turn) {
  if (x$kind == "optional" && length(x$content$dims) == 2) {
    is_there <- unchecked(x$flag == 2L)
    x <- turn(x$content)
    x$dims[[2]] <- selected(is_there, x$dims[[2]], 0L)
    x$length <- selected(is_there, x$length, 0L)
    return(c(x, list(is_there = is_there)))
  }
  x <- as_vector(without_levels(x))
  if (length(x$dims) == 2) turn(x) else x
}

#' Give the rows of a matrix whose parts have two heights
#' @param a,b Integer scalars.
#' @noRd
recycled_height <- function(a, b) {
  if (is_literally(a, 0) || a$id == b$id || assured(unchecked(b >= a))) {
    b
  } else if (assured(unchecked(a >= b))) {
    a
  } else {
    unchecked(max(a, b))
  }
}

#' Give the names of joined columns
#' @param parts A list of vectors, with names.
#' @param widths A list of integer scalars: the columns of each.
#' @noRd
column_labels <- function(parts, widths) {
  tags <- names(parts) %||% character(length(parts))
  own <- Map(
    function(x, tag) if (is.null(x$dims) && nzchar(tag)) tag else x$dimnames[[2]], parts, tags
  )
  if (all(lengths(own) == 0)) {
    return(NULL)
  }
  counts <- lapply(widths, pinned)
  if (any(lengths(counts) == 0) || anyNA(unlist(own))) {
    return(NA)
  }
  unlist(
    Map(function(labels, count) (labels %||% character(count))[seq_len(count)], own, counts),
    use.names = FALSE
  )
}

#' Give the values of a call's arguments, named by their own names where they have no other
#' @param node A node: the call.
#' @noRd
self_named_values <- function(node) {
  tags <- names(node$args) %||% character(length(node$args))
  own <- vapply(node$args, function(arg) if (arg$kind == "name") arg$name else "", "")
  is_self <- !nzchar(tags) & !grepl("^[.]", own) & unit$scope$trust == "user"
  argument_values(`names<-`(node$args, replace(tags, is_self, own[is_self])), FALSE)
}

set_form("cbind", function(node) bound_columns(self_named_values(node)))

set_form("rbind", function(node) {
  columns <- bound_columns(self_named_values(node), transposed_matrix)
  if (columns$kind == "nothing") columns else transposed_matrix(columns)
})

set_handler(".has_dims", function(x) literal(!is.null(x$dims)))
