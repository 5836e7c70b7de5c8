# R's forms of an index, from the host or the device, as one of three kinds of subscript:
#
# * a range: `length` positions from `first`, in steps of `by`, all within the extent
# * a `mask`: a logical array, at least as long as the extent
# * `values`: an array of positions from 1, which may be NA or past the extent if it `has_missing`
#
# Each has `last`, the extent that an assignment needs. It may have `labels` for new elements, and
# the `least` number of a negative index.

#' Make a subscript that is a range
#' @param length,first,by Numbers: how many positions it has, the first, and the step.
#' @param last Number: the extent that it lies in.
#' @noRd
range_subscript <- function(length, last, first = 1, by = 1) {
  list(length = length, first = first, by = by, last = last)
}

#' Turn one of R's forms of an index into a subscript
#' @param i Any R value: an index.
#' @param extent Number: the elements that it chooses among.
#' @param labels A character vector: the names along that extent, or `NULL`.
#' @param context A context: that of the array which is indexed.
#' @noRd
as_subscript <- function(i, extent, labels, context) {
  if (identical(i, empty_subscript)) {
    return(range_subscript(extent, extent))
  }
  if (is.character(i)) {
    return(named_subscript(i, extent, labels, context))
  }
  i <- if (is_resident(i)) flat(i) else as.vector(as_values(index_numbers(i), "An index"))
  if (is.complex(i)) fail("argument", "An index cannot be complex. Use `Re()`.")
  if (is_array(i) && !identical(context_of(i), context)) {
    fail("argument", "The array and its index belong to different contexts.")
  }
  if (length(i) == 0) {
    range_subscript(0, extent)
  } else if (is.numeric(i)) {
    numeric_subscript(i, extent, context)
  } else {
    last <- max(extent, length(i))
    list(mask = recycled(cl_array(i, context = context), last), last = last)
  }
}

#' Give the numbers that an index stands for: a factor's codes, or none for `NULL`
#' @param i Any R value: an index that is no array.
#' @noRd
index_numbers <- function(i) {
  if (is.factor(i)) unclass(i) else i %||% integer()
}

#' Turn names into a subscript, in which new ones come after the extent
#' @param i Character vector: the index.
#' @param extent,labels,context As for as_subscript().
#' @noRd
named_subscript <- function(i, extent, labels, context) {
  positions <- base::match(i, labels, incomparables = c("", NA))
  is_new <- is.na(positions)
  same <- base::match(i[is_new], i[is_new], incomparables = c("", NA))
  is_first <- is.na(same) | same == seq_along(same)
  positions[is_new] <- extent + cumsum(is_first)[ifelse(is_first, seq_along(same), same)]
  c(as_subscript(positions, extent, NULL, context), list(labels = i[is_new][is_first]))
}

#' Find the ranges that indices are, as src/array/slice.c has them, or give `NULL` if one is none
#' @param x An array: what is indexed.
#' @param indices A list of any R values: what was written between the brackets.
#' @noRd
ranges_of <- function(x, indices) {
  .Call(ffi_array_ranges, x, indices)
}

#' Turn a numeric index into a subscript
#' @param i A numeric vector or array: the index, which is not empty.
#' @param extent,context As for as_subscript().
#' @noRd
numeric_subscript <- function(i, extent, context) {
  range <- .Call(ffi_ranges, list(i), extent)
  if (is.null(range)) {
    return(scattered_subscript(truncated_index(i), extent, context))
  }
  range_subscript(range[[3]], extent, range[[2]], range[[4]])
}

#' Cut an index's numbers to whole ones, and make NA of those that are not finite
#' @param i A numeric vector or array: the index.
#' @noRd
truncated_index <- function(i) {
  if (if (is_array(i)) is_integral(i) else is.integer(i)) {
    return(i)
  }
  ifelse(is.finite(i), trunc(i), NA)
}

#' Turn an index that is no range within the extent into a subscript
#' @param i A numeric vector or array of whole numbers, not empty.
#' @param extent,context As for as_subscript().
#' @noRd
scattered_subscript <- function(i, extent, context) {
  found <- if (is_array(i)) extremes_of(i) else i
  bounds <- range(found, if (all(is.na(found))) 1, na.rm = TRUE)
  if (bounds[[1]] >= 0) {
    return(positive_subscript(i, bounds, anyNA(found), extent, context))
  }
  if (bounds[[2]] > 0 || anyNA(found)) {
    fail("argument", "An index can mix negative numbers only with 0, not with NA or positive ones.")
  }
  left_out <- last_places(as_positions(-i, extent, context), extent)
  list(mask = left_out == 0L, last = extent, least = bounds[[1]])
}

#' Put an index on the device as positions, with NA for any that is too large
#' @param i A numeric vector or array of whole numbers: the index.
#' @param last A number: the largest that matters.
#' @param context A context: where it goes.
#' @noRd
as_positions <- function(i, last, context) {
  type <- position_type(last, context)
  if (is_array(i)) cast(i, type) else upload_as(replace(i, which(i > last), NA), type, context)
}

