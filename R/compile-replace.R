# Assigning parts of vectors and arrays. Each assignment stores into a copy.

#' Give a vector with some elements replaced
#' @param x A vector.
#' @param indices A list of values.
#' @param value A value.
#' @noRd
replaced_part <- function(x, indices, value) {
  value <- shapeless(as_elements(as_codes(value, x$levels)))
  if (isFALSE(value$is_stable)) value <- stored(value)
  type <- widest_of(c(x$type, value$type))
  tag <- widest_tag(list(x, value), type, 1)
  if (length(indices) == 1 && indices[[1]]$kind == "text") {
    x <- with_new_names(x, indices[[1]]$strings)
  }
  index <- replaced_positions(x, indices)
  is_blend <- index$kind == "mask" && value$kind == "scalar" &&
    is_same_count(index$mask$length, x$length)
  result <- if (is_blend) {
    lazy_vector(type, x$length, parts = list(x, index$mask, value), function(at) {
      is_chosen <- as_test(element_of(index$mask, at))$truth
      selected(is_chosen, retyped(value, type), retyped(element_of(x, at), type))
    })
  } else {
    scattered_into(x, without_masking(index), value, type, length(indices) == 1)
  }
  is_as_long <- is_same_count(result$length, x$length)
  if (is_as_long) result[c("dims", "dimnames")] <- list(x$dims, x$dimnames)
  result$names <- if (is_as_long || is.null(x$names)) x$names else NA
  result[c("tag", "levels", "has_lost_dims")] <- list(tag, x$levels, x$has_lost_dims)
  result
}

#' Give the positions that an assignment changes, as subscript_for() does
#' @param x,indices As for replaced_part().
#' @noRd
replaced_positions <- function(x, indices) {
  if (length(indices) > 1) {
    cells <- positions_to(x$length)
    cells[c("dims", "dimnames", "has_lost_dims", "is_range")] <- list(
      x$dims, x$dimnames, x$has_lost_dims, NULL
    )
    return(shapeless(array_part(cells, indices, TRUE)))
  }
  index <- subscript_for(linear_positions(x, indices[1][[1]] %||% absent), x$length, x$names)
  if (isFALSE(index$is_stable)) stored(index) else index
}

#' Lengthen a vector by those of some names that it lacks
#' @param x A vector.
#' @param strings Character vector: the names.
#' @noRd
with_new_names <- function(x, strings) {
  new <- unique(strings[is.na(named_positions(strings, x$names))])
  if (length(new) == 0) {
    return(x)
  }
  static_value(x$length, "the length of a vector that gets a new name")
  joined_values(list(x, constant_vector(`names<-`(rep(NA, length(new)), new))))
}

#' Store values at some positions of a copy of a vector
#' @param x A vector.
#' @param index,value Scalars or vectors.
#' @param type String: that of the result.
#' @param may_grow Flag: whether a position may be past the end.
#' @noRd
scattered_into <- function(x, index, value, type, may_grow) {
  is_inside <- !may_grow || is_within(index, x$length) ||
    (index$kind == "scalar" && unit$scope$trust == "trusted")
  if (index$kind == "scalar") {
    value <- only_element(value, "the replacement")
    place <- placed(index, x$length, is_inside)
  } else if (value$kind == "vector") {
    check_replacing_length(index$length, value$length)
  }
  length <- if (is_inside) x$length else needed_length(x, index)
  array <- lengthened_copy(x, length, type)
  assign_one <- function(position, at, item) {
    is_there <- if (unit$scope$trust == "trusted") literal(TRUE) else unchecked(!na_test(position))
    if (value$kind == "vector") {
      fail_if(unchecked(!is_there & value$length > 1L), "the index is NA in ", the_call)
    }
    emit_if(is_there, emit_store(array, at, item))
  }
  if (index$kind == "scalar") {
    assign_one(index, place$at, value)
  } else {
    if (value$kind == "vector" && is_same_count(value$length, index$length)) {
      value$length <- index$length
    }
    each_element(index, function(position, at) {
      item <- if (value$kind == "scalar") value else recycled_element(value, at, index$length)
      assign_one(position, placed(position, length, TRUE)$at, item)
    })
  }
  array_vector(array, length)
}

#' Stop when running if a replacement cannot be recycled to its positions
#' @param count,length Integer scalars: the number of those, and its length.
#' @noRd
check_replacing_length <- function(count, length) {
  if (!is_same_count(count, length)) {
    is_wrong <- unchecked(count > 0L & (length == 0L | count %% length != 0L))
    fail_if(is_wrong, "the replacement has the wrong length in ", the_call)
  }
}

#' Give the length that a vector has after an assignment
#' @param x A vector.
#' @param index A scalar or a vector: the positions.
#' @noRd
needed_length <- function(x, index) {
  length <- x$length
  numbers <- constant_values(index)
  if (!is.null(numbers)) index <- literal(max(1, numbers, na.rm = TRUE))
  if (index$kind == "scalar") {
    needed <- unchecked(max(length, whole_position(index, length)))
  } else if (isTRUE(index$is_range)) {
    ends <- lapply(range_ends(index), whole_position, length)
    needed <- unchecked(ifelse(index$length > 0L, max(length, max(ends[[1]], ends[[2]])), length))
  } else {
    needed <- new_total(length)
    each_item(index, function(item) {
      emit_move(needed$id, unchecked(max(needed, whole_position(item, length)))$id)
    })
  }
  may_grow <- is_literally(length, 0) || isTRUE(length$may_grow)
  if (!may_grow && is_ruled_out(unchecked(needed > length), "a vector that grows")) {
    return(length)
  }
  fail_if(literal(!is.null(x$dims)), "an array would lose its dimensions in ", the_call)
  scalar(needed$id, FALSE, may_grow = is.null(known_now(needed)))
}

#' Copy a vector into a new array, with NA up to some length
#' @param x A vector.
#' @param length An integer scalar that is at least its own.
#' @param type String: that of the array.
#' @noRd
lengthened_copy <- function(x, length, type) {
  array <- new_variable(type, capacity = capacity_for(length))
  emit_fill(array, x)
  if (length$id != x$length$id) {
    emit_instruction("reserve", out = array, args = c(length$id, x$length$id), node = unit$node)
    emit_each(unchecked(length - x$length), function(at) {
      emit_store(array, unchecked(x$length + at), literal(NA))
    })
  }
  array
}

set_handler("[<-", keeps_empty = TRUE, function(x, ..., value) {
  if (x$kind == "optional" && !is_numbers(x$content)) x <- present(x)
  if (is_frame(x) && ...length() == 2) {
    return(with_member(x, ..2, replaced_part(as_vector(list_element(x, ..2)), list(..1), value)))
  }
  if (x$kind == "list") refuse("a list takes one member at a time. Use `$` or `[[`.")
  replaced_part(as_vector(x), list(...), value)
})

set_handler("[[<-", function(x, ..., value) {
  if (x$kind == "optional" && !is_numbers(x$content)) x <- present(x)
  if (x$kind == "list") {
    return(with_member(x, ..1, value))
  }
  indices <- lapply(list(...), function(index) {
    if (index$kind == "text") {
      return(index)
    }
    index <- strict_position(index, NULL)
    fail_if(na_test(index), "the index is NA in ", the_call)
    index
  })
  replaced_part(as_vector(x), indices, only_element(value, "the replacement"))
})
