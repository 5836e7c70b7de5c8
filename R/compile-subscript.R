# Indices: what positions they stand for, and whether those are inside.

#' Turn an index into positions, none of which is below 1
#' @param index A value.
#' @param extent An integer scalar: the length of what it indexes.
#' @param labels Character vector: the names there, or `NULL` or `NA`.
#' @return A scalar, which placed() must still check, or a vector. Or a list of a `mask`.
#' @noRd
subscript_for <- function(index, extent, labels) {
  if (index$kind == "absent") {
    return(positions_to(extent))
  }
  if (index$kind == "text") {
    return(as_elements(constant_vector(named_positions(index$strings, labels))))
  }
  index <- shapeless(as_elements(without_levels(index)))
  if (index$type == "logical") {
    return(mask_subscript(index, extent))
  }
  may_be_mask <- least_rank(index) == 1 && !is_ruled_out(rank_test(index, 1L), "a logical index")
  simple <- if (!may_be_mask) numeric_positions(index, extent)
  simple %||% call_builtin(".any_positions", index, as_integer_count(extent))
}

#' Find names among others
#' @param strings Character vector: the names.
#' @param labels As for subscript_for().
#' @return An integer vector, with NA for a name that is not there.
#' @noRd
named_positions <- function(strings, labels) {
  if (identical(labels, NA)) {
    refuse("the names are too many, or depend on the data. Use a position.")
  }
  base::match(strings, labels, incomparables = c("", NA))
}

#' Take a logical index, as subscript_for() does
#' @param index A logical scalar or vector.
#' @param extent As for subscript_for().
#' @noRd
mask_subscript <- function(index, extent) {
  flags <- constant_values(index)
  if (identical(flags, TRUE)) {
    return(positions_to(extent))
  }
  if (!is.null(flags) && capacity_for(extent, max_short_length) < Inf && is_constant(extent)) {
    places <- seq_len(max(known_now(extent), length(flags)))[flags]
    return(as_elements(constant_vector(places)))
  }
  own <- as_vector(index)$length
  length <- if (is_same_count(own, extent) || assured(unchecked(own > 0L & own <= extent))) {
    extent
  } else {
    unchecked(ifelse(own > 0L, max(own, extent), 0L))
  }
  list(kind = "mask", mask = resized(index, length))
}

#' Take an index of numbers, as subscript_for() does, unless it needs the general code
#' @param index A scalar or a vector.
#' @param extent As for subscript_for().
#' @noRd
numeric_positions <- function(index, extent) {
  if (isTRUE(index$is_positive)) {
    return(index)
  }
  if (index$kind == "scalar") {
    return(single_positions(index, extent))
  }
  left_out <- index$negated
  if (isTRUE(left_out$is_range)) {
    ends <- range_ends(left_out)
    is_odd <- unchecked(left_out$length == 0L | ends[[1]] < 1L | ends[[2]] < 1L)
    return(if (is_ruled_out(is_odd, "an index of 0")) all_but(ends, extent))
  }
  numbers <- constant_values(index)
  if (!is.null(numbers)) {
    constant_positions(index, numbers, extent)
  } else if (is.null(left_out)) {
    below <- any_of(index, function(item) below_one_test(item))
    if (is_ruled_out(below, "an index below 1")) index
  }
}

#' Take an index of one number, as numeric_positions() does
#' @param index,extent As for numeric_positions().
#' @noRd
single_positions <- function(index, extent) {
  left_out <- index$negated
  if (is.null(left_out) && isTRUE(known_now(index) < 1)) left_out <- literal(-pinned(index))
  if (is.null(left_out)) {
    index
  } else if (is_ruled_out(unchecked(!(left_out >= 1L)), "an index of 0")) {
    all_but(list(left_out, left_out), extent)
  }
}

#' Take an index of constants, as numeric_positions() does
#' @param index,extent As for numeric_positions().
#' @param numbers Numeric vector: those constants.
#' @noRd
constant_positions <- function(index, numbers, extent) {
  if (all(numbers >= 1, na.rm = TRUE)) {
    return(index)
  }
  is_short <- capacity_for(extent, max_short_length) < Inf && is_constant(extent)
  if (is_short && isTRUE(all(numbers <= 0))) {
    as_elements(constant_vector(seq_len(known_now(extent))[numbers]))
  }
}

#' Give the first and the last element of a range
#' @param x A vector.
#' @noRd
range_ends <- function(x) {
  list(element_of(x, literal(0L)), element_of(x, unchecked(x$length - 1L)))
}

