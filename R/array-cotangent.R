# What derivatives are written with. A *cotangent* is the derivative of one number in each element
# of an array. It is a flat array like that one, or one value that stands for all its elements.

#' Multiply, but give 0 where either factor is 0, even if the other is NA or infinite
#' @param a,b Arrays or R numbers, of one length or of length 1.
#' @noRd
times <- function(a, b) {
  is_constant <- function(x, value) !is_array(x) && isTRUE(x == value)
  if (is_constant(a, 0) || is_constant(b, 0)) {
    0
  } else if (!is_array(a) && !is_array(b)) {
    a * b
  } else if (is_constant(a, 1) || is_constant(b, 1)) {
    if (is_array(a)) a else b
  } else {
    apply_operation("times", list(a, b), result_spec(max(length(a), length(b))))
  }
}

#' Give a cotangent an element for each of an array's, and that array's type
#' @param g A cotangent.
#' @param like An array: the one that it is for.
#' @noRd
in_full <- function(g, like) {
  if (!is_array(g)) {
    return(filled_like(like, length(like), g))
  }
  recycled(cast(g, cl_type(like)), length(like))
}

#' Give an array's values as a constant, which no derivative goes through
#' @param x An array.
#' @noRd
held_constant <- function(x) {
  if (is.null(session$levels)) x else apply_operation("constant", list(x))
}

#' Add up rows or columns, as one dot product if they come from times()
#' @param x,count,of_rows As for reduction_of().
#' @noRd
summed <- function(x, count, of_rows) {
  if (count == length(x)) {
    return(flat(x))
  }
  origin <- origin_of(x)
  factors <- if (identical(origin$primitive$name, "times") && !is.complex(x)) origin$arguments
  is_like <- function(factor) is_array(factor) && cl_type(factor) == cl_type(x)
  if (length(factors) > 0 && all(vapply(factors, is_like, NA))) {
    reduction_of(rev(factors), "dot", count, of_rows, skips_na = TRUE)
  } else {
    reduction_of(x, "sum", count, of_rows)
  }
}

#' Raise the error for a primitive that has no derivative
#' @param what String: the primitive, as the user knows it.
#' @param argument String: the argument that depends on the parameters, or `NULL`.
#' @noRd
fail_no_derivative <- function(what, argument = NULL) {
  where <- if (!is.null(argument)) paste0(" in `", argument, "`")
  fail("unsupported", what, " has no derivative", where, ". `?cl_grad` lists what has one.")
}
