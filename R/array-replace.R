# Assignment makes a new array, lazily: each element is the old one, or the value of the last place
# in the index that names it.

#' @export
`[<-.cl_array` <- function(x, ..., value) {
  indices <- subscript_values(...)
  if (missing(value)) {
    return(by_position(`[<-.cl_array`, x, indices))
  }
  if (length(indices) == 0) indices <- list(empty_subscript)
  new <- as_operand(value)
  ranges <- ranges_of(x, indices)
  if (!is.null(ranges) && isTRUE(prod(ranges[3, ]) %% length(new) == 0)) {
    return(replace_slice(x, ranges, new))
  }
  new <- if (is_array(new) || length(new) != 1) flat(as_array_like(new, x)) else as.vector(new)
  result <- if (length(indices) == 1) {
    replace_elements(x, linear_index(x, indices[[1]]), new)
  } else {
    replace_block(x, array_subscripts(x, indices), new)
  }
  if (length(result) > length(x)) check_classless(x)
  with_shape(result, c(shape_of(result), other_attributes(x)))
}

#' @export
`[[<-.cl_array` <- function(x, ..., value) {
  if (missing(value)) {
    return(by_position(`[[<-.cl_array`, x, subscript_values(...)))
  }
  indices <- single_indices(subscript_values(...))
  if (length(value) != 1) fail_argument("value", "one element", value)
  extents <- if (length(indices) == 1) length(x) else dim(x)[seq_along(indices)]
  Map(check_single, indices, extents %||% NA)
  do.call(`[<-.cl_array`, c(list(x), indices, list(value = value)))
}

#' Call a replacement method whose value came last and unnamed, as from `Reduce()`
#' @param method A function: the method.
#' @param x An array: what is assigned to.
#' @param arguments A list: the indices, and then the value.
#' @noRd
by_position <- function(method, x, arguments) {
  last <- length(arguments)
  if (last == 0 || identical(arguments[[last]], empty_subscript)) fail_missing("value")
  do.call(method, c(list(x), unname(arguments[-last]), list(value = arguments[[last]])), TRUE)
}

#' Refuse an index of `[[<-` that does not stand for one element
#' @param i One number or name: the index.
#' @param extent Number: the elements that it chooses among.
#' @noRd
check_single <- function(i, extent) {
  if (is.numeric(i) && !isTRUE((i >= 1 & i < Inf) | (i <= -1 & i > -3 & extent == 2))) {
    fail("argument", "`[[<-` takes one element, which ", describe(i), " is not.")
  }
}

#' Assign to a slice, lazily
#' @param x An array: the old elements.
#' @param ranges A matrix, from ranges_of().
#' @param value An array or an R vector, whose length divides the slice's.
#' @noRd
replace_slice <- function(x, ranges, value) {
  own <- .Call(ffi_array_facts, x)
  if (!is_array(value) && length(value) == 1) {
    type <- widest_of(c(own$type, typeof(value)))
    if (real_bits[[own$type]] == 32) type <- single_types[[type]]
    value <- generate(paste0("as.", type), list(value), 1, own$context)
  }
  value <- as_array_like(value, x)
  if (.Call(ffi_array_facts, value)$type != own$type) {
    type <- widest_of(c(own$type, cl_type(value)))
    x <- cast(x, type)
    value <- cast(value, type)
  }
  length <- .Call(ffi_array_length, value)
  count <- prod(ranges[3, ])
  if (length != 1 && length != count) value <- recycled(value, count)
  .Call(ffi_array_update, x, ranges, value)
}

#' Find each position's last place in a subscript, or 0 if it has none
#' @param subscript A list: a range or values.
#' @param extent Number: the positions to look for, from 1.
#' @param context A context: where they are computed.
#' @noRd
places_in <- function(subscript, extent, context) {
  if (!is.null(subscript$values)) {
    return(last_places(subscript$values, extent))
  }
  none <- counting(extent, context, 0, 0)
  if (subscript$length == 0) {
    return(none)
  }
  range <- cbind(c(extent, subscript$first, subscript$length, subscript$by))
  replace_slice(none, range, counting(subscript$length, context))
}

