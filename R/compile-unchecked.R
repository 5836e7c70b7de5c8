# Arithmetic on counts and positions, and tests, as C does them: without NA and without overflow.

#' Define a comparison as C does it, where NaN is unordered and an integer's NA is the least
#' @param name String: an operator that is spelt alike in R and C.
#' @noRd
raw_comparison <- function(name) {
  compare <- get(name, baseenv())
  in_c <- function(x) if (is.na(x) && !is.double(x)) -2^31 else x
  list(code = paste("{1}", name, "{2}"), is_test = TRUE, fold = function(a, b) {
    holds <- compare(in_c(a), in_c(b))
    if (is.na(holds)) name == "!=" else holds
  })
}

# A CPU traps on a division by 0, even if the result is not used.
raw_operations <- c(
  sapply(c("==", "!=", "<", "<=", ">", ">="), raw_comparison, simplify = FALSE),
  list(
    `+` = list(code = "{1} + {2}", fold = function(a, b) a + 0 + b),
    `-` = list(code = "{1} - {2}", fold = function(a, b) a + 0 - b),
    `*` = list(code = "{1} * {2}", fold = function(a, b) (a + 0) * b),
    `%/%` = list(code = "{1} / ({2} > 0 ? {2} : 1)", fold = function(a, b) a %/% max(b, 1)),
    `%%` = list(code = "{1} % ({2} > 0 ? {2} : 1)", fold = function(a, b) a %% max(b, 1)),
    min = list(code = "{1} < {2} ? {1} : {2}", fold = min),
    max = list(code = "{1} > {2} ? {1} : {2}", fold = max),
    `&` = list(code = "{1} && {2}", fold = `&`, is_test = TRUE),
    `|` = list(code = "{1} || {2}", fold = `|`, is_test = TRUE)
  )
)

#' Apply one of `raw_operations`
#' @param name String: which.
#' @param a,b Scalars, or R numbers.
#' @noRd
raw_operation <- function(name, a, b) {
  a <- as_value(a)
  b <- as_value(b)
  if (is_pair(a$type) || is_pair(b$type)) refuse_complex()
  simple <- if (is_constant(a) != is_constant(b)) {
    raw_identity(name, a, b)
  } else {
    raw_tautology(name, a, b)
  }
  if (!is.null(simple)) {
    return(simple)
  }
  operation <- raw_operations[[name]]
  args <- c(a$id, b$id)
  is_long <- any(unit$types[args] == "long")
  type <- if (isTRUE(operation$is_test)) "logical" else if (is_long) "long" else "integer"
  scalar(folded(operation$fold, args, type, compute(operation$code, args, type)), FALSE)
}

#' Give the result of comparing an integer with itself, or else `NULL`
#' @param name String: one of `raw_operations`.
#' @param a,b Scalars.
#' @noRd
raw_tautology <- function(name, a, b) {
  if (a$id == b$id && !is_real(a$type)) {
    switch(name, `==` = , `<=` = , `>=` = literal(TRUE), `!=` = , `<` = , `>` = literal(FALSE))
  }
}

#' Give the result of an operation that its one constant operand decides, or `NULL`
#' @param name String: one of `raw_operations`.
#' @param a,b Scalars.
#' @noRd
raw_identity <- function(name, a, b) {
  is_first <- is_constant(a)
  fixed <- if (is_first) a else b
  other <- if (is_first) b else a
  switch(paste(name, known_now(fixed) + 0),
    `+ 0` = , `* 1` = , `& 1` = , `| 0` = other,
    `* 0` = , `& 0` = , `| 1` = fixed,
    `- 0` = , `%/% 1` = if (!is_first) a,
    `%% 1` = if (!is_first) literal(0L),
    `- 1` = if (!is_first) a$offset
  )
}

#' Choose between two scalars that have both been computed
#' @param test A logical scalar that is never NA.
#' @param yes,no Scalars of one type, or R numbers.
#' @noRd
selected <- function(test, yes, no) {
  yes <- as_value(yes)
  no <- as_value(no)
  if (is_constant(test)) {
    return(if (known_now(test)) yes else no)
  }
  args <- c(test$id, yes$id, no$id)
  type <- if (variable_type(no$id) == "long") "long" else variable_type(yes$id)
  id <- folded(base::ifelse, args, type, compute("{1} ? {2} : {3}", args, type, linear = 2:3))
  scalar(id, yes$may_be_na || no$may_be_na)
}

# Where no operand is a value, these are R's own.
raw_operators <- c(
  sapply(names(raw_operations), simplify = FALSE, function(name) {
    own <- get(name, baseenv())
    function(a, b) {
      if (missing(b)) {
        own(a)
      } else if (is.list(a) || is.list(b)) {
        raw_operation(name, a, b)
      } else {
        own(a, b)
      }
    }
  }),
  list(`!` = function(a) raw_operation("==", a, 0L), ifelse = selected)
)

#' Emit arithmetic on scalars that is written with R's operators
#' @param code Expression, in `raw_operators`. Only comparisons and `ifelse()` may take reals.
#' @noRd
unchecked <- function(code) {
  eval(substitute(code), raw_operators, parent.frame())
}

#' Drop the fraction of a scalar that is known to fit an integer type
#' @param x A scalar.
#' @param type String: `"integer"` or `"long"`.
#' @noRd
truncated <- function(x, type = "integer") {
  if (variable_type(x$id) == type) {
    return(x)
  }
  if (is_pair(x$type)) refuse_complex()
  code <- if (type == "long") "(long){1}" else "(int){1}"
  scalar(folded(trunc, x$id, type, compute(code, x$id, type)), FALSE)
}

#' Tell whether two counts are the same, and rely on that if they are uniform
#' @param a,b Integer scalars.
#' @noRd
is_same_count <- function(a, b) {
  a$id == b$id || (isTRUE(known_now(a) == known_now(b)) && assured(unchecked(a == b)))
}

#' Give R's position for an offset from 0
#' @param at An integer scalar.
#' @noRd
position_at <- function(at) {
  scalar(unchecked(at + 1L)$id, FALSE, offset = at, is_positive = TRUE)
}
