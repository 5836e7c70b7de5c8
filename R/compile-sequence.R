# Making vectors: ranges, repeats and `c()`.

#' Make a vector of constants
#' @param x An R vector of numbers or flags.
#' @noRd
constant_vector <- function(x) {
  if (length(x) > max_short_length) {
    return(embedded_value(x))
  }
  type <- if (is.double(x)) unit$real else typeof(x)
  vector <- joined_vector(lapply(unname(x), function(one) as_vector(literal(one, type))), type)
  vector$names <- names(x)
  if (is.integer(x) && length(x) > 0 && isTRUE(all(x >= 1))) {
    vector[c("is_positive", "up_to")] <- list(TRUE, literal(max(x)))
  }
  vector
}

#' Join vectors end to end
#' @param parts A list of vectors.
#' @param type String: that of the result.
#' @noRd
joined_vector <- function(parts, type) {
  length <- limit <- literal(0L)
  pieces <- list()
  for (part in parts) {
    pieces[[length(pieces) + 1L]] <- list(part = shapeless(part), start = length)
    length <- unchecked(length + part$length)
    own <- known_limit(part$length)
    limit <- if (!is.null(limit) && !is.null(own)) unchecked(limit + own)
  }
  length$at_most <- if (is.null(known_now(length))) limit
  element <- function(at) if (length(pieces)) piece_element(pieces, at, type) else literal(NA, type)
  x <- lazy_vector(type, length, element, lapply(parts, apart), pieces = pieces)
  if (isTRUE(known_now(length) <= unit$max_private_length) && is_constant(length)) {
    stored_pieces(x)
  } else {
    x
  }
}

#' Give an element of joined vectors
#' @param pieces A list: for each vector, that `part` and the offset of its `start`.
#' @param at An integer scalar.
#' @param type String: that of the result.
#' @noRd
piece_element <- function(pieces, at, type) {
  if (length(pieces) == 1) {
    return(retyped(element_of(pieces[[1]]$part, unchecked(at - pieces[[1]]$start)), type))
  }
  low <- seq_len(length(pieces) %/% 2)
  is_low <- unchecked(at < pieces[[length(low) + 1]]$start)
  pinned(is_low)
  chosen_scalar(
    is_low, type, piece_element(pieces[low], at, type), piece_element(pieces[-low], at, type)
  )
}

#' Store joined vectors. If they are single values, those stay at hand with all that is known of
#' them.
#' @param x A vector that has pieces.
#' @noRd
stored_pieces <- function(x) {
  kept <- stored(x)
  is_single <- function(piece) length(piece$part$terms) == 1 && is_literally(piece$part$length, 1)
  if (all(vapply(x$pieces, is_single, NA))) {
    kept$element <- function(at) if (is_constant(at)) x$element(at) else emit_load(kept$array, at)
    kept$is_known <- x$is_known
  }
  kept
}

#' Join values, as `c()` does
#' @param values A list of values, with names.
#' @noRd
joined_values <- function(values) {
  values <- values[gathered(values, "kind") != "nothing"]
  if (length(values) == 0) {
    return(nothing)
  }
  if (any(gathered(values, "kind") == "list")) {
    members <- lapply(values, function(x) if (x$kind == "function") list(x) else members_in(x))
    return(new_list(do.call(c, members)))
  }
  parts <- lapply(values, as_vector)
  levels <- unique(lapply(parts, `[[`, "levels"))
  if (length(levels) > 1) refuse("it joins a factor with something else. Use `as.integer()`.")
  type <- widest_of(gathered(parts, "type"))
  is_growing <- !is.null(parts[[1]]$array) && isTRUE(parts[[1]]$length$may_grow) &&
    length(parts) > 1
  x <- if (is_growing) {
    appended(parts[[1]], joined_vector(unname(parts[-1]), type))
  } else {
    joined_vector(unname(parts), type)
  }
  x[c("names", "tag", "levels")] <- list(
    joined_names(parts), widest_tag(parts, type, 1), levels[[1]]
  )
  x
}

#' Store one vector after another. `x <- c(x, y)` in a loop then takes no time for the length of
#' `x`.
#' @param x,more Vectors. The second has the type of the result.
#' @noRd
appended <- function(x, more) {
  length <- scalar(unchecked(x$length + more$length)$id, FALSE, may_grow = TRUE)
  limits <- list(known_limit(x$length), known_limit(more$length))
  if (all(lengths(limits) > 0)) length$at_most <- unchecked(limits[[1]] + limits[[2]])
  if (!more$is_stable) more <- stored(more)
  array <- lengthened_copy(x, length, more$type)
  each_element(more, function(item, at) emit_store(array, unchecked(x$length + at), item))
  array_vector(array, length)
}

