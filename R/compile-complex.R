# Complex numbers in compiled code. Their arithmetic is that of the table of operations, and
# retyped() refuses one wherever a real is needed.

#' Tell whether a type is a complex one
#' @param type String: a variable's.
#' @noRd
is_pair <- function(type) {
  type == "complex" || type == "complex_float"
}

#' Give the type that stands for one of R's where reals have some type
#' @param type Character vector: R's types.
#' @param real String: that of reals.
#' @noRd
type_with_reals <- function(type, real = unit$real) {
  replace(replace(type, type == "double", real), type == "complex", pair_types[[real]])
}

#' Refuse a complex number where only reals will do
#' @noRd
refuse_complex <- function() {
  refuse("it needs real numbers, but gets complex ones. Use `Re()` or `Mod()`.")
}

# The functions of the prelude that are right for complex numbers. The others are written for reals.
complex_prelude <- c(
  "%x%", "anyNA", "append", "apply", "cumsum", "diff", "Filter", "force", "head", "identical",
  "identity", "invisible", "isFALSE", "isTRUE", "kronecker", "lapply", "length<-", "mapply",
  "Reduce", "replace", "sapply", "setNames", "suppressWarnings", "sweep", "tail"
)

#' Refuse complex arguments of a function of the prelude that does not take them
#' @param name String: the function.
#' @param values A list: its arguments.
#' @noRd
check_takes_complex <- function(name, values) {
  if (any(gathered(values, "type") %in% pair_types) && !startsWith(name, ".") &&
    !name %in% complex_prelude) {
    refuse_complex()
  }
}

#' Define a function that takes a complex number apart, or makes one of a real
#' @param name String: a row of `operations`.
#' @noRd
set_complex_function <- function(name) {
  set_handler(name, function(z) operate(name, z))
}

invisible(lapply(c("Re", "Im", "Mod", "Arg", "Conj"), set_complex_function))

set_handler("as.complex", function(x) shapeless(operate("as.complex", x)))

set_handler("is.complex", function(x) literal(is_numbers(x) && is_pair(x$type)))

# nolint start: object_name_linter.

set_handler("complex", function(length.out = NULL, real = NULL, imaginary = NULL,
                                modulus = NULL, argument = NULL) {
  z <- if (is.null(modulus) && is.null(argument)) {
    operate("complex", real %||% 0, imaginary %||% 0)
  } else {
    operate("*", modulus %||% 1, operate("exp", operate("complex", 0, argument %||% 0)))
  }
  z <- as_vector(shapeless(z))
  least <- if (is.null(length.out)) literal(0L) else as_count(length.out)
  is_empty <- is.null(c(real, imaginary, modulus, argument))
  resized(z, if (is_empty) least else unchecked(max(least, z$length)))
})

# nolint end
