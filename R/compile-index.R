# Reading parts of vectors and arrays.

#' Give an element of a vector, or NA for a place that is outside
#' @param x A vector.
#' @param place A list, from placed().
#' @noRd
element_at <- function(x, place) {
  if (assured(place$is_inside)) {
    return(element_of(x, place$at))
  }
  item <- chosen_scalar(place$is_inside, x$type, element_of(x, place$at), literal(NA))
  item$tag <- x$tag
  item
}

#' Give the names of the elements at some positions
#' @param labels As for subscript_for().
#' @param index A scalar or a vector.
#' @noRd
names_at <- function(labels, index) {
  if (!is.character(labels)) {
    return(labels)
  }
  places <- value_on_host(shapeless(index))
  if (is.null(places)) NA else labels[places]
}

#' Give the positions that a subscript stands for, where it may be a mask
#' @param index What subscript_for() gave.
#' @noRd
without_masking <- function(index) {
  if (index$kind == "mask") masked(positions_to(index$mask$length), index$mask) else index
}

#' Give the elements of a vector that a mask selects, with NA where that is NA
#' @param x,mask Vectors. The mask is at least as long, or empty.
#' @noRd
masked <- function(x, mask) {
  is_inside <- is_same_count(x$length, mask$length)
  base <- lazy_vector(x$type, mask$length, parts = list(x, mask), function(at) {
    item <- if (is_inside) element_of(x, at) else element_at(x, placed(position_at(at), x$length))
    selected(na_test(element_of(mask, at)), literal(NA, x$type), item)
  })
  base[c("tag", "levels")] <- list(x$tag, x$levels)
  part <- filtered(base, mask)
  part$names <- if (!is.null(x$names)) NA
  part
}

#' Give a part of a vector
#' @param x A vector.
#' @param index A value.
#' @noRd
vector_part <- function(x, index) {
  if (index$kind == "absent") {
    return(x)
  }
  part_at(x, subscript_for(linear_positions(x, index), x$length, x$names))
}

#' Give the part of a vector at a subscript
#' @param x A vector.
#' @param index What subscript_for() gave.
#' @noRd
part_at <- function(x, index) {
  if (index$kind == "mask") {
    return(masked(x, index$mask))
  }
  if (index$kind == "scalar") {
    part <- element_at(x, placed(index, x$length, unit$scope$trust == "trusted"))
  } else {
    is_inside <- is_within(index, x$length)
    part <- lazy_vector(x$type, index$length, parts = list(apart(x), index), function(at) {
      position <- element_of(index, at)
      position$is_positive <- TRUE
      element_at(x, placed(position, x$length, is_inside))
    })
    part$tag <- x$tag
    if (is_inside) part <- like_elements(part, x)
  }
  part$levels <- x$levels
  part$names <- names_at(x$names, index)
  part
}

#' Turn a matrix with a row for each element of an array into positions, and leave another index
#' @param x A vector.
#' @param index A value.
#' @noRd
linear_positions <- function(x, index) {
  if (is.null(x$dims) || length(index$dims) != 2 || index$type == "logical") {
    return(index)
  }
  is_pairs <- unchecked(index$dims[[2]] == length(x$dims))
  if (isTRUE(pinned(is_pairs))) {
    return(call_builtin(".positions_of_rows", index, call_builtin("dim", x)))
  }
  fail_if(is_pairs, "a matrix that indexes an array needs a known number of columns, in ", the_call)
  index
}

#' Work out one index of an array
#' @param index A value.
#' @param extent,labels As for subscript_for().
#' @return A list: the `names` that it selects, its `length` unless it is one position, and a
#'   function that gives the `place` of its element at an offset.
#' @noRd
array_axis <- function(index, extent, labels) {
  if (index$kind == "text" && anyNA(named_positions(index$strings, labels))) {
    refuse("the array has no row or column named ", quoted(setdiff(index$strings, labels)), ".")
  }
  is_whole <- index$kind == "absent"
  index <- without_masking(subscript_for(index, extent, labels))
  names <- if (is_whole) labels else names_at(labels, index)
  if (index$kind == "scalar") {
    place <- placed_strictly(index, extent, unit$scope$trust == "trusted")
    return(list(names = names, index = index, place = function(at) place))
  }
  is_inside <- is_within(index, extent)
  if (!is_inside) {
    is_past <- any_of(index, function(item) unchecked(whole_position(item, extent) > extent))
    fail_if(is_past, "subscript out of bounds in ", the_call)
  }
  list(names = names, index = index, length = index$length, place = function(at) {
    position <- element_of(index, at)
    list(at = placed(position, extent, TRUE)$at, is_inside = unchecked(!na_test(position)))
  })
}

