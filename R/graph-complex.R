# What the operations of graph-table.R do for complex numbers, and those that are only for them.

# R's functions whose code for complex numbers is the function of that name in complex_functions.h.
complex_functions <- c(
  "sqrt", "exp", "log", "log2", "log10", "cos", "sin", "tan", "cosh", "sinh", "tanh", "acos",
  "asin",
  "atan", "acosh", "asinh", "atanh"
)

#' List the code that operations have for complex numbers, by their name and arity
#'
#' In it, {P} is the type of their parts.
#' @noRd
complex_codes <- function() {
  unless_na <- function(name, ...) {
    paste0(
      "r_complex_is_na_{P}({1}) ? NA_{T} : r_complex_", name, "_{P}(", toString(c("{1}", ...)), ")"
    )
  }
  has_nan <- function(z) paste0("isunordered(", z, ".x, ", z, ".y)")
  compared <- function(test) paste(has_nan("{1}"), "||", has_nan("{2}"), "? NA_int :", test)
  c(
    structure(lapply(complex_functions, unless_na), names = paste(complex_functions, 1)),
    `+ 1` = "{1}", `- 1` = "-{1}", `+ 2` = "{1} + {2}", `- 2` = "{1} - {2}",
    `* 2` = "r_complex_multiply_{P}({1}, {2})", `/ 2` = "r_complex_divide_{P}({1}, {2})",
    `square 1` = "r_complex_multiply_{P}(({T})(1, 0), r_complex_multiply_{P}({1}, {1}))",
    `^ 2` = "r_complex_power_{P}({1}, {2})", `log 2` = unless_na("log_base", "{2}"),
    `times 2` = "all({1} == 0) || all({2} == 0) ? ({T})0 : r_complex_plain_product_{P}({1}, {2})",
    `== 2` = compared("{1}.x == {2}.x && {1}.y == {2}.y"),
    `!= 2` = compared("{1}.x != {2}.x || {1}.y != {2}.y"),
    `round 1` = "rint({1})", `round 2` = unless_na("round", "{2}"),
    `signif 2` = unless_na("signif", "{2}"),
    `is.na 1` = has_nan("{1}"), `is.nan 1` = "r_is_nan_{P}({1}.x) || r_is_nan_{P}({1}.y)",
    `is.finite 1` = "r_complex_is_finite_{P}({1})",
    `is.infinite 1` = "r_complex_is_infinite_{P}({1})",
    `ifelse 3` = "{1} == NA_int ? NA_{T} : {1} ? {2} : {3}", `constant 1` = "{1}",
    `as.complex 1` = "{1}", `as.complex_float 1` = "{1}", `Re 1` = "{1}.x", `Im 1` = "{1}.y",
    `abs 1` = "r_complex_modulus_{P}({1})", `Mod 1` = "r_complex_modulus_{P}({1})",
    `Arg 1` = "r_complex_argument_{P}({1})", `Conj 1` = "{1} * ({T})(1, -1)"
  )
}

#' Define the operations that take complex numbers apart and put them together, as they are for
#' reals
#' @noRd
complex_operations <- function() {
  list(
    new_operation("Re", "part", "{1}"), new_operation("Im", "part", "((void){1}, 0)"),
    new_operation("Mod", "part", "fabs({1})"),
    new_operation("Arg", "part", "isnan({1}) ? {1} : {1} >= 0 ? 0 : atan2(({T})0, ({T})-1)"),
    new_operation("Conj", "real", "{1}"), new_operation("complex", "pair", "({T}2)({1}, {2})")
  )
}

# The derivatives of those, and any that differ for complex numbers. A complex number's cotangent is
# the derivative in its real part, plus i times that in the other. It goes back times the conjugate
# of a partial derivative, except through Conj(), where it is conjugated itself.
complex_derivatives <- list(
  Re = expression(x = 1), Im = expression(x = -1i), Conj = expression(x = 1),
  Mod = expression(x = times(Conj(x), 1 / r)), abs = expression(x = times(Conj(x), 1 / r)),
  Arg = expression(x = times(-1i * Conj(x), 1 / Mod(x)^2)), complex = expression(x = 1, y = 1i),
  acosh = expression(x = 1 / sinh(r)), as.complex = expression(x = 1),
  as.complex_float = expression(x = 1)
)

#' Give operations their code for complex numbers
#'
#' One that has none keeps a real type to work in, which a complex operand cannot be converted to.
#' @param operations A list of operations.
#' @noRd
with_complex <- function(operations) {
  codes <- complex_codes()
  lapply(operations, function(operation) {
    operation$complex <- codes[[paste(operation$name, operation$arity)]]
    operation$complex_derivative <- complex_derivatives[[operation$name]]
    if (is.null(operation$derivative)) operation["derivative"] <- list(operation$complex_derivative)
    if (is.null(operation[["complex"]])) operation$domains <- unname(part_types[operation$domains])
    operation
  })
}

#' Give an operation as it is for complex numbers, with that code and its needs in place of a real's
#' @param operation A list: the operation.
#' @noRd
complex_form <- function(operation) {
  if (is.null(operation[["complex"]])) {
    return(operation)
  }
  is_elaborate <- operation$name %in% c(complex_functions, "^", "round", "signif")
  operation[c("builtin", "shortcut")] <- NULL
  operation$real <- operation[["complex"]]
  operation$needs <- if (is_elaborate) "complex_functions.h" else "complex.h"
  if (is_elaborate) operation$weight <- 16
  operation
}

# Versions of R differ on whether the real part of acosh() may be below 0.
acosh_rule <- if (Re(acosh(-2i)) < 0) "#define ACOSH_IS_TURNED_ACOS"
