# Making vectors and lists, and asking about their shape.

#' @param x Any value, given for a length.
#' @param unit An environment.
#' @return A list of it as a `length`, and whether it `is_bounded`.
#' @noRd
as_length <- function(x, unit) {
  x <- as_scalar(x, unit)
  known <- function() if (isTRUE(x$known() >= 0)) integer_if_fits(trunc(x$known()))
  if (is_literal(x) && isTRUE(known() <= 2^52)) {
    return(list(length = literal_count(known()), is_bounded = known() <= max_local_elements))
  }
  x <- bound(x, unit)
  emit_failure(
    unit, paste0("!(", x$code, " >= 0 && ", x$code, " <= 0x1p52f)"), "invalid length in ",
    shown_expression(unit)
  )
  list(length = count_of(paste0("(long)", x$code), unit, known), is_bounded = FALSE)
}

#' Tell whether a value is a vector whose length is never 1
#' @param x A scalar or a vector, from as_numeric_value().
#' @noRd
is_never_single <- function(x) {
  x$kind == "vector" && (is_literal(x$length) || isTRUE(x$length$is_not_one))
}

#' Give the count that a value stands for: itself if it is one number, and otherwise its length
#' @param x A scalar or a vector, from as_numeric_value().
#' @param unit An environment: see new_unit().
#' @noRd
number_or_length <- function(x, unit) {
  if (x$kind == "scalar") {
    return(x)
  }
  length <- as_integer_count(x$length, unit)
  first <- resized(x, literal(1L, unit), unit)$element("0")
  is_single <- scalar(paste(x$length$code, "== 1"), "logical", FALSE)
  known <- function() if (isTRUE(length$known() != 1)) length$known()
  replace(operate(unit, "ifelse", list(is_single, first, length)), "known", list(known))
}

#' @param count A whole number.
#' @noRd
literal_count <- function(count) {
  scalar(sprintf("%.0f", count), "integer", FALSE, function() count, is_literal = TRUE)
}

#' @param x Any value.
#' @param length A scalar.
#' @param unit An environment.
#' @return A vector of its elements, recycled to that length. An empty one gives NA.
#' @noRd
resized <- function(x, length, unit) {
  x <- as_vector(x, unit)
  element <- function(at) {
    if (is_never_empty(x)) {
      return(recycled_element(x, at, length))
    }
    guarded_element(
      x, paste(x$length$code, "> 0"), function() recycled_element(x, at, length), unit
    )
  }
  tagged(lazy_vector(x$type, length, element, list(x)), x$tag)
}

#' @param x A vector.
#' @param test A string of C.
#' @param element A function that gives a scalar, whose code must run only if the test holds.
#' @param unit An environment.
#' @return That scalar, or else NA.
#' @noRd
guarded_element <- function(x, test, element, unit) {
  block <- block_of(unit, element())
  missing <- literal(NA, unit, x$type)$code
  if (length(block$lines) == 0) {
    return(scalar(paste(test, "?", operand_of(block$value), ":", missing), x$type, tag = x$tag))
  }
  name <- fresh_name(unit, "t")
  emit_temporary(unit, c_types[[x$type]], name, missing)
  block$lines <- c(block$lines, paste0(unit$indent, "  ", name, " = ", block$value$code, ";"))
  emit_block(unit, paste0("if (", test, ")"), block)
  scalar(name, x$type, is_fixed = TRUE, tag = x$tag)
}

# nolint start: object_name_linter.

set_handler("rep_len", function(unit, x, length.out) {
  size <- as_length(length.out, unit)
  replace(resized(x, size$length, unit), "is_bounded", size$is_bounded)
})

set_handler("seq_len", function(unit, length.out) {
  size <- as_length(length.out, unit)
  lazy_vector("integer", size$length, position_from_one, list(size))
})

set_handler("seq_along", function(unit, along.with) {
  x <- as_vector(along.with, unit)
  lazy_vector("integer", x$length, position_from_one, list(x["is_bounded"]))
})

# nolint end

#' @param at A string: C for a position from 0.
#' @noRd
position_from_one <- function(at) {
  scalar(paste0("(int)", at, " + 1"), "integer", FALSE, is_positive = TRUE)
}