#' Give a part of an array
#' @param x A vector.
#' @param indices A list of values, one for each dimension.
#' @param drops Flag: whether dimensions of extent 1 are dropped.
#' @noRd
array_part <- function(x, indices, drops) {
  if (isTRUE(x$has_lost_dims)) x <- as_local_matrix(x)
  dims <- if (!is.null(x$dims)) checked_dims(x)
  if (length(indices) != length(dims)) {
    refuse("it has ", length(indices), " indices for ", max(length(dims), 1), " dimensions.")
  }
  axes <- lapply(seq_along(dims), function(k) array_axis(indices[[k]], dims[[k]], x$dimnames[[k]]))
  extents <- lapply(axes, `[[`, "length")
  along <- base::which(lengths(extents) > 0)
  element <- function(at) {
    offsets <- replace(extents, along, split_offset(at, extents[along]))
    places <- Map(function(axis, at) axis$place(at), axes, offsets)
    is_inside <- Reduce(function(a, b) unchecked(a & b$is_inside), places, literal(TRUE))
    element_at(x, list(at = joined_offset(lapply(places, `[[`, "at"), dims), is_inside = is_inside))
  }
  names <- lapply(axes, `[[`, "names")
  if (length(along) == 0 && drops) {
    item <- element(NULL)
    item$names <- if (sum(lengths(names) > 0) == 1) unlist(names)
    return(item)
  }
  parts <- c(list(apart(x)), lapply(axes, `[[`, "index"))
  part <- lazy_vector(x$type, count_product(extents[along]), element, parts, tag = x$tag)
  extents[lengths(extents) == 0] <- list(literal(1L))
  part <- with_dims(part, extents, names)
  if (drops) dropped(part, along) else part
}

set_handler("[", keeps_empty = TRUE, function(x, ..., drop = literal(TRUE)) {
  indices <- list(...)
  if (!is.null(names(indices))) refuse("an index takes no further arguments but `drop`.")
  if (x$kind == "optional" && !is_numbers(x$content)) x <- present(x)
  if (x$kind == "nothing" || length(indices) == 0) {
    x
  } else if (x$kind == "list") {
    list_part(x, indices, static_flag(drop, "drop"))
  } else if (x$kind == "text") {
    vector_part(as_vector(coded_strings(x$strings)), indices[[1]])
  } else if (length(indices) == 1) {
    vector_part(as_vector(x), indices[[1]])
  } else {
    array_part(as_vector(x), indices, static_flag(drop, "drop"))
  }
})

#' Take the index in double brackets as one position. A logical is a position there.
#' @param index A value.
#' @param labels As for subscript_for().
#' @noRd
strict_position <- function(index, labels) {
  if (index$kind != "text") {
    index <- only_element(without_levels(index), "the index")
    index$tag <- index$negated <- NULL
    return(if (index$type == "logical") retyped(index, "integer") else index)
  }
  place <- named_positions(index$strings, labels)
  if (length(place) != 1 || is.na(place)) refuse("there is no such name. Use a position.")
  literal(place)
}

set_handler("[[", function(x, ...) {
  x <- present(x)
  indices <- list(...)
  if (!is.null(names(indices))) refuse("an index takes no further arguments. Leave them out.")
  if (x$kind == "list" || x$kind == "nothing") {
    return(Reduce(list_element, rev(indices), x, right = FALSE))
  }
  x <- as_vector(x)
  item <- if (length(indices) == 1) {
    index <- strict_position(indices[[1]], x$names)
    element_at(x, placed_strictly(index, x$length, unit$scope$trust == "trusted"))
  } else {
    labels <- lapply(seq_along(indices), function(k) x$dimnames[k][[1]])
    array_part(x, Map(strict_position, indices, labels), TRUE)
  }
  item$names <- NULL
  item$levels <- x$levels
  item
})

set_handler(".which", function(x) {
  x <- as_vector(as_number(x))
  fail_if(unchecked(!rank_test(x, 1L)), "the argument is not logical in ", the_call)
  mask <- lazy_vector("logical", x$length, function(at) as_test(element_of(x, at))$truth, list(x))
  places <- filtered(positions_to(x$length), mask)
  places$names <- if (!is.null(x$names)) NA
  places
})

# Integers that the prelude knows to be positions up to a count.
set_handler(".position", function(x, count) {
  x[c("is_positive", "up_to")] <- list(TRUE, as_count(count))
  if (x$kind == "scalar") x$may_be_na <- FALSE
  x
})

# The first elements of a stored vector, in the same array.
set_handler(".leading", function(x, count) {
  count <- as_count(count)
  count$at_most <- count$at_most %||% as_vector(x)$length
  array_vector(stored(as_vector(x))$array, count, list(tag = x$tag))
})

set_handler(".is_known", function(x) literal(!is.null(known_now(x))))
