# Reading and assigning parts of vectors, matrices and lists.

#' @param x A list value.
#' @param member Any R value: what stands in the code for its name or number.
#' @param unit An environment.
#' @param operator A string: `"$"` or `"[["`.
#' @noRd
list_member <- function(x, member, unit, operator = "[[") {
  if (!is_string(member) && is.null(as_counts(member, 1))) {
    refuse(unit, "a member of a list must be named by a constant. Use a matrix.")
  }
  if (!is.null(x$path)) {
    value <- capture(unit, x$env, c(x$path, structure(member, names = operator)))
  } else {
    value <- x$members[member][[1]] %||% nothing
  }
  if (value$kind == "nothing") refuse(unit, "the list has no such member. Give its whole name.")
  value
}

handlers[["$"]] <- function(call, frame) {
  x <- translate(call[[2]], frame)
  if (x$kind != "list") refuse(frame$unit, "`$` needs a list.")
  list_member(x, as.character(call[[3]]), frame$unit, "$")
}

handlers[["["]] <- handlers[["[["]] <- function(call, frame) {
  unit <- frame$unit
  is_strict <- identical(call[[1]], quote(`[[`))
  x <- translate(call[[2]], frame)
  exprs <- as.list(call)[-(1:2)]
  if (any(nzchar(names(exprs)))) {
    refuse(unit, "an index takes no further arguments. Leave them out.")
  }
  if (x$kind == "list") {
    return(list_part(x, exprs, is_strict, frame))
  }
  x <- as_vector(dispatched(x, if (is_strict) "[[" else "[", list(x), frame), unit)
  if (length(exprs) == 2 && !is.null(x$dim)) {
    return(tagged(matrix_part(x, exprs, is_strict, frame), x$tag))
  }
  if (length(exprs) > 2) refuse(unit, "an array of more than two dimensions takes only one index.")
  if (length(exprs) != 1) refuse(unit, "it has the wrong number of indices.")
  vector_part(x, index_value(x, exprs, is_strict, frame), is_strict, unit)
}

#' @param x A list value.
#' @param exprs A list of expressions: the indices.
#' @param is_strict A flag: whether they are in double brackets.
#' @param frame An environment.
#' @noRd
list_part <- function(x, exprs, is_strict, frame) {
  unit <- frame$unit
  if (is_strict && length(exprs) == 1) {
    return(list_member(x, exprs[[1]], unit))
  }
  if (length(exprs) != 2 || is_empty_argument(exprs[2]) || !is_frame(x, unit)) {
    refuse(unit, "a list gives one member at a time. Use `$`.")
  }
  column <- as_vector(list_member(x, exprs[[2]], unit), unit)
  vector_part(column, index_value(column, exprs[1], is_strict, frame), is_strict, unit)
}

#' @param x,is_strict,unit As for element_at().
#' @param index A scalar or a vector.
#' @noRd
vector_part <- function(x, index, is_strict, unit) {
  if (index$kind == "scalar") {
    item <- element_at(x, index, is_strict, unit)
    return(replace(item, "names", list(if (!is_strict) index_names(x, index))))
  }
  check_positive(index, x$length, unit)
  element <- function(at) element_at(x, index$element(at), FALSE, unit)
  tagged(lazy_vector(x$type, index$length, element, list(x, index)), x$tag)
}

#' Stop at an index below 1, which would change the length of a part even if it is never read
#' @param index A vector.
#' @param extent A scalar: the length of what it indexes.
#' @param unit An environment.
#' @noRd
check_positive <- function(index, extent, unit) {
  check <- function(item, at) placed(item, extent, unit)
  if (isTRUE(index$is_range)) {
    last <- paste0("(", index$length$code, " - 1)")
    for (at in c("0", last)) check(index$element(at))
  } else if (!isTRUE(block_of(unit, index$element("at"))$value$is_positive)) {
    each_element(index, unit, check)
  }
}

#' @param x A vector.
#' @param index A scalar.
#' @noRd
index_names <- function(x, index) {
  if (is_literal(index) && isTRUE(index$known() >= 1)) x$names[index$known()]
}

