# R's forms of an index, from the host or the device, as one of three kinds of subscript:
#
# * a range: `length` positions from `first`, in steps of `by`, all within the extent
# * a `mask`: a logical array, at least as long as the extent
# * `values`: an array of positions from 1, which may be NA or past the extent if it `has_gaps`
#
# Each has `last`, the extent that an assignment needs. It may have `labels` for new elements, and
# the `least` number of a negative index.

#' @param length,first,by,last Numbers.
#' @noRd
range_subscript <- function(length, last, first = 1, by = 1) {
  list(length = length, first = first, by = by, last = last)
}

#' @param ... The subscripts of a call, of which some may be left empty.
#' @return A list of their values, with `empty_subscript` for those.
#' @noRd
subscript_values <- function(...) {
  frame <- environment()
  lapply(seq_len(...length()), function(k) {
    name <- as.name(paste0("..", k))
    if (eval(call("missing", name), frame)) empty_subscript else eval(name, frame)
  })
}

empty_subscript <- structure(list(), class = "ropencl_empty_subscript")

#' @param i Any R value: an index.
#' @param extent A number.
#' @param labels A character vector: the names along that extent, or `NULL`.
#' @param context A context.
#' @noRd
as_subscript <- function(i, extent, labels, context) {
  if (identical(i, empty_subscript)) {
    return(range_subscript(extent, extent))
  }
  if (is.character(i)) {
    return(named_subscript(i, extent, labels, context))
  }
  i <- if (is_resident(i)) flat(i) else as.vector(as_values(index_numbers(i), "An index"))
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

#' @param i Any R value: an index that is no array.
#' @noRd
index_numbers <- function(i) {
  if (is.factor(i)) unclass(i) else i %||% integer()
}

#' @param i A character vector.
#' @param extent,labels,context As for as_subscript().
#' @noRd
named_subscript <- function(i, extent, labels, context) {
  positions <- match(i, labels, incomparables = c("", NA))
  is_new <- is.na(positions)
  same <- match(i[is_new], i[is_new], incomparables = c("", NA))
  is_first <- is.na(same) | same == seq_along(same)
  positions[is_new] <- extent + cumsum(is_first)[ifelse(is_first, seq_along(same), same)]
  c(as_subscript(positions, extent, NULL, context), list(labels = i[is_new][is_first]))
}

#' @param i A numeric vector, not empty.
#' @return Its step, if it has whole numbers and one constant step, or else `NULL`.
#' @noRd
step_of <- function(i) {
  count <- length(i)
  by <- (as.double(i[[count]]) - i[[1]]) / max(count - 1, 1)
  if (!isTRUE(is.finite(by) && by == round(by) && i[[1]] == round(i[[1]]))) {
    return(NULL)
  }
  # R keeps `a:b` as its two ends, and so does serialize().
  is_colon <- abs(by) == 1 && identical(serialize(i, NULL), serialize(i[[1]]:i[[count]], NULL))
  if (is_colon || isTRUE(all(i == i[[1]] + by * (seq_len(count) - 1)))) by
}

#' @param i A numeric vector or array, not empty.
#' @param extent,context As for as_subscript().
#' @noRd
numeric_subscript <- function(i, extent, context) {
  by <- if (!is_array(i)) step_of(i)
  ends <- if (!is.null(by)) range(i[[1]], i[[length(i)]])
  if (!is.null(by) && all(ends >= 1 & ends <= extent)) {
    return(range_subscript(length(i), extent, i[[1]], by))
  }
  scattered_subscript(whole_index(i), if (isTRUE(by %in% -1:1)) ends, extent, context)
}

#' @param i A numeric vector or array.
#' @return Its numbers cut to whole ones, and NA where they are not finite.
#' @noRd
whole_index <- function(i) {
  if (if (is_array(i)) is_whole(i) else is.integer(i)) {
    return(i)
  }
  ifelse(is.finite(i), trunc(i), NA)
}

#' @param i A numeric vector or array of whole numbers, not empty.
#' @param ends A numeric vector: their two ends if they are all between those, or `NULL`.
#' @param extent,context As for as_subscript().
#' @noRd
scattered_subscript <- function(i, ends, extent, context) {
  found <- if (is_array(i)) extremes_of(i) else i
  bounds <- range(found, if (all(is.na(found))) 1, na.rm = TRUE)
  if (bounds[[1]] >= 0) {
    return(positive_subscript(i, bounds, anyNA(found), extent, context))
  }
  if (bounds[[2]] > 0 || anyNA(found)) {
    fail("argument", "An index can mix negative numbers only with 0, not with NA or positive ones.")
  }
  c(negative_subscript(-i, if (length(ends)) -rev(ends), extent, context), least = bounds[[1]])
}

#' @param i A numeric vector or array of whole numbers.
#' @param last A number: the largest that matters.
#' @param context A context.
#' @return It as an array of positions, with NA for any past `last`.
#' @noRd
as_positions <- function(i, last, context) {
  type <- position_type(last, context)
  if (is_array(i)) cast(i, type) else upload(replace(i, which(i > last), NA), type, context)
}

#' @param i A numeric vector or array of whole numbers that are not negative.
#' @param bounds A numeric vector: the least and greatest.
#' @param has_na A flag.
#' @param extent,context As for as_subscript().
#' @noRd
positive_subscript <- function(i, bounds, has_na, extent, context) {
  last <- max(extent, bounds[[2]] * !(has_na && extent == 0 && all(is.na(i))))
  reachable <- if (widest_real(context) == "double") last else min(last, .Machine$integer.max)
  values <- as_positions(i, reachable, context)
  if (bounds[[1]] == 0) values <- select(values, is.na(values) | values != 0L)
  list(
    values = values, length = length(values), last = last, has_na = has_na,
    has_gaps = has_na || last > extent
  )
}

#' @param i A numeric vector or array: the positions to leave out.
#' @param ends A numeric vector: their two ends if they are all between those, or `NULL`.
#' @param extent,context As for as_subscript().
#' @noRd
negative_subscript <- function(i, ends, extent, context) {
  if (!is.null(ends) && (ends[[1]] <= 1 || ends[[2]] >= extent)) {
    first <- if (ends[[1]] <= 1) ends[[2]] + 1 else 1
    last <- if (ends[[1]] <= 1) extent else min(ends[[1]] - 1, extent)
    return(range_subscript(max(last - first + 1, 0), extent, first))
  }
  list(mask = last_places(as_positions(i, extent, context), extent) == 0L, last = extent)
}

#' @param subscript A list, from as_subscript().
#' @param extent A number.
#' @return It as a range or as values.
#' @noRd
without_mask <- function(subscript, extent) {
  mask <- subscript$mask
  if (is.null(mask)) {
    return(subscript)
  }
  positions <- ifelse(mask, counting(length(mask), context_of(mask)), NA)
  values <- select(positions, is.na(mask) | mask)
  has_na <- anyNA(values)
  list(
    values = values, length = length(values), last = subscript$last, has_na = has_na,
    has_gaps = has_na || subscript$last > extent
  )
}

#' @param subscript A list: a range or values.
#' @param context A context.
#' @noRd
positions_of <- function(subscript, context) {
  subscript$values %||% counting(subscript$length, context, subscript$first, subscript$by)
}

#' @param labels A character vector, or `NULL`.
#' @param subscript A list: a range or values.
#' @noRd
labels_at <- function(labels, subscript) {
  if (is.null(subscript$values) && !is.null(labels)) {
    labels[subscript$first + subscript$by * (seq_len(subscript$length) - 1)]
  } else if (!is.null(labels)) {
    labels[cl_collect(subscript$values)]
  }
}

#' @param x An array.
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
      fail("argument", "subscript out of bounds: index ", k, " goes past ", extents[[k]], ".")
    }
    without_mask(subscript, extents[[k]])
  })
}

#' @param x An array.
#' @param i Any R value: its only index.
#' @return The index, where a matrix with a column for each dimension has become positions.
#' @noRd
linear_index <- function(x, i) {
  extents <- dim(x)
  if (length(dim(i)) != 2 || ncol(i) != length(extents) || !(is.numeric(i) || is.character(i))) {
    return(i)
  }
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

#' @param column A character or numeric vector, or an array.
#' @param labels A character vector, or `NULL`.
#' @noRd
coordinates_of <- function(column, labels) {
  if (is.character(column)) {
    ifelse(is.na(column), NA, match(column, labels, nomatch = -1L, incomparables = ""))
  } else if (is_array(column) && is_whole(column)) {
    flat(column)
  } else {
    unname(trunc(column))
  }
}
