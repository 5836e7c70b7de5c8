# Vectors, which are lazy: a `type`, a `length` that is a scalar, and a function `element` that
# emits the code for the element at an offset. So arithmetic fuses into the loop that sums or stores
# it.
#
# A vector also has:
#
# * `terms`: a number for each operation that an element takes. A shared one counts once;
# * `is_stable`: whether it reads no long local array. Such a read keeps the array from being
#   changed in place;
# * `is_known`: whether its elements at constant offsets are constant or uniform;
# * at times the `array` that holds it, its `dims`, which are a list of counts, and its `dimnames`;
# * at times its `pieces`, if it joins other vectors; or a `filter`, if it is the elements of a
#   `base` where a `mask` holds. Loops over those need no array.

# A name or an argument keeps a vector of more terms in an array, so translation stays linear.
max_terms <- 64
# Arrays up to this length are cheap to copy, and may lie in registers.
max_short_length <- 64

#' Make a vector
#' @param type String.
#' @param length An integer scalar.
#' @param element A function of an integer scalar, which gives a scalar of that type.
#' @param parts A list of the values that it reads at the same offset.
#' @param ... Further members.
#' @noRd
lazy_vector <- function(type, length, element, parts = list(), ...) {
  terms <- serial <- new_serial()
  is_stable <- is_known <- TRUE
  for (part in parts) {
    if (part$kind == "vector") {
      terms <- c(terms, part$terms)
      is_stable <- is_stable && part$is_stable
      is_known <- is_known && part$is_known
    } else {
      is_known <- is_known && !is.null(known_now(part))
    }
  }
  list(
    kind = "vector", type = type, length = length, element = element, serial = serial,
    terms = unique(terms), is_stable = is_stable, is_known = is_known, ...
  )
}

#' Give a vector as a part that is read at other offsets, and so shares no terms
#' @param x A vector.
#' @param more Number: terms to add.
#' @noRd
apart <- function(x, more = 0L) {
  count <- length(x$terms) + more
  x$terms <- unit$n_serials + seq_len(count)
  unit$n_serials <- unit$n_serials + count
  x
}

#' Give a new value the tag, the levels and the range of another's elements
#' @param value,x Scalars or vectors.
#' @noRd
like_elements <- function(value, x) {
  value$tag <- x$tag
  value$levels <- x$levels
  value$is_positive <- x$is_positive
  value$up_to <- x$up_to
  value
}

#' Make a vector of another's elements
#' @param x A vector.
#' @param length An integer scalar.
#' @param offset A function that gives the offset in `x` for one in the result.
#' @param ... Scalars that it uses.
#' @noRd
rearranged <- function(x, length, offset, ...) {
  force(offset)
  element <- function(at) element_of(x, offset(at))
  like_elements(lazy_vector(x$type, length, element, list(apart(x), x$length, ...)), x)
}

#' Give an element of a vector
#' @param x A vector.
#' @param at An integer scalar: an offset that is inside it.
#' @noRd
element_of <- function(x, at) {
  key <- sprintf("%d[%d]", x$serial, at$id)
  item <- recalled(key)
  if (is.null(item)) {
    item <- x$element(at)
    remembered(key, item)
  }
  item$names <- item$levels <- item$classes <- item$argument <- item$has_lost_dims <- NULL
  item$tag <- x$tag
  if (!is.null(x$is_positive)) item[c("is_positive", "may_be_na")] <- list(TRUE, FALSE)
  if (!is.null(x$up_to)) item$up_to <- x$up_to
  item
}

#' Take a value as a vector. NULL is an empty one.
#' @param x A value.
#' @noRd
as_vector <- function(x) {
  switch(x$kind,
    vector = x,
    scalar = like_elements(lazy_vector(
      x$type, literal(1L), function(at) x, list(x), names = x$names, classes = x$classes,
      has_lost_dims = x$has_lost_dims
    ), x),
    nothing = lazy_vector("logical", literal(0L), function(at) literal(NA)),
    optional = emptied(x),
    refuse_value(x)
  )
}

#' Take an optional value as a vector that is empty where it is NULL
#' @param x An optional value.
#' @noRd
emptied <- function(x) {
  content <- as_vector(x$content)
  if (!is.null(content$dims)) {
    return(as_vector(present(x)))
  }
  is_there <- unchecked(x$flag == 2L)
  length <- unchecked(ifelse(is_there, content$length, 0L))
  length$at_most <- content$length
  length$may_grow <- TRUE
  content$length <- length
  content$names <- if (!is.null(content$names)) NA
  if (content$type != "logical") content$tag <- new_tag(selected(is_there, tag_of(content), 1L), 1)
  content
}

#' Give the count that is known to bound another, or `NULL`
#' @param count An integer scalar.
#' @noRd
known_limit <- function(count) {
  while (!is.null(count) && is.null(known_now(count))) count <- count$at_most
  count
}

