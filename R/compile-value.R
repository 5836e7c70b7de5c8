# What an R expression becomes in inference. A *value* is a list with a `kind`:
#
# * "scalar": the variable `id`, of a `type`, and whether it `may_be_na`. A logical may have a
#   `truth`: a quicker test that it is TRUE. A position may have its `offset` from 0, and an offset
#   its `cell`. A count may be `at_most` another.
# * "vector": see compile-vector.R.
# * "list": its `members`. One from outside has a `place` and a `path` in their place.
# * "function": the `name` of one of R's; or a `tree`, and the `scope` or `place` that it was made
#   in.
# * "text": `strings` that are known when compiling.
# * "optional": its `content`, or NULL or no value at all, as its `flag` says.
# * "nothing": R's NULL.
# * "unusable": something from outside that has no device form, and `why`.
#
# Scalars and vectors are *numbers*. They may have `names`, which are `NA` if the data decide them;
# a factor's `levels`; a `tag` and `classes`, as in compile-tag.R and compile-class.R; and the value
# that they have `negated`. Positions may say that each `is_positive`, and lies `up_to` a count.

nothing <- list(kind = "nothing")

#' Make a scalar
#' @param id Number: its variable.
#' @param may_be_na Flag.
#' @param ... Further members.
#' @noRd
scalar <- function(id, may_be_na = TRUE, ...) {
  force(id)
  type <- variable_type(id)
  if (unit$roles[[id]] == "constant") may_be_na <- is.na(unit$known[[id]])
  if (type == "long") type <- "integer"
  list(kind = "scalar", id = id, type = type, may_be_na = may_be_na, ...)
}

#' Make a constant scalar
#' @param x One R number or flag.
#' @param type String: its type.
#' @noRd
literal <- function(x, type = type_with_reals(typeof(x))) {
  if (type != "integer" && type != "logical") {
    return(scalar(constant_variable(x, type)))
  }
  key <- paste(type, x)
  unit$constants[[key]] %||% (unit$constants[[key]] <- scalar(constant_variable(x, type)))
}

#' Make a constant count, which may be too large for an integer
#' @param x One whole number.
#' @noRd
literal_count <- function(x) {
  literal(x, if (abs(x) < 2^31) "integer" else "long")
}

#' Give a value as it is, and an R number as a constant
#' @param x A value, or one R number or flag.
#' @noRd
as_value <- function(x) {
  if (is.list(x)) x else literal(x)
}

#' Tell whether a value is a constant scalar
#' @param x A value.
#' @noRd
is_constant <- function(x) {
  x$kind == "scalar" && unit$roles[[x$id]] == "constant"
}

#' Tell whether a value is one particular constant
#' @param x A value.
#' @param number One R number.
#' @noRd
is_literally <- function(x, number) {
  is_constant(x) && isTRUE(unit$known[[x$id]] == number)
}

#' Give a scalar's present R value if it is constant or uniform, and else `NULL`
#' @param x A scalar.
#' @noRd
known_now <- function(x) {
  id <- x$id
  role <- unit$roles[[id]]
  if (role == "constant" || role == "uniform") unit$known[[id]]
}

#' Give a scalar's R value and rely on it, as pinned_variable() does
#' @param x A scalar.
#' @noRd
pinned <- function(x) {
  pinned_variable(x$id)
}

#' Tell whether a test is known to hold, and if so rely on that, but not on its operands
#' @param test A logical scalar.
#' @noRd
assured <- function(test) {
  isTRUE(known_now(test)) && pinned(test)
}

#' Give the R value of a value that must be known when compiling
#' @param x A value.
#' @param what String: its name in a message.
#' @noRd
static_value <- function(x, what) {
  value_on_host(x) %||% refuse(
    what, " must be known when compiling. Use a constant, or a variable from outside the function."
  )
}

#' Give the R value of a flag that must be known when compiling
#' @param x A value.
#' @param name String: the argument.
#' @noRd
static_flag <- function(x, name) {
  isTRUE(as.logical(static_value(as_scalar(x), quoted(name))))
}

#' Tell whether a type is a real one
#' @param type String.
#' @noRd
is_real <- function(type) {
  type == "double" || type == "float"
}

#' Tell whether a value is a scalar or a vector
#' @param x A value.
#' @noRd
is_numbers <- function(x) {
  x$kind == "scalar" || x$kind == "vector"
}

#' Convert a scalar to a type, and keep NA
#' @param x A scalar.
#' @param type String.
#' @noRd
retyped <- function(x, type) {
  if (x$type == type) {
    return(x)
  }
  if (is_pair(x$type) && !is_pair(type) && type != "logical") refuse_complex()
  is_cast <- !x$may_be_na && is_real(type)
  code <- if (is_cast) paste0("(", type, "){1}") else converted("{1}", x$type, type)
  id <- folded(identity, x$id, type, compute(code, x$id, type, linear = 1L))
  scalar(id, x$may_be_na || (type == "integer" && x$type != "logical"))
}

