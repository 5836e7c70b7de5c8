# Ranges and other sequences of equal steps.

#' Make the vector `from:to`
#' @param from,to Values.
#' @param is_cut Flag: whether one that is too long may end early, after more rounds than
#'   `max_steps`.
#' @noRd
range_vector <- function(from, to, is_cut = FALSE) {
  from <- same_scalar(as_scalar(from))
  to <- same_scalar(as_scalar(to))
  fail_if(unchecked(na_test(from) | na_test(to)), "NA/NaN argument in ", the_call)
  from$may_be_na <- to$may_be_na <- FALSE
  is_up <- unchecked(from <= to)
  pinned(is_up)
  count <- range_length(from, to, is_up, is_cut)
  if (is_literally(from, 1) && is_literally(is_up, 1) && variable_type(count$id) == "integer") {
    return(positions_to(count))
  }
  step <- selected(is_up, 1L, -1L)
  if (!is_whole_range(from, to)) {
    from <- retyped(from, unit$real)
    x <- lazy_vector(unit$real, count, parts = list(from, step), is_range = TRUE, function(at) {
      scalar(scalar_operation("+", list(from, retyped(unchecked(at * step), unit$real)))$id, FALSE)
    })
    x$tag <- range_tag(from, retyped(to, unit$real))
    return(x)
  }
  first <- truncated(from)
  x <- lazy_vector("integer", count, parts = list(first, step), is_range = TRUE, function(at) {
    truncated(unchecked(first + at * step))
  })
  if (!is.null(known_now(count)) && assured(unchecked(from >= 1L & to >= 1L))) {
    x[c("is_positive", "up_to")] <- list(TRUE, truncated(selected(is_up, truncated(to), first)))
  }
  x
}

#' Count the elements of a range
#' @param from,to Scalars that are not NA.
#' @param is_up A logical scalar: whether it rises.
#' @param is_cut As for range_vector().
#' @noRd
range_length <- function(from, to, is_up, is_cut) {
  if (is_literally(from, 1) && is_literally(is_up, 1) && !is_real(to$type)) {
    return(scalar(to$count$id %||% to$id, FALSE, is_positive = TRUE))
  }
  wide <- wide_range_length(from, to, is_up)
  fits <- unchecked(wide <= .Machine$integer.max)
  is_long <- !assured(fits) && (counter_type() == "long" || is_constant(wide))
  if (!is_long && !is_cut) fail_if(unchecked(!fits), "too long a range in ", the_call)
  count <- if (is_long) wide else truncated(unchecked(ifelse(fits, wide, .Machine$integer.max)))
  scalar(count$id, FALSE, is_positive = TRUE)
}

#' Count the elements of a range, as a `long`
#' @param from,to,is_up As for range_length().
#' @noRd
wide_range_length <- function(from, to, is_up) {
  if (!is_real(to$type) && (!is_real(from$type) || is_literally(from, 1))) {
    return(unchecked((truncated(to, "long") - truncated(from)) * ifelse(is_up, 1L, -1L) + 1L))
  }
  span <- scalar_operation("abs", list(operate("-", retyped(to, unit$real), from)))
  fail_if(unchecked(!(span < 2^52)), "too long a range in ", the_call)
  unchecked(truncated(operate("+", span, 2^-23), "long") + 1L)
}

#' Tell whether a range is of integers. R's is if it starts at a whole number and fits, but a type
#' cannot depend on the data.
#' @param from,to Scalars.
#' @noRd
is_whole_range <- function(from, to) {
  fits <- function(x) !is_real(x$type) || !isTRUE(pinned(overflow_test(x)))
  is_whole <- !is_real(from$type) ||
    (!is.null(known_now(from)) && assured(unchecked(from == scalar_operation("trunc", list(from)))))
  is_whole && fits(from) && fits(to)
}

#' Give the tag of a real range
#' @param from,to Real scalars: its ends.
#' @noRd
range_tag <- function(from, to) {
  has_fraction <- unchecked(from != scalar_operation("trunc", list(from)))
  rank <- unchecked(ifelse(has_fraction | overflow_test(from) | overflow_test(to), 3L, 2L))
  if (!is_literally(rank, 3)) new_tag(rank, 2)
}

set_handler(":", function(from, to) range_vector(from, to))

# The integers from one position to another, and none if that is less. None is past `limit`.
set_handler(".upward", function(from, to, limit = to) {
  count <- scalar(unchecked(max(to - from + 1L, 0L))$id, FALSE, at_most = limit)
  lazy_vector("integer", count, function(at) unchecked(from + at), list(from), is_range = TRUE)
})

# The `count` numbers from `first`, each `by` more than the one before.
set_handler(".steps", function(first, by, count) {
  count <- as_count(count)
  given <- lapply(list(first, by), as_scalar)
  type <- widest_of(c("integer", gathered(given, "type")))
  ends <- lapply(given, function(x) same_scalar(retyped(x, type)))
  last <- unchecked(max(count - 1L, 0L))
  if (type != "integer") {
    element <- function(at) operate("+", ends[[1]], operate("*", retyped(at, type), ends[[2]]))
    return(lazy_vector(type, count, element, ends, tag = fitting_tag(given, element(last))))
  }
  is_na <- unchecked(na_test(ends[[1]]) | na_test(ends[[2]]))
  wide <- function(at) unchecked(truncated(at, "long") * ends[[2]] + ends[[1]])
  fail_if(
    unchecked(!is_na & (wide(last) > .Machine$integer.max | wide(last) < -2147483647L)), the_call,
    " is too large for an integer. Use `as.numeric()` inside it"
  )
  lazy_vector(type, count, function(at) selected(is_na, NA_integer_, truncated(wide(at))), ends)
})

#' Tell whether a value is a vector whose length is never 1
#' @param x A scalar or a vector, from as_number().
#' @noRd
is_never_single <- function(x) {
  x$kind == "vector" && assured(unchecked(x$length != 1L))
}

#' Give the count that a value stands for: itself if it is one number, and otherwise its length
#' @param x A scalar or a vector, from as_number().
#' @noRd
number_or_length <- function(x) {
  if (x$kind == "scalar") {
    return(x)
  }
  is_single <- unchecked(x$length == 1L)
  pinned(is_single)
  operate("ifelse", is_single, first_element(resized(x, literal(1L))), as_integer_count(x$length))
}

set_handler(".is_never_single", function(x) {
  literal(x$kind == "list" || is_never_single(as_elements(x)))
})

# Where `seq(x)` ends. One logical stands for its length.
set_handler(".seq_end", function(x) {
  x <- as_number(x)
  length <- as_integer_count(as_vector(x)$length)
  if (x$type == "logical") {
    length
  } else {
    operate("ifelse", rank_test(x, 1L), length, number_or_length(x))
  }
})