#' Give the capacity of an array for some length: a number in private memory, or `Inf` on the heap
#' @param length An integer scalar.
#' @param most Number: the greatest in private memory.
#' @noRd
capacity_for <- function(length, most = unit$max_private_length) {
  limit <- known_limit(length)
  if (!is.null(limit) && known_now(limit) <= most) max(pinned(limit), 1) else Inf
}

#' Make an array with room for some elements
#' @param type String.
#' @param length An integer scalar.
#' @param capacity Number, from capacity_for().
#' @noRd
new_array <- function(type, length, capacity = capacity_for(length)) {
  array <- new_variable(type, capacity = capacity)
  emit_instruction("reserve", out = array, args = length$id, node = unit$node)
  array
}

#' Emit the read of an array's element, and give that
#' @param array Number: its variable.
#' @param at An integer scalar.
#' @noRd
emit_load <- function(array, at) {
  id <- new_variable(variable_type(array))
  emit_instruction("load", out = id, args = c(array, at$id))
  scalar(id)
}

#' Emit the assignment of an array's element
#' @param array,at As for emit_load().
#' @param item A scalar.
#' @noRd
emit_store <- function(array, at, item) {
  item <- retyped(item, variable_type(array))
  emit_instruction("store", out = array, args = c(at$id, item$id))
}

#' Emit the code that gives an array a vector's elements
#' @param array Number: its variable.
#' @param x A vector.
#' @noRd
emit_fill <- function(array, x) {
  if (!is.null(x$array) && variable_type(x$array) == variable_type(array)) {
    emit_instruction("copy", out = array, args = c(x$array, x$length$id), node = unit$node)
  } else {
    emit_instruction("reserve", out = array, args = x$length$id, node = unit$node)
    each_element(x, function(item, at) emit_store(array, at, item))
  }
}

#' Make the vector that an array holds
#' @param array Number: its variable.
#' @param length An integer scalar.
#' @param like A vector whose names, dimensions, levels, tag and classes it takes, or `NULL`.
#' @noRd
array_vector <- function(array, length, like = NULL) {
  force(array)
  x <- lazy_vector(variable_type(array), length, function(at) emit_load(array, at), array = array)
  x$is_stable <- unit$capacities[[array]] <= max_short_length
  x$is_known <- FALSE
  for (field in c("names", "dims", "dimnames", "levels", "tag", "classes", "has_lost_dims")) {
    x[[field]] <- like[[field]]
  }
  x
}

#' Keep a vector's elements in an array
#' @param x A vector.
#' @noRd
stored <- function(x) {
  if (!is.null(x$array)) {
    return(x)
  }
  array <- new_variable(x$type, capacity = capacity_for(x$length))
  emit_fill(array, x)
  kept <- like_elements(array_vector(array, x$length, x), x)
  kept$negated <- x$negated
  if (x$is_known && length(x$terms) <= max_terms) {
    kept$is_known <- TRUE
    kept$element <- function(at) if (is_constant(at)) element_of(x, at) else emit_load(array, at)
  }
  kept
}

#' Keep a value in an array if it is a vector of too many terms
#' @param x A value.
#' @noRd
limited <- function(x) {
  if (length(x$terms) > max_terms) stored(x) else x
}

#' Give a value as a name keeps it: a vector is stored, unless it is cheap or long and stable
#' @param x A value.
#' @noRd
as_kept <- function(x) {
  if (x$kind != "vector" || !is.null(x$array)) {
    return(x)
  }
  is_short <- is_constant(x$length) && known_now(x$length) <= max_short_length
  if (!x$is_stable || (is_short && length(x$terms) > 1)) stored(x) else limited(x)
}

#' Emit a loop that no jump leaves
#' @param count An integer scalar: its rounds.
#' @param visit A function of the round's offset, which emits the body.
#' @noRd
emit_each <- function(count, visit) {
  if (is_constant(count) && known_now(count) <= 1) {
    if (known_now(count) == 1) visit(literal(0L))
    return(invisible())
  }
  at <- scalar(new_variable(variable_type(count$id)), FALSE, at_most = count)
  body <- block_of(visit(at))
  emit_instruction("each", out = at$id, args = count$id, body = body, limit = known_limit(count)$id)
}

#' Emit a branch that changes no variable of the user's
#' @param test A logical scalar that is never NA.
#' @param yes,no Expressions that emit each side.
#' @noRd
emit_if <- function(test, yes, no = NULL) {
  if (is_constant(test)) {
    if (known_now(test)) force(yes) else force(no)
  } else {
    body <- block_of(yes)
    other <- block_of(no)
    emit_instruction("if", args = test$id, code = "{1}", body = body, other = other)
  }
  invisible()
}

#' Choose between two scalars, and compute only that one
#' @param test A logical scalar that is never NA.
#' @param type String: the result's.
#' @param yes,no Expressions that give scalars.
#' @noRd
chosen_scalar <- function(test, type, yes, no) {
  if (is_constant(test)) {
    return(retyped(if (known_now(test)) yes else no, type))
  }
  id <- new_variable(type)
  may_be_na <- FALSE
  take <- function(x) {
    x <- retyped(x, type)
    may_be_na <<- may_be_na || x$may_be_na
    emit_move(id, x$id)
  }
  emit_if(test, take(yes), take(no))
  scalar(id, may_be_na)
}