#' Turn an index of positions and zeros into a subscript of values
#' @param i A numeric vector or array of whole numbers that are not negative.
#' @param bounds A numeric vector: the least and greatest.
#' @param has_na A flag: whether there is also NA.
#' @param extent,context As for as_subscript().
#' @noRd
positive_subscript <- function(i, bounds, has_na, extent, context) {
  last <- max(extent, bounds[[2]] * !(has_na && extent == 0 && all(is.na(i))))
  reachable <- if (widest_real(context) == "double") last else min(last, .Machine$integer.max)
  values <- as_positions(i, reachable, context)
  if (bounds[[1]] == 0) values <- compress(values, is.na(values) | values != 0L)
  list(
    values = values, length = length(values), last = last, has_na = has_na,
    has_missing = has_na || last > extent
  )
}

#' Give a subscript as a range or as values
#' @param subscript A list, from as_subscript().
#' @param extent Number: the elements that it chooses among.
#' @noRd
without_mask <- function(subscript, extent) {
  mask <- subscript$mask
  if (is.null(mask)) {
    return(subscript)
  }
  positions <- ifelse(mask, counting(length(mask), context_of(mask)), NA)
  values <- compress(positions, is.na(mask) | mask)
  has_na <- anyNA(values)
  list(
    values = values, length = length(values), last = subscript$last, has_na = has_na,
    has_missing = has_na || subscript$last > extent
  )
}

#' Give a subscript's positions as an array
#' @param subscript A list: a range or values.
#' @param context A context: where they are to be used.
#' @noRd
positions_of <- function(subscript, context) {
  subscript$values %||% counting(subscript$length, context, subscript$first, subscript$by)
}

#' Give the names that a subscript chooses
#' @param labels Character vector: the names along its extent, or `NULL`.
#' @param subscript A list: a range or values.
#' @noRd
labels_at <- function(labels, subscript) {
  if (is.null(subscript$values) && !is.null(labels)) {
    labels[subscript$first + subscript$by * (seq_len(subscript$length) - 1)]
  } else if (!is.null(labels)) {
    labels[cl_collect(subscript$values)]
  }
}

#' Turn an index for each dimension into subscripts, and check their bounds
#' @param x An array: what is indexed.
#' @param indices A list, with one index for each of its dimensions.
#' @noRd
array_subscripts <- function(x, indices) {
  extents <- dim(x)
  if (length(indices) != length(extents)) {
    fail(
      "argument", "There are ", length(indices), " indices, but the array has ",
      max(length(extents), 1), if (length(extents) > 1) " dimensions." else " dimension."
    )
  }
  lapply(seq_along(extents), function(k) {
    subscript <- as_subscript(indices[[k]], extents[[k]], dimnames(x)[[k]], context_of(x))
    if (is.character(indices[[k]]) && is.null(dimnames(x))) {
      fail("argument", "subscript out of bounds: index ", k, " is text, but there are no dimnames.")
    }
    if (subscript$last > extents[[k]] || isTRUE(subscript$least <= -2^31)) {
      cause <- if (is.character(indices[[k]])) {
        paste("has no name", quoted(subscript$labels[[1]]))
      } else {
        paste("ends at", extents[[k]])
      }
      fail("argument", "subscript out of bounds: dimension ", k, " ", cause, ".")
    }
    without_mask(subscript, extents[[k]])
  })
}

#' Turn a matrix of coordinates into positions and a sparse mask into a dense one, and give any
#' other index back
#' @param x An array: what is indexed.
#' @param i Any R value: its only index.
#' @noRd
linear_index <- function(x, i) {
  if (is_other_matrix(i)) {
    return(made_dense(i) != 0)
  }
  has_coordinates <- length(dim(i)) == 2 && ncol(i) == length(dim(x))
  if (has_coordinates && (is.numeric(i) || is.character(i))) positions_of_rows(x, i) else i
}

#' Turn each row of a matrix of coordinates into a position
#' @param x An array: what is indexed.
#' @param i A matrix of numbers or names, with a column for each dimension.
#' @noRd
positions_of_rows <- function(x, i) {
  extents <- dim(x)
  one <- as.vector(1, position_type(length(x), context_of(x)))
  linear <- one
  for (k in seq_along(extents)) {
    column <- coordinates_of(i[, k], dimnames(x)[[k]])
    # In each row, the first NA or 0 decides.
    is_open <- !is.na(linear) & linear != 0L
    if (any(is_open & (column < 0L | column > extents[[k]]), na.rm = TRUE)) {
      fail("argument", "subscript out of bounds: column ", k, " of the index is not in the array.")
    }
    if (is_array(column)) column <- cast(column, typeof(one))
    moved <- linear + (column - one) * as.vector(strides_of(extents)[[k]], typeof(one))
    linear <- ifelse(is_open & (is.na(column) | column != 0L), moved, ifelse(is_open, 0L, linear))
  }
  if (is_array(linear)) linear else as.double(linear)
}

#' Turn one column of a matrix index into whole numbers, with -1 for an unknown name
#' @param column A character or numeric vector, or an array: the column.
#' @param labels Character vector: the names along its dimension, or `NULL`.
#' @noRd
coordinates_of <- function(column, labels) {
  if (is.character(column)) {
    ifelse(is.na(column), NA, base::match(column, labels, nomatch = -1L, incomparables = ""))
  } else if (is_array(column) && is_integral(column)) {
    flat(column)
  } else {
    unname(trunc(column))
  }
}
