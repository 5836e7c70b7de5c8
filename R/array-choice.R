#' Choose elementwise, on a device or in R
#'
#' These mask [base::ifelse()], [base::pmin()] and [base::pmax()], which cannot dispatch. With no
#' [cl_array()] among the arguments they call those, and nothing changes.
#'
#' On a device the result has the wider type of `yes` and `no`, whichever is taken. If `test` is an
#' array, both are evaluated. If it is an R value, a branch that it never takes is not, as in R.
#'
#' @param test,yes,no Arrays or R values.
#' @param ... Arrays or R values.
#' @param na.rm A flag: whether to pass over NA.
#' @return An array if one was given, and otherwise what base R gives.
#' @examplesIf cl_available()
#' x <- cl_array(c(-2, NA, 0.5, 3))
#' cl_collect(ifelse(x > 0, x, 0))
#' cl_collect(pmin(x, 1, na.rm = TRUE))
#' @export
ifelse <- or_original("ifelse", function(test, yes, no) {
  if (!missing(test)) {
    if (is_array(test)) {
      return(choose_on_device(test, yes, no))
    }
    # An object's method for the conversion runs only once.
    if (!is.atomic(test)) test <- if (isS4(test)) as(test, "logical") else as.logical(test)
    # A branch is evaluated only if it is taken.
    taken <- if (is.logical(test)) unclass(test) else as.logical(unclass(test))
    takes_yes <- any(taken, na.rm = TRUE)
    if (is_taken_array(takes_yes, missing(yes), yes)) {
      return(choose_on_device(test, yes, no))
    }
    if (is_taken_array(!all(taken, na.rm = TRUE), missing(no), no)) {
      return(choose_on_device(test, if (takes_yes) yes else NA, no)) # nolint
    }
  }
})

#' Tell whether a branch of ifelse() is needed and is an array, evaluating it only if it is needed
#' @param is_taken,is_missing Flags: whether any element takes it, and whether it was left out.
#' @param branch Any R value: `yes` or `no`.
#' @noRd
is_taken_array <- function(is_taken, is_missing, branch) {
  is_taken && !is_missing && is_array(branch)
}

#' Make the array of ifelse()
#' @param test,yes,no Arrays or R values: its arguments.
#' @noRd
choose_on_device <- function(test, yes, no) {
  test <- as_operand(test)
  if (!is_array(test) && all(test != 0, na.rm = TRUE)) no <- NA
  if (missing(yes) || missing(no)) fail_on_array("ifelse() without both `yes` and `no`")
  if (is.null(yes)) fail_argument("yes", "a vector", yes)
  if (is.null(no)) fail_argument("no", "a vector", no)
  spec <- result_spec(length(test), attributes_of(test))
  apply_operation("ifelse", list(test, yes, no), spec)
}

# nolint start: object_name_linter.

#' @rdname ifelse
#' @export
pmin <- or_original("pmin", function(..., na.rm = FALSE) {
  for (x in list(...)) {
    if (is.object(x) && inherits(x, c("cl_array", "cl_sparse"))) {
      return(extreme_of(Find(is_other_matrix, list(...)), "pmin", list(...), na.rm))
    }
  }
})

#' @rdname ifelse
#' @export
pmax <- or_original("pmax", function(..., na.rm = FALSE) {
  for (x in list(...)) {
    if (is.object(x) && inherits(x, c("cl_array", "cl_sparse"))) {
      return(extreme_of(Find(is_other_matrix, list(...)), "pmax", list(...), na.rm))
    }
  }
})

# nolint end

#' Tell whether a value is a matrix on a device that is no array
#' @param x Any R value.
#' @noRd
is_other_matrix <- function(x) {
  inherits(x, "cl_sparse")
}

#' Make the result of pmin() or pmax(). Higher layers have methods for other kinds of matrix.
#' @param x An operand of such a kind, or `NULL`.
#' @param name A string: `"pmin"` or `"pmax"`.
#' @param operands A list, with at least one array.
#' @param skips_na Any R value, given for `na.rm`.
#' @noRd
extreme_of <- function(x, name, operands, skips_na) {
  UseMethod("extreme_of")
}

#' @export
extreme_of.default <- function(x, name, operands, skips_na) { # nolint: object_name_linter.
  skips_na <- as_option(skips_na, "na.rm")
  operands <- lapply(operands, as_operand)
  lengths <- vapply(operands, length, 0)
  length <- common_length(lengths)
  if (length > 0 && any(length %% lengths != 0)) {
    warn_of_recycling("an argument will be fractionally recycled")
  }
  like <- leading_array(operands)
  spec <- result_spec(length, if (lengths[[1]] == length) attributes_of(operands[[1]]))
  if (!is_array(operands[[1]]) && !is_array(operands[[2]])) {
    operands[[1]] <- as_array_like(operands[[1]], like)
  }
  Reduce(function(a, b) apply_operation(name, list(a, b, skips_na), spec), operands)
}
