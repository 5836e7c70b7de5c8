# Making vectors of others: `c()`, repeats and reversals.

#' Make a vector of constants
#' @param x An R vector of numbers or flags.
#' @noRd
constant_vector <- function(x) {
  if (length(x) > max_short_length) {
    return(embedded_value(x))
  }
  type <- type_with_reals(typeof(x))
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

# The sum of some counts, which is known if they are.
set_handler(".total_count", function(x) {
  counts <- value_on_host(x)
  if (is.null(counts)) reduced("sum", list(x)) else literal_count(sum(as.double(counts)))
})