#' Emit a loop over a vector's elements, in order
#' @param x A vector.
#' @param visit A function of an element and its offset, which emits the body.
#' @noRd
each_element <- function(x, visit) {
  if (!is.null(x$pieces)) {
    for (piece in x$pieces) {
      each_element(piece$part, function(item, at) {
        visit(retyped(item, x$type), unchecked(piece$start + at))
      })
    }
  } else if (length(x$dims) == 2 && is.null(x$array)) {
    rows <- x$dims[[1]]
    emit_each(x$dims[[2]], function(column) {
      emit_each(rows, function(row) {
        at <- cell_offset(row, column, rows)
        visit(element_of(x, at), at)
      })
    })
  } else {
    emit_each(x$length, function(at) visit(element_of(x, at), at))
  }
}

#' Emit a loop over the elements of numbers, for a body that needs no offsets
#' @param x A scalar or a vector.
#' @param visit A function of an element, which emits the body.
#' @noRd
each_item <- function(x, visit) {
  if (x$kind == "scalar") {
    visit(x)
  } else if (is.null(x$filter)) {
    each_element(x, function(item, at) visit(item))
  } else {
    each_element(x$filter$mask, function(is_kept, at) {
      emit_if(unchecked(is_kept != 0L), visit(element_of(x$filter$base, at)))
    })
  }
}

#' Make a running total
#' @param first A scalar: its first value.
#' @param type String: its variable's type.
#' @noRd
new_total <- function(first, type = variable_type(first$id)) {
  id <- new_variable(type, "mutable")
  emit_move(id, first$id)
  scalar(id)
}

#' Give the elements of a vector where a mask is not FALSE
#'
#' The array that this fills is dropped again if the result is only summed or counted.
#' @param base A vector.
#' @param mask A logical vector of the same length.
#' @noRd
filtered <- function(base, mask) {
  count <- new_total(literal(0L), variable_type(base$length$id))
  count[c("may_be_na", "at_most")] <- list(FALSE, base$length)
  key <- paste("count", mask$serial)
  length <- recalled(key) %||% remembered(key, {
    each_element(mask, function(item, at) emit_move(count$id, unchecked(count + (item != 0L))$id))
    count
  })
  x <- list(kind = "vector", filter = list(base = base, mask = mask))
  array <- new_array(base$type, length)
  taken <- new_total(literal(0L), variable_type(base$length$id))
  each_item(x, function(item) {
    emit_store(array, taken, item)
    emit_move(taken$id, unchecked(taken + 1L)$id)
  })
  is_small <- length(base$terms) <= max_terms
  c(like_elements(array_vector(array, length), base), if (is_small) x["filter"])
}

#' Give the element of a vector that is recycled to some length
#' @param x A vector that is not empty.
#' @param at,length Integer scalars: an offset, and that length.
#' @noRd
recycled_element <- function(x, at, length) {
  own <- x$length
  if (own$id != length$id) {
    at <- if (is.null(known_now(own))) {
      chosen_scalar(unchecked(at < own), "integer", at, unchecked(at %% own))
    } else if (assured(unchecked(own >= length))) {
      at
    } else {
      unchecked(at %% own)
    }
  }
  element_of(x, at)
}

#' Recycle or cut a value to some length. An empty one gives NA.
#' @param x A value.
#' @param length An integer scalar.
#' @noRd
resized <- function(x, length) {
  x <- as_vector(x)
  if (is_same_count(x$length, length)) {
    x$length <- length
    return(shapeless(x))
  }
  is_filled <- unchecked(x$length > 0L)
  is_sure <- assured(is_filled)
  element <- function(at) {
    if (is_sure) {
      return(recycled_element(x, at, length))
    }
    chosen_scalar(is_filled, x$type, recycled_element(x, at, length), literal(NA))
  }
  value <- like_elements(lazy_vector(x$type, length, element, list(apart(x), x$length)), x)
  if (!is_sure) value$is_positive <- value$up_to <- NULL
  value
}

#' Take the names and dimensions from a value
#' @param x A value.
#' @noRd
shapeless <- function(x) {
  x$names <- x$dims <- x$dimnames <- x$has_lost_dims <- NULL
  x
}

#' Make a vector of one value
#' @param item A scalar.
#' @param length An integer scalar.
#' @noRd
filled_vector <- function(item, length) {
  like_elements(lazy_vector(item$type, length, function(at) item, list(item)), item)
}

#' Make the vector of the positions from 1 to a count
#' @param count An integer scalar.
#' @noRd
positions_to <- function(count) {
  lazy_vector("integer", count, position_at, is_positive = TRUE, up_to = count, is_range = TRUE)
}