#' Give the names that `c()` makes
#' @param parts A list of vectors, with the call's names.
#' @noRd
joined_names <- function(parts) {
  own <- lapply(parts, `[[`, "names")
  if (is.null(names(parts)) && all(lengths(own) == 0)) {
    return(NULL)
  }
  lengths <- lapply(parts, function(x) known_now(x$length))
  if (any(lengths(lengths) == 0) || sum(unlist(lengths)) > 2^16) {
    return(NA)
  }
  stand_ins <- lapply(parts, function(x) {
    `names<-`(raw(pinned(x$length)), if (is.character(x$names)) x$names)
  })
  names(do.call(c, stand_ins)) %||% if (any(lengths(own) > 0)) NA
}

set_handler("c", function(...) {
  if (any(c("use.names", "recursive") %in% ...names())) {
    refuse("it takes no options. Use `unname()`.")
  }
  joined_values(list(...))
})

set_handler("length", function(x) {
  if (x$kind == "optional" && x$content$kind == "list") {
    return(selected(unchecked(x$flag == 2L), count_members(x$content), 0L))
  }
  if (x$kind == "list") literal(count_members(x)) else as_integer_count(as_vector(x)$length)
})

set_handler("as.vector", function(x) {
  if (!is.null(x$levels)) refuse("it would give a factor's strings. Use `as.integer()`.")
  if (is_numbers(x)) shapeless(x) else x
})

set_handler("rev", function(x) {
  if (x$kind == "list") {
    return(new_list(rev(members_in(x))))
  }
  x <- as_vector(x)
  reversed <- rearranged(x, x$length, function(at) unchecked(x$length - 1L - at))
  reversed[c("names", "is_range")] <- list(rev(x$names), x$is_range)
  reversed
})

set_handler(".stored", function(x) if (x$kind == "vector") stored(x) else x)

set_handler(".flat", function(x) `[<-`(x, c("dims", "dimnames"), list(NULL)))

set_handler(".is_scalar", function(x) literal(x$kind != "text" && as_elements(x)$kind == "scalar"))

# nolint start: object_name_linter.

set_handler("seq_len", function(length.out) positions_to(as_count(length.out)))

set_handler("seq_along", function(along.with) {
  positions_to(as_count(call_builtin("length", along.with)))
})

set_handler("rep_len", function(x, length.out) resized(x, as_count(length.out)))

set_handler(c("rep", "rep.int"), function(x, times = NULL, length.out = NULL, each = NULL) {
  x <- as_vector(x)
  places <- if (!is.null(x$names)) positions_to(x$length)
  steps <- function(x) {
    if (!is.null(each)) x <- each_repeated(x, as_count(each))
    if (!is.null(length.out)) {
      return(resized(x, as_count(length.out)))
    }
    times <- as_number(times %||% literal(1L))
    if (times$kind == "vector") {
      return(as_vector(call_builtin(".repeated", shapeless(x), times)))
    }
    resized(x, count_product(list(x$length, as_count(call_builtin(".truncated", times)))))
  }
  result <- steps(x)
  result$names <- if (!is.null(places)) names_at(x$names, steps(places))
  result
})

# nolint end

#' Repeat each element of a vector
#' @param x A vector.
#' @param count An integer scalar: how often.
#' @noRd
each_repeated <- function(x, count) {
  rearranged(x, count_product(list(x$length, count)), function(at) unchecked(at %/% count), count)
}

#' Multiply counts, and stop when running if the product is too large
#' @param counts A list of integer scalars.
#' @noRd
count_product <- function(counts) {
  Reduce(x = counts, init = literal(1L), function(a, b) {
    if (is_literally(a, 1) || is_literally(b, 1)) {
      return(if (is_literally(a, 1)) b else a)
    }
    wide <- unchecked(truncated(a, "long") * b)
    if (isTRUE(known_now(wide) >= 2^31) && is_constant(wide)) {
      return(wide)
    }
    fail_if(unchecked(wide > .Machine$integer.max), "a vector would be too long in ", the_call)
    product <- unchecked(a * b)
    limits <- list(known_limit(a), known_limit(b))
    is_limited <- all(lengths(limits) > 0) && prod(vapply(limits, known_now, 0)) <= max_list_length
    if (is_limited && is.null(known_now(product))) {
      product$at_most <- unchecked(limits[[1]] * limits[[2]])
    }
    product
  })
}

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

# The sum of some counts, which is known if they are.
set_handler(".total_count", function(x) {
  counts <- value_on_host(x)
  if (is.null(counts)) reduced("sum", list(x)) else literal_count(sum(as.double(counts)))
})
