# Checks of arguments. Each gives its argument in a plain form, or raises an error that names it.

#' Give a value, or another if it is `NULL`
#' @param x Any R value: the one to prefer.
#' @param otherwise Any R value: the fallback, which is evaluated only if it is needed.
#' @noRd
`%||%` <- function(x, otherwise) {
  if (is.null(x)) otherwise else x
}

#' Raise the error for an argument that is not what it must be
#' @param name String: the argument's name.
#' @param expected String: what was expected, as it follows "must be".
#' @param x Any R value: what came instead.
#' @noRd
fail_argument <- function(name, expected, x) {
  fail(
    "argument", "`", name, "` must be ", expected, ", but got ", describe(x), ".",
    fields = list(is_refusal = !startsWith(name, "options("))
  )
}

#' Check that an argument is strings without NA, or `NULL`
#' @param x Any R value: the argument to check.
#' @param name String: the argument's name, for errors.
#' @return The strings in UTF-8, without attributes.
#' @noRd
as_strings <- function(x, name) {
  if (!is.null(x) && (!is.character(x) || anyNA(x))) {
    fail_argument(name, "a character vector without NA", x)
  }
  as_utf8(as.character(unclass(x)))
}

#' Tell whether an object's stored values are what it means
#'
#' They are not for factors or dates. C code calls this.
#' @param x Atomic vector: an argument that has a class.
#' @noRd
holds_numbers <- function(x) {
  (is.numeric(x) || !is.numeric(unclass(x))) && length(x) == length(unclass(x))
}

#' Read an argument as counts, without raising an error
#' @param x Any R value: the argument to read.
#' @param least Number: the smallest count that is allowed.
#' @return `x` as doubles if it holds only whole numbers from `least` to 2^53, otherwise `NULL`.
#' @noRd
as_counts <- function(x, least) {
  if (!is.atomic(x) || !is.numeric(x)) {
    return(NULL)
  }
  x <- as.double(x)
  if (!anyNA(x) && all(x >= least & x <= 2^53 & x == floor(x))) x
}

#' Check that an argument is a live handle of one kind
#' @param x Any R value: the argument to check.
#' @param kind String: the kind of live handle that it must be.
#' @param name String: the argument's name, for errors.
#' @noRd
as_handle <- function(x, kind, name) {
  if (handle_kind(x) != kind) fail_argument(name, paste0("a cl_", kind), x)
  check_live(x, name)
  x
}

#' Check that an argument is one whole number in a range, and give it as a double
#' @param x Any R value: the argument to check.
#' @param name String: the argument's name, for errors.
#' @param minimum,maximum Numbers: the ends of the range, which are both allowed.
#' @noRd
as_whole_number <- function(x, name, minimum = 0, maximum = 2^53) {
  count <- as_counts(x, minimum)
  if (length(count) != 1 || count > maximum) {
    range <- if (maximum < 2^53) sprintf("to %.0f", maximum) else "up"
    fail_argument(name, paste("one whole number from", minimum, range), x)
  }
  count
}

#' Check that an argument is `TRUE` or `FALSE`
#' @param x Any R value: the argument to check.
#' @param name String: the argument's name, for errors.
#' @noRd
as_flag <- function(x, name) {
  if (!isTRUE(x) && !isFALSE(x)) fail_argument(name, "TRUE or FALSE", x)
  isTRUE(x)
}

#' Check that an argument is one of some strings
#' @param x Any R value: the argument to check.
#' @param name String: the argument's name, for errors.
#' @param choices Character vector: the strings that are allowed.
#' @noRd
as_choice <- function(x, name, choices) {
  if (!is_string(x) || !valid_text(x) %in% choices) {
    fail_argument(name, paste("one of", quoted(choices, "\"")), x)
  }
  as.vector(x)
}

#' Check a choice that may be abbreviated, as in base R, and give it in full
#' @param x,name,choices As for as_choice().
#' @noRd
as_abbreviated_choice <- function(x, name, choices) {
  as_choice(if (is_string(x)) c(choices[pmatch(x, choices, 0)], x)[[1]] else x, name, choices)
}

#' Check a choice as match.arg() does, where all of the choices stand for the first
#' @param x,name,choices As for as_choice().
#' @noRd
as_first_choice <- function(x, name, choices) {
  as_abbreviated_choice(if (identical(x, choices)) choices[[1]] else x, name, choices)
}

#' Check that an argument is a function or its name, and give the function
#' @param x Any R value: the argument to check.
#' @param name String: the argument's name, for errors.
#' @param frame Environment: where a function's name is looked up.
#' @noRd
as_function <- function(x, name, frame) {
  if (is_string(x) && nzchar(x)) {
    x <- get0(as_utf8(x), frame, "function") %||%
      fail("argument", "`", name, "` is ", quoted(x), ", but no function has that name here.")
  }
  if (!is.function(x)) fail_argument(name, "a function or its name", x)
  x
}

#' Raise an error if the caller lacks a required argument
#' @param names Character vector: arguments of the caller that have no default.
#' @noRd
check_given <- function(names) {
  for (name in names) {
    if (eval(call("missing", as.name(name)), parent.frame())) fail_missing(name)
  }
}

#' Give a count as an integer if it fits, as R gives a length or a position
#' @param x Number: a count or a position, with no fraction.
#' @noRd
integer_if_fits <- function(x) {
  if (abs(x) <= .Machine$integer.max) as.integer(x) else x
}
