# Shapes: what variables must hold for a value. The shape of several values is as wide as they need.
#
# A shape has a `kind`:
#
# * "numbers": see value_shape(). A `length`, or one of the `dims`, is `NULL` if it
#   varies. Then there is a `capacity`;
# * "list": the shapes of its `members`;
# * "fixed": a `content` that is no data, such as a function;
# * "none": NULL, or no value at all;
# * "conflict": the values do not fit one shape, and `why`.
#
# Numbers that are a vector on one way and a column on another have `has_lost_dims`.
#
# It also has the `absences` that may occur, `"null"` and `"unset"`, and the `value` itself if that
# is the same wherever the shape is used.

#' Give the shape of one value
#' @param x A value.
#' @noRd
value_shape <- function(x) {
  switch(x$kind,
    scalar = ,
    vector = list(
      kind = "numbers", value = x, absences = NULL, type = x$type, least = least_rank(x) + 0,
      may_be_na = !isFALSE(x$may_be_na), length = x$length %||% literal(1L), capacity = NULL,
      dims = if (!is.null(x$dims)) c(checked_dims(x)), names = x$names, dimnames = x$dimnames,
      levels = x$levels, classes = x$classes, has_lost_dims = x$has_lost_dims, argument = x$argument
    ),
    nothing = list(kind = "none", value = x, absences = "null"),
    unbound = list(kind = "none", value = NULL, absences = "unset"),
    optional = {
      shape <- if (is.null(x$content)) list(kind = "none") else value_shape(x$content)
      replace(shape, c("value", "absences"), list(x, x$absences))
    },
    dots = ,
    list = if (is.null(x$path)) list_shape(x, lapply(x$members, value_shape)) else fixed_shape(x),
    fixed_shape(x)
  )
}

#' Make the shape of a list
#' @param x A list value, or `NULL`.
#' @param members A list of shapes.
#' @param form A list: the value's `kind`, and whether it `is_frame`.
#' @noRd
list_shape <- function(x, members, form = list(kind = x$kind, is_frame = x$is_frame)) {
  list(kind = "list", value = x, absences = NULL, members = members, form = form)
}

#' Make the shape of a value that has no variables
#' @param x A value.
#' @noRd
fixed_shape <- function(x) {
  list(kind = "fixed", value = x, absences = NULL, content = x)
}

#' Make the shape of values that do not fit one
#' @param ... Strings: why.
#' @noRd
conflict <- function(...) {
  list(kind = "conflict", why = paste0(...))
}

#' Give a shape without the variables of the code that it comes from
#' @param shape A list.
#' @param keeps A function that tells whether a value may stay in it.
#' @noRd
detached <- function(shape, keeps = is_global) {
  if (!is.null(shape$value) && keeps(shape$value)) {
    return(shape)
  }
  shape["value"] <- list(NULL)
  if (shape$kind == "list") shape$members <- lapply(shape$members, detached, keeps)
  if (shape$kind != "numbers") {
    return(shape)
  }
  if_known <- function(count) {
    if (!is.null(count) && !is.null(known_now(count))) scalar(count$id, FALSE)
  }
  if (!is.null(shape$dims)) shape$dims <- lapply(shape$dims, if_known)
  if (!is.null(shape$length)) {
    length <- if_known(shape$length)
    shape[c("length", "capacity")] <- list(length, if (is.null(length)) shape_capacity(shape))
  }
  shape
}

#' Tell whether a value means the same anywhere in the function
#' @param x A value.
#' @noRd
is_global <- function(x) {
  switch(x$kind,
    scalar = !is.null(known_now(x)) && is.null(x$tag),
    vector = isTRUE(x$is_whole_input) && all(vapply(c(x["length"], x$dims), is_global, NA)),
    dots = ,
    list = all(vapply(x$members, is_global, NA)),
    optional = FALSE,
    TRUE
  )
}

#' Give the capacity that a shape of numbers needs
#' @param shape A list.
#' @noRd
shape_capacity <- function(shape) {
  shape$capacity %||% capacity_for(shape$length)
}

