# Binary search in sorted tables.

#' Count, for each element, the entries of a table that are below it
#' @param x An array: the values to look up.
#' @param table A sorted array or R vector, without NA.
#' @param or_equal A flag: whether entries that are equal to it count too.
#' @noRd
count_below <- function(x, table, or_equal = FALSE) {
  table <- as_array_like(table, x)
  check_countable(table)
  if (length(table) == 0) {
    return(flat(ifelse(is.na(x), NA, 0L)))
  }
  type <- widest_of(c("integer", cl_type(x), cl_type(table)))
  operands <- list(x, cast(table, type), or_equal)
  apply_operation("count_below", operands, result_spec(length(x)))
}

#' Find the interval that each element lies in, as findInterval() does
#' @param x An array: the values to look up.
#' @param breaks An array or an R vector: the ends of the intervals.
#' @param closed,inside,left_open Flags: the options of findInterval().
#' @noRd
intervals <- function(x, breaks, closed, inside, left_open) {
  count <- length(breaks)
  if (anyNA(breaks) || (count > 1 && any(flat_values(breaks)[-1] < flat_values(breaks)[-count]))) {
    fail("argument", "`vec` must be sorted in increasing order, without NA.")
  }
  found <- count_below(x, breaks, !left_open)
  if (closed && count > 0) {
    is_end <- flat(x) == breaks[[if (left_open) 1 else count]]
    found <- ifelse(is_end, if (left_open) 1L else count - 1L, found)
  }
  if (inside && count > 0) ifelse(found == 0L, 1L, pmin(found, count - 1L)) else found
}

#' Drop the attributes of an array or an R vector
#' @param x An array or an R vector: the values, which stay where they are.
#' @noRd
flat_values <- function(x) {
  if (is_array(x)) flat(x) else as.vector(x)
}

# nolint start: object_name_linter.

local({
  method <- function() {
    like <- leading_array(list(x, vec))
    closed <- as_option(rightmost.closed, "rightmost.closed")
    open <- as_option(left.open, "left.open")
    intervals(
      as_array_like(x, like), as_operand(vec), closed, as_option(all.inside, "all.inside"), open
    )
  }
  # Later versions of R have more arguments.
  formals(method, topenv()) <- formals(base::findInterval)
  set_methods("findInterval", 2, method)
})

# nolint end