#' @param x A vector.
#' @param argument A list of one expression: its index.
#' @param is_strict A flag: whether it is in double brackets, where a logical is a position.
#' @param frame An environment.
#' @param takes_mask A flag: whether the caller can use a mask that is no longer than `x`.
#' @return A scalar or a vector of positions from 1. Names and exclusions are resolved. If it
#'   `may_be_mask`, it is a mask whenever it is logical in R.
#' @noRd
index_value <- function(x, argument, is_strict, frame, takes_mask = FALSE) {
  unit <- frame$unit
  if (is_empty_argument(argument)) {
    return(lazy_vector("integer", x$length, position_from_one, list(x)))
  }
  if (is_string(argument[[1]])) {
    place <- base::match(argument[[1]], x$names)
    if (is.na(place)) refuse(unit, "the vector has no such name. Use its position.")
    return(literal(place, unit))
  }
  index <- as_numeric_value(translate(argument[[1]], frame), unit)
  is_negated <- is.call(argument[[1]]) && identical(argument[[1]][-2], quote(`-`()))
  if (index$kind == "scalar" && is_negated) {
    index <- all_but(x, operate(unit, "-", list(index)), unit)
  }
  refuse_index_matrix(x, index, unit)
  if (is_strict) {
    return(only_element(index, "the index", unit))
  }
  if (tag_of(index)$least > 1) index else logical_index(x, index, takes_mask, unit)
}

#' Refuse an index that R would read as pairs of a row and a column
#' @param x A vector.
#' @param index A scalar or a vector.
#' @param unit An environment.
#' @noRd
refuse_index_matrix <- function(x, index, unit) {
  are_matrices <- !is.null(x$dim) && !is.null(index$dim) && index$type != "logical"
  if (are_matrices && guarded_answer(unit, function() !isTRUE(index$dim[[2]]$known() != 2))) {
    refuse(unit, "a matrix of two columns cannot index a matrix. Use `m[i, j]` in a loop.")
  }
}

#' Take an index that is logical in R, always or at times
#' @param x A vector.
#' @param index A scalar or a vector.
#' @param takes_mask,unit As for index_value().
#' @noRd
logical_index <- function(x, index, takes_mask, unit) {
  mask <- as_vector(index, unit)
  if (takes_mask && isTRUE(mask$length$known() <= x$length$known())) {
    return(c(index, may_be_mask = TRUE))
  }
  advice <- "Use `ifelse()`, or `if` in a loop"
  if (index$type == "logical") {
    refuse(unit, "the length of a part cannot depend on the data. ", advice, ".")
  }
  fail_if <- function(test) {
    emit_failure(unit, test, "the index is logical in ", shown_expression(unit), ". ", advice)
  }
  # A mask that is all NA, but for a first TRUE, selects just what its numbers do.
  emit_block(unit, paste0("if (", logical_test(unit, index)$code, ")"), block_of(unit, {
    fail_if(paste(mask$length$code, "<", x$length$code))
    each_element(mask, unit, function(item, at) {
      item <- bound(item, unit)
      fail_if(sprintf("!(%s || (%s == 0 && %s == 1))", na_test(item), at, item$code))
    })
  }))
  index
}

#' @param x A vector.
#' @param place A scalar: the position that is left out.
#' @param unit An environment.
#' @noRd
all_but <- function(x, place, unit) {
  place <- bound(operate(unit, "as.integer", list(place)), unit, even_simple = TRUE)
  known <- function() {
    left <- x$length$known() - (x$length$known() >= place$known())
    if (isTRUE(place$known() >= 1) && length(left)) left
  }
  count <- if (is_literal(x$length) && is_literal(place) && !is.null(known())) {
    literal_count(known())
  } else {
    emit_failure(unit, paste(place$code, "< 1"), shown_expression(unit), " leaves out no position")
    count_of(sprintf("%1$s - (%1$s >= %2$s)", x$length$code, place$code), unit, known)
  }
  element <- function(at) {
    code <- sprintf("(int)%1$s + 1 + (%1$s + 1 >= %2$s)", at, place$code)
    scalar(code, "integer", FALSE, is_positive = TRUE)
  }
  as_numeric_value(lazy_vector("integer", count, element, list(x)), unit)
}