#' Give the shape that holds the values of two
#' @param a,b Lists.
#' @noRd
joined_shape <- function(a, b) {
  if (a$kind == "conflict" || (!is.null(a$value) && identical(a$value, b$value))) {
    return(a)
  }
  absences <- c("null", "unset")[c("null", "unset") %in% c(a$absences, b$absences)]
  shape <- if (b$kind == "conflict") {
    b
  } else if (a$kind == "none" || b$kind == "none") {
    # What one round has left may be read after a later one has used its variables again.
    detached(if (a$kind == "none") b else a, function(x) FALSE)
  } else {
    joined_contents(a, b)
  }
  if (shape$kind != "conflict") {
    shape[c("value", "absences")] <- list(NULL, if (length(absences)) absences)
  }
  shape
}

#' Join two shapes that both have contents
#' @param a,b Lists.
#' @noRd
joined_contents <- function(a, b) {
  if (a$kind == "fixed" && identical(a$content, b$content)) {
    return(a)
  }
  opened <- function(shape) {
    if (is.null(shape$content$path)) shape else value_shape(local_list(shape$content))
  }
  a <- opened(a)
  b <- opened(b)
  kinds <- c(a$content$kind %||% a$kind, b$content$kind %||% b$kind)
  if (all(kinds == "numbers")) {
    joined_numbers(a, b)
  } else if (all(kinds == "list")) {
    joined_lists(a, b)
  } else if (any(kinds == "promise" | kinds == "absent")) {
    conflict("is an argument that has no value yet. Assign it before the branch or loop.")
  } else if (any(kinds == "text")) {
    conflict("has other strings, which must be known when compiling. Use numbers.")
  } else if (any(kinds == "function")) {
    conflict("is another function. Call each in its own branch.")
  } else {
    conflict("is a list in one case and not in another. Use another variable.")
  }
}

#' Join the shapes of two lists
#' @param a,b Lists.
#' @noRd
joined_lists <- function(a, b) {
  if (!identical(names(a$members), names(b$members)) || length(a$members) != length(b$members)) {
    return(conflict("is a list with other members. Make it with all of them from the start."))
  }
  members <- Map(joined_shape, a$members, b$members)
  Find(function(shape) shape$kind == "conflict", members) %||% list_shape(NULL, members, a$form)
}

#' Give the count that two shapes share, or `NULL`
#' @param a,b Integer scalars, or `NULL`.
#' @noRd
shared_count <- function(a, b) {
  if (!is.null(a) && !is.null(b) && is_same_count(a, b)) a
}

#' Tell whether a shape's count is the constant 1
#' @param count An integer scalar, or `NULL`.
#' @noRd
is_single_count <- function(count) {
  !is.null(count) && is_literally(count, 1)
}

#' Join the shapes of numbers
#' @param a,b Lists.
#' @noRd
joined_numbers <- function(a, b) {
  length <- shared_count(a$length, b$length)
  problem <- numbers_conflict(a, b, is_single_count(length))
  if (!is.null(problem)) {
    return(problem)
  }
  shared <- function(field, otherwise = NULL) {
    if (identical(a[[field]], b[[field]])) a[[field]] else otherwise
  }
  shape <- list(
    kind = "numbers", value = NULL, absences = NULL, type = widest_of(c(a$type, b$type)),
    least = min(a$least, b$least), may_be_na = any(a$may_be_na, b$may_be_na), length = length,
    capacity = if (is.null(length)) max(shape_capacity(a), shape_capacity(b)), dims = NULL,
    names = shared("names", NA), dimnames = NULL, levels = a$levels,
    classes = shared("classes", joined_classes(a, b)),
    has_lost_dims = c(a$has_lost_dims, b$has_lost_dims)[1],
    argument = shared("argument")
  )
  if (length(a$dims) != length(b$dims)) {
    shape$has_lost_dims <- TRUE
    if (length(c(a$dimnames, b$dimnames)) > 0) shape$names <- NA
  } else if (!is.null(a$dims)) {
    shape[c("dims", "dimnames")] <- list(Map(shared_count, a$dims, b$dims), joined_dimnames(a, b))
  }
  shape
}

#' Say why two shapes of numbers do not fit one, or give `NULL`
#' @param a,b Lists.
#' @param is_single Flag: whether both have length 1.
#' @noRd
numbers_conflict <- function(a, b, is_single) {
  are_named <- all(is.character(a$names), is.character(b$names), length(a$names) == length(b$names))
  if (!identical(a$levels, b$levels)) {
    conflict("is a factor with other levels. Use `as.integer()`.")
  } else if (!is_single && length(a$dims) != length(b$dims) && !is_column_or_vector(a, b)) {
    conflict("has another number of dimensions. Use `as.vector()`, or another variable.")
  } else if (!is_single && are_named && !identical(a$names, b$names)) {
    conflict("is a vector whose names differ. Keep one order, or use `unname()`.")
  }
}