set_handler(":", function(unit, from, to) {
  ends <- lapply(list(from, to), function(x) bound(as_scalar(x, unit), unit, even_simple = TRUE))
  from <- ends[[1]]
  known <- function() {
    span <- ends[[2]]$known() - as.double(from$known())
    if (isTRUE(abs(span) < 2^52)) integer_if_fits(floor(abs(span) + 1 + 2^-23))
  }
  is_constant <- all(vapply(ends, is_literal, NA)) && !is.null(known())
  if (is_constant) {
    count <- literal_count(known())
    step <- if (from$known() <= ends[[2]]$known()) "1" else "-1"
  } else {
    count <- range_length(ends, unit, known)
    sign <- paste(operand_of(from), "<=", operand_of(ends[[2]]), "? 1 : -1")
    step <- bound(scalar(sign, "integer"), unit)$code
  }
  type <- range_type(ends, unit)
  first <- operand_of(
    if (type == "integer") operate(unit, "as.integer", list(from)) else retyped(from, type, unit)
  )
  element <- function(at) {
    scalar(sprintf("%s + (%s)%s * %s", first, c_types[[type]], at, step), type, FALSE)
  }
  is_bounded <- is_constant && known() <= max_local_elements
  range <- lazy_vector(type, count, element, list(list(is_bounded = is_bounded)))
  c(tagged(range, if (type != "integer") range_tag(ends, unit)), is_range = TRUE)
})

#' Give the tag of a real range, which in R is integer if it starts at a whole number and fits
#' @param ends A list of two scalars.
#' @param unit An environment.
#' @noRd
range_tag <- function(ends, unit) {
  ends <- lapply(ends, as_real_value, unit)
  tests <- c(sprintf("%1$s != trunc(%1$s)", operand_of(ends[[1]])), vapply(ends, overflow_test, ""))
  new_tag(paste(paste(tests, collapse = " || "), "? 3 : 2"), 2, unit)
}

#' @param x A scalar or a vector.
#' @noRd
is_never_empty <- function(x) {
  x$kind == "scalar" || isTRUE(x$is_range) || (is_literal(x$length) && x$length$known() > 0)
}

#' @param ends A list of two scalars.
#' @param unit An environment.
#' @param known A function.
#' @noRd
range_length <- function(ends, unit, known) {
  codes <- vapply(ends, operand_of, "")
  message <- paste("NA/NaN argument, or too long a range, in", shown_expression(unit))
  if (all(real_bits[c(ends[[1]]$type, ends[[2]]$type)] == 0)) {
    for (x in ends) if (x$na) emit_failure(unit, na_test(x), message)
    return(count_of(sprintf("(long)abs((long)%s - %s) + 1", codes[[2]], codes[[1]]), unit, known))
  }
  span <- bound(operate(unit, "abs", list(operate(unit, "-", ends))), unit)$code
  emit_failure(unit, paste0("!(", span, " < 0x1p52f)"), message)
  count_of(paste0("(long)(", span, " + 0x1p-23f) + 1"), unit, known)
}

#' R's is integer if it starts at a whole number, but a type cannot depend on the data
#' @param ends A list of two scalars.
#' @param unit An environment.
#' @noRd
range_type <- function(ends, unit) {
  constants <- lapply(ends, function(x) if (is_literal(x)) x$known())
  is_whole <- real_bits[[ends[[1]]$type]] == 0 ||
    isTRUE(constants[[1]] == round(constants[[1]] %||% 0))
  if (is_whole && isTRUE(all(abs(c(0, unlist(constants))) <= .Machine$integer.max))) {
    "integer"
  } else {
    unit$real
  }
}

