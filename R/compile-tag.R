# Type tags: which type a value has in R, where its C type is wider.
#
# After `ok <- 0; ok <- a > 0`, the C variable is a double, but R's `ok` is logical, and so it is a
# mask, and may be isTRUE(). Such a value has a `tag`: a list of C `code` for the rank of its type,
# which no later assignment changes, and the `least` that this can be. A driver drops unused tags.

type_ranks <- c(logical = 1, integer = 2, float = 3, double = 3)

#' Give a value's tag, which is a constant if it has none
#' @param x A scalar or a vector.
#' @noRd
tag_of <- function(x) {
  x$tag %||% list(code = as.character(type_ranks[[x$type]]), least = type_ranks[[x$type]])
}

#' Work out a tag here
#' @param code A string: C for a rank.
#' @param least A number: the least rank that it can be.
#' @param unit An environment: see new_unit().
#' @noRd
new_tag <- function(code, least, unit) {
  name <- fresh_name(unit, "tag")
  emit_temporary(unit, "int", name, code)
  unit$has_tags <- TRUE
  list(code = name, least = least)
}

#' Set the tag of a value, and of its elements
#' @param x A scalar or a vector.
#' @param tag A tag, or `NULL` for none.
#' @noRd
tagged <- function(x, tag) {
  if (is.null(tag) && is.null(x$tag)) {
    return(x)
  }
  x[c("tag", "is_literal")] <- list(tag, NULL)
  element <- x$element
  if (x$kind == "vector") x$element <- function(at) tagged(element(at), tag)
  x
}

#' Give the tag of a result that is as wide as the widest of its operands
#' @param operands A list of scalars and vectors.
#' @param type A string: the result's type in C.
#' @param least A number: the least rank that the result can have.
#' @param unit An environment: see new_unit().
#' @return A tag, or `NULL` if R's type is always `type`.
#' @noRd
widest_tag <- function(operands, type, least, unit) {
  tags <- lapply(operands, tag_of)
  least <- max(least, vapply(tags, `[[`, 0, "least"))
  if (least < type_ranks[[type]]) {
    codes <- unique(c(least, vapply(tags, `[[`, "", "code")))
    new_tag(Reduce(function(a, b) sprintf("max(%s, %s)", a, b), codes), least, unit)
  }
}

#' Give the tag of an operation's result
#' @param row A list: one of `operations`.
#' @param operands,type,unit As for widest_tag().
#' @noRd
operation_tag <- function(row, operands, type, unit) {
  if (row$rule %in% c("number", "real_to_whole")) {
    widest_tag(operands[is.na(row$fixed[seq_along(operands)])], type, 2, unit)
  }
}

#' Give the tag of a result that R makes an integer only if its operands are, and it fits one
#' @param operands A list of scalars and vectors.
#' @param extreme A scalar: the result, or its element that may be too large.
#' @param unit An environment: see new_unit().
#' @noRd
fitting_tag <- function(operands, extreme, unit) {
  tag <- widest_tag(operands, extreme$type, 2, unit)
  if (!is.null(tag)) new_tag(paste(overflow_test(extreme), "? 3 :", tag$code), 2, unit)
}

#' Write C that tests whether a real is too large for an integer
#' @param x A scalar.
#' @noRd
overflow_test <- function(x) {
  sprintf("fabs(%s) > (%s)INT_MAX", x$code, x$type)
}

#' Make real arithmetic an integer's where its tag says so: NA for an overflow, and no -0
#' @param x A scalar: the result.
#' @param tag A tag.
#' @param unit An environment: see new_unit().
#' @noRd
integer_result <- function(x, tag, unit) {
  x <- bound(x, unit)
  code <- sprintf(
    "%1$s == 3 ? %2$s : isnan(%2$s) || %3$s ? NA_%4$s : %2$s + 0", tag$code, x$code,
    overflow_test(x), x$type
  )
  scalar(code, x$type, tag = tag)
}

#' Give the tag of `ifelse()` on a vector, which has the type of the branches that are taken
#'
#' Branches of one type keep it, although R's result is logical if every test is NA.
#' @param test A vector.
#' @param branches A list of two vectors.
#' @param unit An environment: see new_unit().
#' @noRd
taken_tag <- function(test, branches, unit) {
  tags <- lapply(branches, tag_of)
  least <- min(tags[[1]]$least, tags[[2]]$least)
  widest <- max(type_ranks[c(branches[[1]]$type, branches[[2]]$type)])
  if (least == widest) {
    return(NULL)
  }
  tag <- new_tag(least, least, unit)
  # These rounds are free, since whatever reads the result pays for as many.
  at <- fresh_name(unit, "at")
  limit <- sprintf(
    "(%s < %d ? min((long)%s, %.0fL) : 0)", tag$code, widest, test$length$code, unit$max_steps
  )
  emit_block(unit, counting_head(unit, "long", at, limit), block_of(unit, {
    item <- as_test(test$element(at), unit)
    emit_line(unit, sprintf(
      "if (%1$s != NA_int) %2$s = max(%2$s, %1$s ? %3$s : %4$s);", operand_of(item), tag$code,
      tags[[1]]$code, tags[[2]]$code
    ))
  }))
  tag
}

#' Tell whether a value is logical in R
#' @param unit An environment: see new_unit().
#' @param x Any value.
#' @return A logical scalar.
#' @noRd
logical_test <- function(unit, x) {
  if (identical(x$tag$least, 1)) {
    scalar(paste(x$tag$code, "== 1"), "logical", FALSE)
  } else {
    literal(identical(x$type, "logical"), unit)
  }
}

set_handler("is.logical", logical_test)
