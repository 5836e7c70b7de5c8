# Type tags: which type a value has in R, where branches or rounds have widened its variable.
#
# After `ok <- if (a > 0) a > 1 else 0`, the variable is a real, but R's `ok` may be logical, and so
# a mask, and isTRUE(). Such a value has a `tag`: a scalar for the rank of its type, with the
# `least` that this can be.

# A real in a complex variable counts as complex.
type_ranks <- c(
  logical = 1L, integer = 2L, float = 3L, double = 3L, complex_float = 3L, complex = 3L
)

#' Make a tag
#' @param rank An integer scalar.
#' @param least Number: the least that it can be.
#' @noRd
new_tag <- function(rank, least) {
  unit$has_tags <- TRUE
  scalar(rank$id, FALSE, least = if (is_constant(rank)) known_now(rank) else least)
}

#' Give the least rank that the type of some numbers can have in R
#' @param x A scalar or a vector.
#' @noRd
least_rank <- function(x) {
  if (is.null(x$tag)) type_ranks[[x$type]] else x$tag$least
}

#' Give the rank of the type that some numbers have in R, as a scalar
#' @param x A scalar or a vector.
#' @noRd
tag_of <- function(x) {
  x$tag %||% literal(type_ranks[[x$type]])
}

#' Give the tag of a result that is as wide as the widest of its operands
#' @param operands A list of scalars and vectors.
#' @param type String: the type of the result's variable.
#' @param least Number: the least rank that the result can have.
#' @return A tag, or `NULL` if R's type is always `type`.
#' @noRd
widest_tag <- function(operands, type, least) {
  least <- max(least, vapply(operands, least_rank, 0))
  if (least < type_ranks[[type]]) {
    rank <- literal(as.integer(least))
    for (x in operands) if (!is.null(x$tag)) rank <- unchecked(max(rank, x$tag))
    new_tag(rank, least)
  }
}

#' Give the tag of an operation's result
#' @param row A list: one of `operations`.
#' @param operands,type As for widest_tag().
#' @noRd
operation_tag <- function(row, operands, type) {
  if (row$rule == "number" || row$rule == "modulus") {
    widest_tag(operands[is.na(row$fixed[seq_along(operands)])], type, 2)
  }
}

#' Test whether a real is too large for an integer
#' @param x A scalar.
#' @noRd
overflow_test <- function(x) {
  unchecked(scalar_operation("abs", list(x)) > 2147483647)
}

#' Give the tag of a result that R makes an integer only if its operands are, and it fits one
#' @param operands A list of scalars and vectors.
#' @param extreme A scalar: the result, or its element that may be too large.
#' @noRd
fitting_tag <- function(operands, extreme) {
  tag <- widest_tag(operands, extreme$type, 2)
  if (!is.null(tag)) new_tag(selected(overflow_test(extreme), 3L, tag), 2)
}

#' Make real arithmetic an integer's where its tag says so: NA for an overflow, and no -0
#' @param x A scalar: the result.
#' @param tag A tag.
#' @noRd
integer_result <- function(x, tag) {
  is_lost <- unchecked(na_test(x) | overflow_test(x))
  whole <- selected(is_lost, literal(NA, x$type), scalar_operation("+", list(x, literal(0))))
  selected(unchecked(tag == 3L), x, whole)
}

#' Give the tag of `ifelse()` on a vector, which has the type of the branches that are taken
#'
#' Branches of one type keep it, although R's result is logical if every test is NA.
#' @param test A vector.
#' @param branches A list of two vectors.
#' @noRd
taken_tag <- function(test, branches) {
  least <- min(least_rank(branches[[1]]), least_rank(branches[[2]]))
  if (least == max(type_ranks[gathered(branches, "type")])) {
    return(NULL)
  }
  rank <- new_total(literal(as.integer(least)))
  each_item(test, function(item) {
    item <- as_test(item)
    own <- selected(item$truth, tag_of(branches[[1]]), tag_of(branches[[2]]))
    emit_move(rank$id, unchecked(ifelse(na_test(item), rank, max(rank, own)))$id)
  })
  new_tag(rank, least)
}

#' Test whether a value is numbers whose type in R has a rank in some range
#' @param x A value.
#' @param low,high Integers: the range.
#' @noRd
rank_test <- function(x, low, high = low) {
  if (x$kind == "optional") {
    return(unchecked(x$flag == 2L & rank_test(x$content, low, high)))
  }
  if (!is_numbers(x) || any(!is.null(x$levels), is_pair(x$type), least_rank(x) > high)) {
    return(literal(FALSE))
  }
  if (least_rank(x) >= low && type_ranks[[x$type]] <= high) {
    return(literal(TRUE))
  }
  unchecked(tag_of(x) >= low & tag_of(x) <= high)
}

set_handler("is.logical", function(x) rank_test(x, 1L))
set_handler("is.integer", function(x) rank_test(x, 2L))
set_handler("is.double", function(x) rank_test(x, 3L))
set_handler("is.numeric", function(x) rank_test(x, 2L, 3L))

# Whether the variable is a real, whatever its tag.
set_handler(".is_real", function(x) literal(is_real(as_elements(x)$type)))

# A real that keeps its type in R as a tag. A sum of reals may pass the end of the integers.
set_handler(".widened", function(x) {
  x <- as_scalar(x)
  value <- same_scalar(retyped(x, unit$real))
  value$tag <- widest_tag(list(x), unit$real, 2)
  value
})

# How far a number may be from R's, relatively. Constants are worked out by R itself.
set_handler(".rounding", function(x) {
  literal(if (x$type == "float" && !is_constant(x)) 2^-23 else 0)
})

set_handler(".epsilon", function() literal(if (unit$real == "float") 2^-23 else 2^-52))
