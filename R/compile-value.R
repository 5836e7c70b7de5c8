# What an R expression becomes in translation. A value is a list with a `kind`:
#
# * "scalar": C `code` of a `type`. `na` says whether it may be NA, and a logical one may have
#   `truth`: a quicker test that it is TRUE. `known()` gives its R value if that can be told when
#   compiling; unless it is a `literal`, asking makes the build depend on captured variables. An
#   integer may be known to be the `length_of` a vector, or to lie from 1 `up_to` that: both are C.
# * "vector": a `type`, a `length` that is a scalar, and `element()`, which gives the scalar at C's
#   position from 0. Nothing is stored. It `is_stable` if no assignment can change its elements, and
#   `is_bounded` unless the data decide its length. A matrix has `dim`, a list of two scalars.
# * "list": named `members`.
# * "function": `fun`, and the `frame` that it was made in if it is a local one.
# * "nothing": R's NULL.
#
# A scalar or a vector may also have a `tag` and `classes`: see compile-tag.R and compile-class.R.

nothing <- list(kind = "nothing")

word_characters <- utf8ToInt(paste(c(letters, LETTERS, 0:9, "_", "."), collapse = ""))

unknown <- function() {
  NULL
}

#' @param code,type Strings.
#' @param na A flag.
#' @param known A function.
#' @param ... Further members.
#' @noRd
scalar <- function(code, type, na = TRUE, known = unknown, ...) {
  list(kind = "scalar", code = code, type = type, na = na, known = known, ...)
}

#' @param type A string.
#' @param length A scalar.
#' @param element A function of a string.
#' @param parts A list of the values that it is made from.
#' @param names A character vector, or `NULL`.
#' @noRd
lazy_vector <- function(type, length, element, parts = list(), names = NULL) {
  holds <- function(name) all(vapply(parts, function(part) !isFALSE(part[[name]]), NA))
  list(
    kind = "vector", type = type, length = length, element = element, names = names,
    is_stable = holds("is_stable"), is_bounded = holds("is_bounded")
  )
}

#' @param x One R number or flag.
#' @param unit An environment: see new_unit().
#' @param type A string.
#' @noRd
literal <- function(x, unit, type = if (is.double(x)) unit$real else typeof(x)) {
  code <- if (is.na(x) && !is.nan(x)) {
    paste0("NA_", c_types[[type]])
  } else if (real_bits[[type]] == 0) {
    sprintf("%d", as.integer(x))
  } else {
    real_literal(as.double(x), type)
  }
  scalar(code, type, is.na(x), function() x, is_literal = TRUE)
}

#' @param x A number.
#' @param type A string: a real type.
#' @noRd
real_literal <- function(x, type) {
  x <- overflowed(x, type)
  if (!is.finite(x)) {
    return(paste0("(", type, ")", sub("INF", "INFINITY", toupper(x), fixed = TRUE)))
  }
  text <- sprintf("%.15g", x)
  # R's own reading of decimals is not exact, so only short ones are trusted.
  if (as.double(text) != x || nchar(text) > 12) text <- sprintf("%.17g", x)
  paste0(text, if (!grepl("[.e]", text)) ".0", if (type == "float") "f")
}

#' @param x A scalar.
#' @return Its code, fit to stand beside an operator.
#' @noRd
operand_of <- function(x) {
  if (is_simple(x)) x$code else paste0("(", x$code, ")")
}

#' @param x A scalar.
#' @noRd
is_simple <- function(x) {
  !anyNA(base::match(utf8ToInt(x$code), word_characters))
}

#' @param x A scalar.
#' @param type A string.
#' @param unit An environment.
#' @noRd
retyped <- function(x, type, unit) {
  if (x$type == type) {
    x
  } else if (is_literal(x) && (real_bits[[type]] > 0 || x$type == "logical")) {
    literal(x$known(), unit, type)
  } else if (!x$na && real_bits[[type]] > 0) {
    scalar(paste0("(", type, ")", operand_of(x)), type, FALSE, x$known)
  } else {
    known <- if (type_ranks[[type]] > type_ranks[[x$type]]) x$known else unknown
    scalar(converted(x$code, x$type, type), type, x$na || type == "integer", known)
  }
}

#' @param x A scalar.
#' @param unit An environment.
#' @param even_simple A flag: whether a variable is copied too, since it may change.
#' @return The same, worked out once, here.
#' @noRd
bound <- function(x, unit, even_simple = FALSE) {
  if (is_literal(x) || isTRUE(x$is_fixed) || (!even_simple && is_simple(x))) {
    return(x)
  }
  name <- fresh_name(unit, "t")
  emit_temporary(unit, x$c_type %||% c_types[[x$type]], name, x$code)
  x[c("code", "is_fixed", "truth")] <- list(name, TRUE, NULL)
  x
}

#' @param code A string: C for a `long` that is not below 0.
#' @param unit An environment.
#' @param known A function.
#' @noRd
count_of <- function(code, unit, known = unknown) {
  bound(scalar(code, "integer", FALSE, known, c_type = "long"), unit)
}

#' @param x A scalar or a vector.
#' @param unit An environment.
#' @noRd
as_vector <- function(x, unit) {
  if (x$kind == "vector") {
    return(x)
  }
  x <- bound(as_numeric_value(x, unit), unit, even_simple = TRUE)
  tagged(lazy_vector(x$type, literal(1L, unit), function(at) x, names = x$names), x$tag)
}

#' @param x Any value.
#' @param unit An environment.
#' @return A scalar, or a vector whose length is not plainly 1.
#' @noRd
as_numeric_value <- function(x, unit) {
  if (x$kind == "vector" && is_literally(x$length, 1)) {
    return(c(x$element("0"), list(names = x$names)))
  }
  if (x$kind != "scalar" && x$kind != "vector") {
    noun <- c(list = "a list", "function" = "a function", nothing = "NULL")[[x$kind]]
    refuse(unit, "it needs numbers, but gets ", noun, ".")
  }
  x
}

#' @param x Any value.
#' @noRd
is_literal <- function(x) {
  isTRUE(x$is_literal)
}

#' @param x A scalar.
#' @param value A number.
#' @noRd
is_literally <- function(x, value) {
  is_literal(x) && isTRUE(x$known() == value)
}

#' @param x Any value.
#' @param unit An environment.
#' @noRd
as_scalar <- function(x, unit) {
  x <- as_numeric_value(x, unit)
  if (x$kind == "vector" && !isTRUE(x$length$known() == 1)) {
    refuse(unit, "it needs one value, but gets a vector. Use `any()`, `sum()` or an index.")
  }
  if (x$kind == "vector") x$element("0") else x
}

#' Take the one element of a value, and stop when running if it has more or none
#' @param x Any value.
#' @param what A string that names it.
#' @param unit An environment.
#' @noRd
only_element <- function(x, what, unit) {
  x <- as_numeric_value(x, unit)
  if (x$kind == "scalar") {
    return(x)
  }
  emit_failure(
    unit, paste(x$length$code, "!= 1"), what, " must have length 1 in ", shown_expression(unit)
  )
  x$element("0")
}

#' @param x A scalar.
#' @param unit An environment.
#' @param what A string that names it.
#' @return Its R value.
#' @noRd
static_value <- function(x, unit, what) {
  x$known() %||% refuse(
    unit, what, " must be known when compiling. Use a constant, or a variable from outside the ",
    "function."
  )
}

#' @param x A scalar.
#' @return C that tests whether it is NA.
#' @noRd
na_test <- function(x) {
  if (real_bits[[x$type]] > 0) paste0("isnan(", x$code, ")") else paste(operand_of(x), "== NA_int")
}