#' Test whether any element of an index passes a test that holds only at one side of some number
#' @param index A vector.
#' @param test A function of a scalar, which gives a logical scalar that is never NA.
#' @noRd
any_of <- function(index, test) {
  if (isTRUE(index$is_range)) {
    ends <- lapply(range_ends(index), test)
    return(unchecked(index$length > 0L & (ends[[1]] | ends[[2]])))
  }
  numbers <- constant_values(index)
  if (!is.null(numbers)) {
    tests <- lapply(numbers, function(one) test(literal(one)))
    return(Reduce(function(a, b) unchecked(a | b), tests, literal(FALSE)))
  }
  found <- new_total(literal(FALSE))
  each_item(index, function(item) emit_move(found$id, unchecked(found | test(item))$id))
  found
}

#' Test whether a position is below 1, and not NA
#' @param index A scalar.
#' @noRd
below_one_test <- function(index) {
  if (is_real(index$type)) unchecked(index < 1L) else unchecked(index < 1L & !na_test(index))
}

#' Give a position that is NA or at least 1 as a whole number, which is the greatest if it is larger
#' @param index A scalar.
#' @param extent An integer scalar: what it is a position in.
#' @noRd
whole_position <- function(index, extent) {
  if (!is_real(index$type)) {
    return(index)
  }
  type <- variable_type(extent$id)
  bits <- if (type == "long") 53 else 31
  code <- sprintf(
    "{1} < 0x1p%1$df ? (%2$s){1} : {1} > 0 ? %3$.0f : NA_int", bits,
    if (type == "long") "long" else "int", 2^bits - 1
  )
  fold <- if (type == "long") trunc else clamped_position
  scalar(folded(fold, index$id, type, compute(code, index$id, type)), index$may_be_na)
}

#' Give R's value of what whole_position() computes for an integer
#' @param x Number.
#' @noRd
clamped_position <- function(x) {
  trunc(min(x, 2^31 - 1))
}

#' Make the positions up to a count, without those from one to another
#' @param ends A list of two scalars that are at least 1, in any order.
#' @param extent An integer scalar: that count.
#' @noRd
all_but <- function(ends, extent) {
  ends <- lapply(ends, whole_position, extent)
  before <- unchecked(min(min(ends[[1]], ends[[2]]) - 1L, extent))
  gap <- unchecked(min(max(ends[[1]], ends[[2]]), extent) - before)
  length <- unchecked(extent - gap)
  is_one_inside <- ends[[1]]$id == ends[[2]]$id && is_within(ends[[1]], extent)
  if (is_one_inside) length <- unchecked(extent - 1L)
  length$at_most <- extent
  element <- function(at) position_at(unchecked(at + ifelse(at < before, 0L, gap)))
  as_elements(
    lazy_vector("integer", length, element, list(before, gap), is_positive = TRUE, up_to = extent)
  )
}

#' Tell whether positions are known to be inside an extent
#' @param index A scalar or a vector.
#' @param extent An integer scalar.
#' @noRd
is_within <- function(index, extent) {
  limit <- index$up_to
  if (is.null(limit) && index$kind == "scalar" && is_constant(index)) {
    limit <- if (isTRUE(known_now(index) >= 1)) index
  }
  !is.null(limit) && (limit$id == extent$id || assured(unchecked(limit <= extent)))
}

#' Check a position, and give its offset
#' @param index A scalar.
#' @param extent An integer scalar.
#' @param is_trusted Flag: whether it is inside.
#' @return A list of scalars: the offset `at`, and whether it `is_inside` or `is_past` the extent.
#' @noRd
placed <- function(index, extent, is_trusted = FALSE) {
  if (is_trusted || is_within(index, extent)) {
    index <- if (is_real(index$type)) truncated(index) else index
    return(list(at = unchecked(index - 1L), is_inside = literal(TRUE), is_past = literal(FALSE)))
  }
  if (!isTRUE(index$is_positive)) {
    fail_if(below_one_test(index), "the index is below 1 in ", the_call)
  }
  whole <- whole_position(index, extent)
  is_past <- unchecked(whole > extent)
  is_there <- unchecked(!na_test(index))
  list(
    at = unchecked(whole - 1L), is_inside = unchecked(is_there & !is_past), is_past = is_past,
    is_there = is_there
  )
}

#' Check a position that must not be past its extent, as placed() does
#' @param index,extent,is_trusted As for placed().
#' @noRd
placed_strictly <- function(index, extent, is_trusted = FALSE) {
  place <- placed(index, extent, is_trusted)
  fail_if(place$is_past, "subscript out of bounds in ", the_call)
  list(at = place$at, is_inside = place$is_there %||% place$is_inside)
}