handlers[["c"]] <- function(call, frame) {
  unit <- frame$unit
  given <- translate_all(as.list(call)[-1], frame)
  if (any(c("use.names", "recursive") %in% names(given))) {
    refuse(unit, "it takes no options. Use `unname()`.")
  }
  parts <- lapply(Filter(function(x) x$kind != "nothing", given), as_vector, unit)
  if (length(parts) == 0) {
    return(nothing)
  }
  sizes <- vapply(
    parts, function(x) static_value(x$length, unit, "the length of what is joined"), 0
  )
  stand_ins <- Map(function(x, size) structure(raw(size), names = x$names), parts, sizes)
  type <- widest_of(vapply(parts, `[[`, "", "type"))
  ends <- cumsum(sizes)
  element <- function(at) {
    name <- fresh_name(unit, "t")
    emit_temporary(unit, c_types[[type]], name, "0")
    for (k in which(sizes > 0)) {
      begin <- sprintf("%.0f", ends[[k]] - sizes[[k]])
      test <- if (sizes[[k]] == 1) {
        paste(at, "==", begin)
      } else {
        sprintf("%1$s >= %2$s && %1$s < %3$.0f", at, begin, ends[[k]])
      }
      block <- block_of(
        unit, retyped(parts[[k]]$element(paste0("(", at, " - ", begin, ")")), type, unit)
      )
      line <- paste0(name, " = ", block$value$code, ";")
      if (length(block$lines) == 0) {
        emit_line(unit, "if (", test, ") ", line)
      } else {
        block$lines <- c(block$lines, paste0(unit$indent, "  ", line))
        emit_block(unit, paste0("if (", test, ")"), block)
      }
    }
    scalar(name, type, is_fixed = TRUE)
  }
  names <- names(do.call(c, stand_ins))
  joined <- lazy_vector(type, literal_count(sum(sizes)), element, parts, names)
  dispatched(tagged(joined, widest_tag(parts, type, 1, unit)), "c", given, frame)
}

handlers[["list"]] <- function(call, frame) {
  unit <- frame$unit
  members <- translate_all(as.list(call)[-1], frame)
  if (!all(nzchar(names(members) %||% "")) || anyDuplicated(names(members))) {
    refuse(unit, "each member of a list needs a name of its own. Name them, or use `c()`.")
  }
  frozen(list(kind = "list", members = members), unit)
}

#' @param count A scalar: a length.
#' @param unit An environment.
#' @return The same as an R integer.
#' @noRd
as_integer_count <- function(count, unit) {
  if (is_literal(count)) {
    return(literal(integer_if_fits(count$known()), unit))
  }
  code <- sprintf("%1$s > INT_MAX ? NA_int : (int)%1$s", count$code)
  scalar(code, "integer", known = count$known, length_of = count$code)
}

set_handler("length", function(unit, x) {
  if (x$kind == "list") {
    return(literal(if (is.null(x$path)) length(x$members) else look_at(x, length, unit), unit))
  }
  if (x$kind == "nothing") literal(0L, unit) else as_integer_count(as_vector(x, unit)$length, unit)
})

#' @param x A list value from outside.
#' @param look A function.
#' @param unit An environment.
#' @return What that gives for the list, which must then stay the same.
#' @noRd
look_at <- function(x, look, unit) {
  guarded(unit, function() eval(as.call(list(look, read_path(x$env, x$path))), x$env))
}

#' @param x Any value.
#' @param unit An environment.
#' @noRd
is_frame <- function(x, unit) {
  !is.null(x$path) && look_at(x, is.data.frame, unit)
}

#' @param x Any value.
#' @param k A number.
#' @param unit An environment.
#' @noRd
extent_value <- function(x, k, unit) {
  if (!is_frame(x, unit)) {
    return(if (is.null(x$dim)) nothing else as_integer_count(x$dim[[k]], unit))
  }
  # The length of a column can change without a new build.
  column <- look_at(
    x, function(frame) Position(function(one) is.numeric(one) && !is.matrix(one), frame), unit
  )
  if (k == 2 || is.na(column)) {
    literal(look_at(x, dim, unit)[[k]], unit)
  } else {
    as_integer_count(as_vector(list_member(x, column, unit), unit)$length, unit)
  }
}

set_handler("nrow", function(unit, x) extent_value(x, 1, unit))

set_handler("ncol", function(unit, x) extent_value(x, 2, unit))

set_handler("unname", function(unit, obj) replace(obj, "names", list(NULL)))

set_handler("as.vector", function(unit, x) shapeless(x))

#' @param x Any value.
#' @return The same, without names or dimensions.
#' @noRd
shapeless <- function(x) {
  replace(x, c("names", "dim"), list(NULL))
}

set_handler("rev", function(unit, x) {
  x <- as_vector(x, unit)
  element <- function(at) x$element(paste0("(", x$length$code, " - 1 - ", at, ")"))
  tagged(lazy_vector(x$type, x$length, element, list(x), rev(x$names)), x$tag)
})