#' @param index A scalar.
#' @param extent A scalar.
#' @param unit An environment.
#' @return A list of C for the position `at` from 0, and for whether it `is_inside` and `is_past`
#'   the extent. An index below 1 fails, since it would change the length.
#' @noRd
placed <- function(index, extent, unit) {
  is_positive <- isTRUE(index$is_positive) || (is_literal(index) && !isTRUE(index$known() < 1))
  index <- bound(index, unit)
  code <- operand_of(index)
  is_real <- real_bits[[index$type]] > 0
  if (!is_positive) {
    test <- paste0(code, " < 1", if (!is_real && index$na) paste0(" && ", code, " != NA_int"))
    emit_failure(unit, test, "the index is below 1 in ", shown_expression(unit))
  }
  beyond <- paste0(code, if (is_real) " - 1 >= " else " > ", extent$code)
  within <- if (is_real) {
    paste0(code, " - 1 < ", extent$code)
  } else {
    paste0(code, " >= 1 && ", code, " <= ", extent$code)
  }
  list(at = paste0("(", if (is_real) "(long)", code, " - 1)"), is_inside = within, is_past = beyond)
}

#' @param index,extent Scalars.
#' @return Whether both are constants, and the index is plainly inside.
#' @noRd
is_plainly_inside <- function(index, extent) {
  is_literal(index) && is_literal(extent) &&
    isTRUE(index$known() >= 1 && index$known() < extent$known() + 1)
}

#' @param x A vector.
#' @param index A scalar.
#' @param is_strict A flag: whether reading past the end fails, or gives NA.
#' @param unit An environment.
#' @noRd
element_at <- function(x, index, is_strict, unit) {
  if (is_plainly_inside(index, x$length)) {
    return(x$element(sprintf("%.0f", trunc(index$known()) - 1)))
  }
  place <- placed(index, x$length, unit)
  if (identical(index$up_to, x$length$code)) {
    return(x$element(place$at))
  }
  if (is_strict) {
    emit_failure(unit, place$is_past, "subscript out of bounds in ", shown_expression(unit))
  }
  guarded_element(x, place$is_inside, function() x$element(place$at), unit)
}

#' @param x A vector with `dim`.
#' @param exprs A list of two expressions, which may be empty.
#' @param is_strict A flag: whether they are in double brackets.
#' @param frame An environment.
#' @noRd
matrix_part <- function(x, exprs, is_strict, frame) {
  unit <- frame$unit
  if (any(vapply(exprs, is.character, NA))) {
    refuse(unit, "a row or column of a matrix cannot be chosen by name. Use its position.")
  }
  indices <- lapply(1:2, function(k) {
    index_value(lazy_vector("integer", x$dim[[k]], NULL), exprs[k], is_strict, frame)
  })
  place_in <- function(k, index) {
    place <- placed(index, x$dim[[k]], unit)
    emit_failure(unit, place$is_past, "subscript out of bounds in ", shown_expression(unit))
    place
  }
  element <- function(places) {
    at <- sprintf("(%s + (long)%s * %s)", places[[1]]$at, places[[2]]$at, x$dim[[1]]$code)
    guarded_element(
      x, paste(places[[1]]$is_inside, "&&", places[[2]]$is_inside), function() x$element(at), unit
    )
  }
  along <- which(vapply(indices, `[[`, "", "kind") == "vector")
  if (length(along) == 2) refuse(unit, "a part of a matrix must be an element, a row or a column.")
  fixed <- lapply(
    1:2, function(k) if (!k %in% along) place_in(k, bound(indices[[k]], unit, even_simple = TRUE))
  )
  if (length(along) == 0) {
    return(element(fixed))
  }
  index <- indices[[along]]
  is_whole <- is_empty_argument(exprs[along])
  lazy_vector(x$type, index$length, parts = list(x, index), function(at) {
    own <- if (is_whole) list(at = at, is_inside = "true") else place_in(along, index$element(at))
    element(replace(fixed, along, list(own)))
  })
}