#' Refuse a value that cannot be assigned, and tell whether it recycles evenly
#' @param value An array, or one R number: the replacement.
#' @param count A number: how many elements it replaces.
#' @param has_na A flag: whether the index has NA.
#' @noRd
check_replacement <- function(value, count, has_na) {
  if (count > 0 && length(value) == 0) fail("argument", "The replacement has length zero.")
  if (has_na && length(value) > 1) {
    fail("argument", "An index with NA can be assigned only a single value.")
  }
  count == 0 || count %% length(value) == 0
}

#' Choose between an array's old elements and their replacements
#' @param x An array: the old elements.
#' @param is_replaced A logical array of its length.
#' @param places An array: where that is `TRUE`, the element of `value`, which is recycled.
#' @param value An array, or one R number: the replacement.
#' @noRd
merged <- function(x, is_replaced, places, value) {
  if (length(value) > 1) value <- gather(value, (places - 1L) %% length(value) + 1L)
  ifelse(is_replaced, value, x)
}

#' Assign to the elements that one index chooses
#' @param x An array: the old elements.
#' @param i Any R value: an index.
#' @param value An array, or one R number: the replacement.
#' @noRd
replace_elements <- function(x, i, value) {
  context <- context_of(x)
  subscript <- as_subscript(i, length(x), names(x), context)
  last <- subscript$last
  check_length(last)
  mask <- subscript$mask
  is_replaced <- if (!is.null(mask)) mask & !is.na(mask)
  if (length(value) != 1) {
    count <- subscript$length %||% sum(is.na(mask) | mask)
    has_na <- if (is.null(mask)) isTRUE(subscript$has_na) else anyNA(mask)
    if (!check_replacement(value, count, has_na)) {
      warn_of_recycling("number of items to replace is not a multiple of replacement length")
    }
  }
  places <- if (is.null(mask)) {
    places_in(subscript, last, context)
  } else if (length(value) > 1) {
    cumulative(cast(is_replaced, position_type(last, context)), "cumsum")
  }
  result <- merged(lengthened(x, last), is_replaced %||% (places > 0L), places, value)
  with_shape(result, replaced_shape(x, subscript))
}

#' Pad an array with NA, lazily
#' @param x An array: the first elements.
#' @param length A number, at least its length.
#' @noRd
lengthened <- function(x, length) {
  if (length == length(x)) {
    return(x)
  }
  ifelse(counting(length, context_of(x)) <= length(x), recycled(x, length), missing_like(x))
}

#' Give the shape that an assignment leaves, which may have made the array longer
#' @param x An array: what is assigned to.
#' @param subscript A list, from as_subscript().
#' @noRd
replaced_shape <- function(x, subscript) {
  if (subscript$last == length(x)) {
    return(shape_of(x))
  }
  added <- subscript$labels
  if (is.null(names(x)) && is.null(added)) {
    return(list())
  }
  old <- names(x) %||% character(length(x))
  as_shape(names = c(old, added %||% character(subscript$last - length(x))))
}

#' Assign to the block that a subscript for each dimension chooses
#' @param x An array: the old elements.
#' @param subscripts A list of a range or values for each dimension.
#' @param value An array, or one R number: the replacement.
#' @noRd
replace_block <- function(x, subscripts, value) {
  counts <- vapply(subscripts, function(one) as.double(one$length), 0)
  has_na <- any(vapply(subscripts, function(one) isTRUE(one$has_na), NA))
  if (!check_replacement(value, prod(counts), has_na)) {
    fail(
      "argument", "There are ", format_dim(prod(counts)), " elements to replace, which is no ",
      "multiple of the replacement's length, ", format_dim(length(value)), "."
    )
  }
  places <- Map(places_in, subscripts, dim(x), list(context_of(x)))
  hits <- lapply(places, `>`, 0L)
  is_replaced <- Reduce(`&`, lapply(seq_along(hits), along_dimension, parts = hits))
  with_shape(merged(x, is_replaced, combined_positions(places, counts), value), shape_of(x))
}

#' @export
`length<-.cl_array` <- function(x, value) {
  count <- as_truncated_count(value, "value", 2^52)
  # Versions of R differ on whether the same length keeps the dimensions.
  if (count == length(x) && is.matrix(`length<-`(matrix(0), 1))) {
    return(x)
  }
  labels <- if (!is.null(names(x))) {
    c(names(x), character(max(count - length(x), 0)))[seq_len(count)]
  }
  with_shape(view(lengthened(x, max(count, length(x))), count, 1), as_shape(names = labels))
}
