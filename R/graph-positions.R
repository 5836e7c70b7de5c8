# Writes the steps of a plan that give positions. src/graph/position.h says how they are found.

#' Write the lines that give a step's positions
#' @param step A list: the step.
#' @param code String: C for lane `l`. In it {k} is the step's number, and {1} and so on are the
#'   positions that its operands give.
#' @noRd
position_lines <- function(step, code) {
  operands <- paste0("p", step$operands, "[l]", recycle0 = TRUE)
  names(operands) <- seq_along(operands)
  fill_in(
    c("position_t p{k}[LANES];", paste0("EACH_LANE p{k}[l] = ", code, ";")), c(k = step$k, operands)
  )
}

#' Write the lines that count the members of a line. Lanes past the end repeat the last.
#' @param step A list: the step.
#' @param ... Ignored.
#' @noRd
member_lines <- function(step, ...) {
  position_lines(step, "is_full ? MEMBER(l) : min(MEMBER(l), a{k} - 1)")
}

#' Write the lines of a quotient
#' @param step A list: the step.
#' @param ... Ignored.
#' @noRd
quotient_lines <- function(step, ...) {
  position_lines(step, "quotient_of({1}, a{k}, a{k}_1)")
}

#' Write the lines of a remainder
#' @param step A list: the step, whose operands are the dividend and the quotient.
#' @param ... Ignored.
#' @noRd
remainder_lines <- function(step, ...) {
  position_lines(step, "{1} - {2} * a{k}")
}

#' Write the lines of an offset plus a multiple of each operand
#' @param step A list: the step.
#' @param ... Ignored.
#' @noRd
sum_lines <- function(step, ...) {
  places <- seq_along(step$operands)
  terms <- paste0("{", places, "} * a{k}_", places, recycle0 = TRUE)
  position_lines(step, paste(c("a{k}", terms), collapse = " + "))
}

#' Write the lines that give a digit's place in a slice, or 0, and say in `in{k}` whether it has one
#' @param step A list: the step. If the slice `is_spread`, its operands are a quotient and its
#'   dividend.
#' @param ... Ignored.
#' @noRd
slice_lines <- function(step, ...) {
  test <- paste0("{1} - a{k} < a{k}_1", if (step$is_spread) " && {1} * a{k}_2 == {2}")
  c(
    paste0("int in", step$k, "[LANES];"),
    position_lines(step, paste0("(in{k}[l] = ", test, ") ? {1} - a{k} : 0"))
  )
}

#' Write the lines that give a gather's positions
#' @param step A list: the step.
#' @param operands A list of one step, whose values are the positions from 1.
#' @param ... Ignored.
#' @noRd
gather_lines <- function(step, operands, ...) {
  index <- operands[[1]]
  test <- if (index$type == "double") "{v} >= 1 && {v} <= a{k}" else "{v} >= 1 && (uint){v} <= a{k}"
  code <- fill_in(paste(test, "? (position_t){v} - 1 : 0"), c(v = paste0("v", index$k, "[l]")))
  position_lines(step, code)
}
