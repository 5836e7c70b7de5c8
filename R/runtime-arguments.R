# Checks of arguments. Each gives its argument in a plain form, or raises an error that names it.

`%||%` <- function(x, otherwise) {
  if (is.null(x)) otherwise else x
}

#' @param name A string: the argument's name.
#' @param expected A string that follows "must be".
#' @param x Any R value: what came instead.
#' @noRd
fail_argument <- function(name, expected, x) {
  fail(
    "argument", "`", name, "` must be ", expected, ", but got ", describe(x), ".",
    fields = list(is_refusal = !startsWith(name, "options("))
  )
}

#' @param x Any R value, given for the argument `name`.
#' @param name A string.
#' @return The strings in UTF-8, without attributes.
#' @noRd
as_strings <- function(x, name) {
  if (!is.null(x) && (!is.character(x) || anyNA(x))) {
    fail_argument(name, "a character vector without NA", x)
  }
  as_utf8(as.character(unclass(x)))
}

#' Whether the stored values are what the object means, as they are not for factors or dates
#' @param x An atomic vector with a class. C code calls this.
#' @noRd
holds_numbers <- function(x) {
  (is.numeric(x) || !is.numeric(unclass(x))) && length(x) == length(unclass(x))
}

#' @param x Any R value.
#' @param least A number.
#' @return `x` as doubles if it holds only whole numbers from `least` to 2^53, otherwise `NULL`.
#' @noRd
as_counts <- function(x, least) {
  if (!is.atomic(x) || !is.numeric(x)) {
    return(NULL)
  }
  x <- as.double(x)
  if (!anyNA(x) && all(x >= least & x <= 2^53 & x == floor(x))) x
}

#' @param x Any R value, given for the argument `name`.
#' @param kind A string: the kind of live handle that it must be.
#' @param name A string.
#' @noRd
as_handle <- function(x, kind, name) {
  if (handle_kind(x) != kind) fail_argument(name, paste0("a cl_", kind), x)
  check_live(x, name)
  x
}

#' @param x Any R value, given for the argument `name`.
#' @param name A string.
#' @param least,most Numbers.
#' @noRd
as_whole_number <- function(x, name, least = 0, most = 2^53) {
  count <- as_counts(x, least)
  if (length(count) != 1 || count > most) {
    range <- if (most < 2^53) sprintf("to %.0f", most) else "up"
    fail_argument(name, paste("one whole number from", least, range), x)
  }
  count
}

#' @param x Any R value, given for the argument `name`.
#' @param name A string.
#' @noRd
as_flag <- function(x, name) {
  if (!isTRUE(x) && !isFALSE(x)) fail_argument(name, "TRUE or FALSE", x)
  isTRUE(x)
}

#' @param x Any R value, given for the argument `name`.
#' @param name A string.
#' @param choices A character vector.
#' @noRd
as_choice <- function(x, name, choices) {
  if (!is_string(x) || !valid_text(x) %in% choices) {
    fail_argument(name, paste("one of", quoted(choices, "\"")), x)
  }
  as.vector(x)
}

#' As as_choice(), where the start of one choice will do, as in base R
#' @param x,name,choices As for as_choice().
#' @noRd
as_abbreviated_choice <- function(x, name, choices) {
  as_choice(if (is_string(x)) c(choices[pmatch(x, choices, 0)], x)[[1]] else x, name, choices)
}

#' As match.arg(): all of the choices stand for the first
#' @param x,name,choices As for as_choice().
#' @noRd
as_first_choice <- function(x, name, choices) {
  as_abbreviated_choice(if (identical(x, choices)) choices[[1]] else x, name, choices)
}

#' @param x Any R value, given for the argument `name`.
#' @param name A string.
#' @param frame An environment: where a function's name is looked up.
#' @noRd
as_function <- function(x, name, frame) {
  if (is_string(x) && nzchar(x)) {
    x <- get0(as_utf8(x), frame, "function") %||%
      fail("argument", "`", name, "` is ", quoted(x), ", but no function has that name here.")
  }
  if (!is.function(x)) fail_argument(name, "a function or its name", x)
  x
}

#' @param names A character vector: arguments of the caller that have no default.
#' @noRd
check_given <- function(names) {
  for (name in names) {
    if (eval(call("missing", as.name(name)), parent.frame())) fail_missing(name)
  }
}

#' @param x A whole number.
#' @return It as an integer if it fits, as R gives a length or a position.
#' @noRd
whole_or_double <- function(x) {
  if (abs(x) <= .Machine$integer.max) as.integer(x) else x
}
