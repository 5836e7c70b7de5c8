# Checks and refusals that the methods for base R's functions share.

#' R's own functions take a number for a flag, too
#' @param x Any R value, given for the argument `name`.
#' @param name A string.
#' @noRd
as_option <- function(x, name) {
  if (identical(x, FALSE)) {
    return(x)
  }
  as_flag(if (is.numeric(x) && !is.object(x) && length(x) == 1) as.vector(x != 0) else x, name)
}

#' @param x Any R value, given for the argument `name`.
#' @param name A string.
#' @noRd
as_finite_number <- function(x, name) {
  x <- as.vector(as_values(x, paste0("`", name, "`")))
  if (length(x) != 1 || !is.finite(x)) fail_argument(name, "one finite number", x)
  x
}

#' @param code An expression: a call of base R on a user's arguments, whose errors get a class.
#' @noRd
in_base_terms <- function(code) {
  refuse <- function(error) fail("argument", conditionMessage(error))
  tryCatch(code, simpleError = refuse, subscriptOutOfBoundsError = refuse)
}

#' @param x An array.
#' @noRd
check_countable <- function(x) {
  if (length(x) > .Machine$integer.max) {
    fail(
      "unsupported", "This takes at most 2^31 - 1 elements, but got ", format_dim(length(x)), "."
    )
  }
}

#' As in base R, a fraction is dropped
#' @param x Any R value, given for the argument `name`.
#' @param name A string.
#' @param most A number.
#' @noRd
as_truncated_count <- function(x, name, most = 2^53) {
  as_whole_number(trunc(as_finite_number(x, name)), name, 0, most)
}

#' @param extents A numeric vector: the dimensions of a result.
#' @noRd
check_extents <- function(extents) {
  if (any(extents >= 2^31) || prod(extents) > 2^52) {
    fail("argument", "No R array is as large as ", format_dim(extents), ".")
  }
}

#' @param length A number: that of a result.
#' @noRd
check_length <- function(length) {
  if (length > 2^52) fail("argument", "No R array is as long as ", format(length), ".")
}