#' Tell whether one shape is a vector, and the other a matrix of one column
#' @param a,b Lists.
#' @noRd
is_column_or_vector <- function(a, b) {
  dims <- c(a$dims, b$dims)
  length(dims) == 2 && is_single_count(dims[[2]])
}

#' Give the dimnames of two shapes, with `NA` for those that differ
#' @param a,b Lists: shapes with as many dimensions.
#' @noRd
joined_dimnames <- function(a, b) {
  if (identical(a$dimnames, b$dimnames)) {
    return(a$dimnames)
  }
  lapply(seq_along(a$dims), function(k) {
    if (identical(a$dimnames[[k]], b$dimnames[[k]])) a$dimnames[[k]] else NA
  })
}

#' Make a value of some shape, with new variables that nothing has set
#' @param shape A list.
#' @noRd
blank_value <- function(shape) {
  if (!is.null(shape$value)) {
    return(shape$value)
  }
  content <- switch(shape$kind,
    numbers = blank_numbers(shape),
    list = c(Filter(length, shape$form), list(members = lapply(shape$members, blank_value))),
    fixed = shape$content
  )
  if (is.null(shape$absences)) {
    content
  } else if (is.null(content) && identical(shape$absences, "null")) {
    nothing
  } else {
    flag <- scalar(new_variable("integer"), FALSE)
    list(kind = "optional", flag = flag, content = content, absences = shape$absences)
  }
}

#' Make numbers of some shape, as blank_value() does
#' @param shape A list.
#' @noRd
blank_numbers <- function(shape) {
  new_count <- function() scalar(new_variable("integer"), FALSE)
  length <- shape$length
  if (is_single_count(length) && is.null(shape$dims)) {
    value <- scalar(new_variable(shape$type), shape$may_be_na)
  } else {
    capacity <- shape_capacity(shape)
    if (is.null(length)) {
      length <- c(new_count(), may_grow = TRUE)
      length$at_most <- if (capacity < Inf) literal_count(capacity)
    }
    value <- array_vector(new_variable(shape$type, capacity = capacity), length)
    if (!is.null(shape$dims)) value$dims <- lapply(shape$dims, function(one) one %||% new_count())
  }
  for (field in c("names", "dimnames", "levels", "classes", "has_lost_dims", "argument")) {
    value[[field]] <- shape[[field]]
  }
  if (shape$least < type_ranks[[shape$type]]) value$tag <- new_tag(new_count(), shape$least)
  value
}

#' Emit the code that gives a blank value's variables another value
#' @param target A value, from blank_value().
#' @param x A value that the shape holds.
#' @param shape A list: that of `target`.
#' @noRd
move_value <- function(target, x, shape) {
  if (!is.null(shape$value) || target$kind == "nothing") {
    return(invisible())
  }
  if (target$kind != "optional") {
    return(move_content(target, x, shape))
  }
  flag <- switch(x$kind, unbound = literal(0L), nothing = literal(1L), x$flag %||% literal(2L))
  emit_move(target$flag$id, flag$id)
  content <- if (x$kind == "optional") x$content else if (is_literally(flag, 2)) x
  if (!is.null(content)) {
    emit_if(unchecked(flag == 2L), move_content(target$content, content, shape))
  }
}

#' Move a value that is there, as move_value() does
#' @param target,x,shape As for move_value().
#' @noRd
move_content <- function(target, x, shape) {
  if (shape$kind == "list") {
    Map(move_value, target$members, members_in(x), shape$members)
  } else if (shape$kind == "numbers") {
    if (!is.null(target$tag)) emit_move(target$tag$id, tag_of(x)$id)
    if (target$kind == "scalar") {
      item <- if (x$kind == "scalar") x else element_of(x, literal(0L))
      return(emit_move(target$id, retyped(item, target$type)$id))
    }
    x <- as_vector(x)
    emit_fill(target$array, x)
    if (is.null(shape$length)) emit_move(target$length$id, x$length$id)
    for (k in seq_along(shape$dims)) {
      if (is.null(shape$dims[[k]])) emit_move(target$dims[[k]]$id, x$dims[[k]]$id)
    }
  }
  invisible()
}