#' Refuse a value where numbers are needed
#' @param x A value that is no numbers, or a factor.
#' @noRd
refuse_value <- function(x) {
  if (x$kind == "unusable") refuse(x$why)
  if (is_numbers(x)) refuse("it needs numbers, but gets a factor. Use `as.integer()`.")
  noun <- switch(x$kind,
    list = "a list. Use `$` or `unlist()`",
    `function` = "a function. Call it",
    text = paste0(
      "strings", if (!is.null(x$origin)) paste0(", from `", x$origin, "`"),
      ". Use numbers or a factor, or `stop(\"text\")` for a message"
    ),
    "NULL"
  )
  refuse("it needs numbers, but gets ", noun, ".")
}

#' Give the content of an optional value, and stop when running if it is NULL
#' @param x A value.
#' @noRd
present <- function(x) {
  if (x$kind != "optional") {
    return(x)
  }
  fail_if(unchecked(x$flag != 2L), the_call, " has NULL where a value is needed")
  x$content
}

#' Take a value as numbers, where a factor will do
#' @param x A value.
#' @return A scalar, or a vector that has dimensions or whose length is not plainly 1.
#' @noRd
as_elements <- function(x) {
  if (x$kind == "scalar") {
    return(x)
  }
  if (x$kind == "optional" && !identical(x$content$kind, "vector")) {
    return(as_elements(present(x)))
  }
  x <- as_vector(x)
  if (is.null(x$dims) && is_literally(x$length, 1)) first_element(x) else x
}

#' Take a value as numbers that are no factor, as as_elements() does
#' @param x A value.
#' @noRd
as_number <- function(x) {
  if (x$kind != "scalar") x <- as_elements(x)
  if (!is.null(x$levels)) refuse_value(x)
  x
}

#' Give a vector's first element, with the vector's names, levels and classes
#' @param x A vector of length 1.
#' @noRd
first_element <- function(x) {
  item <- element_of(x, literal(0L))
  item$names <- x$names
  item$levels <- x$levels
  item$classes <- x$classes
  item
}

#' Take the one element of a value, and stop when running if it has more or none
#' @param x A value.
#' @param what String: its name in a message.
#' @noRd
only_element <- function(x, what = "the value") {
  x <- as_number(x)
  if (x$kind == "scalar") {
    return(x)
  }
  fail_if(unchecked(x$length != 1L), what, " must have length 1 in ", the_call)
  first_element(x)
}

#' Take the one element of a value, and refuse a vector that is known to have more
#' @param x A value.
#' @noRd
as_scalar <- function(x) {
  x <- as_number(x)
  if (x$kind == "vector" && assured(unchecked(x$length > 1L))) {
    refuse("it needs one value, but gets a vector. Use `any()`, `sum()` or an index.")
  }
  only_element(x)
}

#' Test whether a scalar is NA
#' @param x A scalar.
#' @noRd
na_test <- function(x) {
  if (x$may_be_na) scalar_operation("is.na", list(x)) else literal(FALSE)
}

#' Take a value as a condition
#' @param x A value.
#' @return A logical scalar, with its `truth`.
#' @noRd
as_test <- function(x) {
  x <- retyped(as_scalar(x), "logical")
  if (is.null(x$truth)) x$truth <- if (x$may_be_na) unchecked(x == 1L) else scalar(x$id, FALSE)
  x
}

#' Take a value as a number of elements, and stop when running if it is none
#' @param x A value.
#' @return An integer scalar that is not below 0.
#' @noRd
as_count <- function(x) {
  x <- as_scalar(x)
  if (!is.null(x$count)) {
    return(x$count)
  }
  if (is_constant(x) && isTRUE(known_now(x) >= 0 && known_now(x) <= 2^52)) {
    return(literal_count(trunc(known_now(x))))
  }
  type <- if (is_real(x$type)) counter_type() else "integer"
  limit <- literal(if (type == "long") 2^52 else 2^31)
  is_valid <- if (is_real(x$type)) unchecked(x >= 0L & x < limit) else unchecked(x >= 0L)
  fail_if(unchecked(!is_valid), "invalid length in ", the_call)
  scalar(if (x$type == "integer") x$id else truncated(x, type)$id, FALSE, at_most = x$at_most)
}

#' Give a count as R's `length()` does
#' @param count An integer scalar.
#' @noRd
as_integer_count <- function(count) {
  value <- if (variable_type(count$id) == "integer") {
    scalar(count$id, FALSE, at_most = count$at_most)
  } else if (!is.null(known_now(count))) {
    literal(integer_if_fits(pinned(count)))
  } else {
    scalar(compute("{1} > INT_MAX ? NA_int : (int){1}", count$id, "integer"))
  }
  value$count <- count
  value
}

#' Give the type that can count an element's steps, and so the rounds of any loop that ends
#' @param max_steps Number: the most steps.
#' @noRd
counter_type <- function(max_steps = unit$max_steps) {
  if (max_steps < 2^31 - 2) "integer" else "long"
}
