# Checks and refusals that the methods for base R's functions share.

#' Check a flag, which may be given as a number, as to R's own functions
#' @param x Any R value, given for the argument `name`.
#' @param name String: the argument that errors name.
#' @noRd
as_option <- function(x, name) {
  if (identical(x, FALSE)) {
    return(x)
  }
  as_flag(if (is.numeric(x) && !is.object(x) && length(x) == 1) as.vector(x != 0) else x, name)
}

#' Check that an argument is one finite number, and give that
#' @param x Any R value, given for the argument `name`.
#' @param name String: the argument that errors name.
#' @noRd
as_finite_number <- function(x, name) {
  x <- as.vector(as_values(x, paste0("`", name, "`")))
  if (length(x) != 1 || !is.finite(x)) fail_argument(name, "one finite number", x)
  x
}

#' Run a call of base R, and give its errors the class of a bad argument
#' @param code An expression: the call, on a user's arguments.
#' @noRd
in_base_terms <- function(code) {
  refuse <- function(error) fail("argument", conditionMessage(error))
  tryCatch(code, simpleError = refuse, subscriptOutOfBoundsError = refuse)
}

#' Refuse an array whose positions do not all fit an integer
#' @param x An array, whose length is checked.
#' @noRd
check_countable <- function(x) {
  if (length(x) > .Machine$integer.max) {
    fail(
      "unsupported", "This takes at most 2^31 - 1 elements, but got ", format_dim(length(x)), "."
    )
  }
}

#' Check that an argument is a count, and drop its fraction as base R does
#' @param x Any R value, given for the argument `name`.
#' @param name String: the argument that errors name.
#' @param maximum Number: the largest count that is taken.
#' @noRd
as_truncated_count <- function(x, name, maximum = 2^53) {
  as_whole_number(trunc(as_finite_number(x, name)), name, 0, maximum)
}

#' Refuse dimensions that no R array can have
#' @param extents A numeric vector: the dimensions of a result.
#' @noRd
check_extents <- function(extents) {
  if (any(extents >= 2^31) || prod(extents) > 2^52) {
    fail("argument", "No R array is as large as ", format_dim(extents), ".")
  }
}

#' Refuse a length that no R vector can have
#' @param length A number: that of a result.
#' @noRd
check_length <- function(length) {
  if (length > 2^52) fail("argument", "No R array is as long as ", format(length), ".")
}

#' Give the plain numbers of a value, or refuse one that has none
#' @param x Any R value: what the user gave.
#' @param label A string that names it in errors.
#' @return A double, integer or logical vector or array, without a class.
#' @param types Character vector: the types of vector that are taken.
#' @noRd
as_values <- function(x, label, types = real_r_types) {
  if (is.double(x) && !is.object(x)) {
    return(x)
  }
  if (is_array(x)) x <- cl_collect(x)
  if (!typeof(x) %in% types || (is.object(x) && !holds_numbers(x))) {
    fail(
      "argument", label, " must be a numeric", if ("complex" %in% types) ", complex",
      " or logical vector or array, but got ", describe(x), ".", fields = list(is_refusal = TRUE)
    )
  }
  if (!is.object(x)) {
    return(x)
  }
  values <- if (inherits(x, "integer64")) {
    .Call(ffi_decode, .Call(ffi_encode, x, "double", label), "double", label, NULL)
  } else {
    unclass(asS4(x, FALSE, FALSE))
  }
  `attributes<-`(values, shape_of(x))
}

#' Refuse what has no device form, so that base R takes the call
#' @param what String: what was tried.
#' @noRd
fail_on_array <- function(what) {
  signal_error(list(
    kind = "unsupported", is_refusal = TRUE,
    message = paste0("`", what, "` has no device form. Use `cl_collect()` first.")
  ))
}

#' Refuse an array that keeps a class, for a function that R has a method of that class for
#' @param x An array or an R value, from as_operand().
#' @noRd
check_classless <- function(x) {
  if (!is.null(attr(x, "r_class"))) fail_on_array(paste("class", attr(x, "r_class")[[1]]))
}

#' Evaluate the subscripts of a call
#' @param ... The subscripts of a call, of which some may be left empty.
#' @return A list of their values, with `empty_subscript` for those.
#' @noRd
subscript_values <- function(...) {
  # The usual cases are spelt out, since eval() is slow.
  if (...length() == 1 || ...length() == 2) {
    first <- if (missing(..1)) empty_subscript else ..1
    if (...length() == 1) {
      return(list(first))
    }
    return(list(first, if (missing(..2)) empty_subscript else ..2))
  }
  frame <- environment()
  lapply(seq_len(...length()), function(k) {
    name <- as.name(paste0("..", k))
    if (eval(call("missing", name), frame)) empty_subscript else eval(name, frame)
  })
}

empty_subscript <- structure(list(), class = "ropencl_empty_subscript")

#' Refuse complex numbers where the device has no form for them
#' @param ... Ignored. C code calls this.
#' @noRd
fail_complex <- function(...) {
  signal_error(list(
    kind = "unsupported", is_refusal = TRUE,
    message = "This has no device form for complex numbers. Use `Re()`, `Mod()` or `cl_collect()`."
  ))
}