#' @param target A call: the left side of an assignment.
#' @param value Any value.
#' @param frame An environment.
#' @return The value.
#' @noRd
assign_part <- function(target, value, frame) {
  unit <- frame$unit
  operator <- deparse1(target[[1]])
  if (!operator %in% c("[", "[[", "$") || length(target) != 3 || !is.name(target[[2]])) {
    refuse(unit, "only a variable, an element of a vector or a member of a list can be assigned.")
  }
  name <- as.character(target[[2]])
  value <- frozen(value, unit)
  x <- read_name(name, frame)
  if (x$kind == "list") {
    if (is.null(x$members) || operator == "[") {
      refuse(unit, "only a member of a local list can be assigned.")
    }
    x$members[[if (operator == "$") as.character(target[[3]]) else target[[3]]]] <- value
    assign_name(name, x, frame)
    return(value)
  }
  if (operator == "$") refuse(unit, "`$` needs a list.")
  dispatched(x, paste0(operator, "<-"), list(x), frame)
  if (!is.environment(frame$bindings[[name]])) assign_name(name, x, frame)
  assign_elements(
    variable_of(frame, name), as.list(target)[3], operator == "[[", as_numeric_value(value, unit),
    frame
  )
  value
}

#' @param variable An environment.
#' @param argument A list of one expression: the index.
#' @param is_strict A flag: whether it is in double brackets.
#' @param value A scalar or a vector.
#' @param frame An environment.
#' @noRd
assign_elements <- function(variable, argument, is_strict, value, frame) {
  unit <- frame$unit
  widen(variable, replace(value, "na", TRUE), unit, least = 3)
  x <- as_vector(loaded(variable, unit), unit)
  given <- index_value(x, argument, is_strict, frame, value$kind == "scalar")
  index <- frozen(given, unit)
  if (is_strict && index$na) {
    emit_failure(unit, na_test(index), "the index is NA in ", shown_expression(unit))
  }
  assign_at <- function(positions) assign_positions(variable, x, positions, value, unit)
  assign_masked <- function() {
    positions <- lazy_vector("integer", x$length, position_from_one)
    assign_at(operate(unit, "ifelse", list(index, positions, literal(NA, unit))))
  }
  if (is.null(given$may_be_mask)) {
    assign_at(index)
  } else if (index$type == "logical") {
    assign_masked()
  } else {
    emit_branches(frame, logical_test(unit, index)$code, assign_masked(), assign_at(index))
  }
  tag <- tag_variable(variable, unit)
  if (!is.null(tag)) emit_line(unit, tag, " = max(", tag, ", ", tag_of(value)$code, ");")
}

#' Assign a value at some positions of a variable
#' @param variable,unit Environments.
#' @param x A vector: the variable's value.
#' @param index,value Scalars or vectors.
#' @noRd
assign_positions <- function(variable, x, index, value, unit) {
  assign_one <- function(index, item) {
    if (value$kind == "vector" && index$na) {
      test <- paste(value$length$code, "> 1 &&", na_test(index))
      emit_failure(unit, test, "the index is NA in ", shown_expression(unit))
    }
    at <- checked_target(index, x$length, unit)
    line <- paste0(
      element_code(variable, if (!is.null(variable$size)) at$at), " = ",
      retyped(item, x$type, unit)$code, ";"
    )
    emit_effect(unit, if (!is.null(at$is_inside)) paste0("if (", at$is_inside, ") "), line)
  }
  if (index$kind == "scalar") {
    return(assign_one(index, as_scalar(value, unit)))
  }
  if (value$kind == "vector" && value$length$code != index$length$code) {
    test <- sprintf(
      "%1$s == 0 || %2$s %% max((long)%1$s, 1L) != 0", value$length$code, index$length$code
    )
    emit_failure(unit, test, "the replacement has the wrong length in ", shown_expression(unit))
  }
  each_element(index, unit, function(position, at) {
    assign_one(
      position, if (value$kind == "scalar") value else recycled_element(value, at, index$length)
    )
  })
}

#' As in R, an index that is NA assigns nothing
#' @param index,extent Scalars.
#' @param unit An environment.
#' @return A list, as from placed(), without `is_inside` if that is plain.
#' @noRd
checked_target <- function(index, extent, unit) {
  if (is_plainly_inside(index, extent)) {
    return(list(at = sprintf("%.0f", trunc(index$known()) - 1)))
  }
  if (is_literal(index) && isTRUE(index$known() >= 1)) refuse_growth(unit)
  place <- placed(index, extent, unit)
  emit_failure(
    unit, place$is_past, shown_expression(unit), " is past the end, and a vector cannot grow"
  )
  place
}
