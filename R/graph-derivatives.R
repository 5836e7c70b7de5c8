# The derivatives of operations, which graph-table.R puts in their rows. graph-scores.R has those of
# the distributions.
#
# An operation's derivative is named R code for each operand: the partial derivative in that
# operand, or `NULL` if there is none. The code uses the operands by those names, and:
#
# * `r`, the operation's result;
# * `times(a, b)`, a product that is 0 if either factor is, whatever the other;
# * `real(a)`, which makes a logical value a real like `r`;
# * `operation(name, ...)`, which applies another row of the table.

# These are constant but for their steps.
flat_operations <- c("floor", "ceiling", "trunc", "round", "signif", "sign", "%/%", "constant")

#' List the derivatives of arithmetic and the special functions
#' @return A list of them, named by the operation. Two of one name differ in their operands.
#' @noRd
basic_derivatives <- function() {
  one <- lapply(expression(
    `+` = 1, `-` = -1, as.double = 1, as.float = 1, square = 2 * x, sqrt = 0.5 / r, exp = r,
    expm1 = exp(x), log = 1 / x, log10 = 1 / (x * log(10)), log2 = 1 / (x * log(2)),
    log1p = 1 / (1 + x), cos = -sin(x), sin = cos(x), tan = 1 + r^2, cospi = -pi * sinpi(x),
    sinpi = pi * cospi(x), tanpi = pi * (1 + r^2), cosh = sinh(x), sinh = cosh(x), tanh = 1 - r^2,
    acos = -1 / sqrt((1 - x) * (1 + x)), asin = 1 / sqrt((1 - x) * (1 + x)), atan = 1 / (1 + x^2),
    acosh = 1 / sqrt((x - 1) * (x + 1)), asinh = 1 / sqrt(1 + x^2), atanh = 1 / ((1 - x) * (1 + x)),
    abs = sign(x), gamma = r * digamma(x), lgamma = digamma(x), digamma = trigamma(x),
    trigamma = psigamma(x, 2)
  ), function(partial) list(x = partial))
  # Operands that tie share the derivative.
  chosen <- expression(
    x = real(!is.na(x) & x == r) / (1 + real(x == y & !is.na(x == y))),
    y = real(!is.na(y) & y == r) / (1 + real(x == y & !is.na(x == y))), skips_na = NULL
  )
  c(one, list(
    `+` = expression(x = 1, y = 1), `-` = expression(x = 1, y = -1), `*` = expression(x = y, y = x),
    times = expression(x = y, y = x), `/` = expression(x = 1 / y, y = -r / y),
    multiply_add = expression(x = y, y = x, z = 1),
    `^` = expression(x = times(y, x^(y - 1)), y = times(r, log(x))),
    `%%` = expression(x = 1, y = -(x %/% y)),
    log = expression(x = 1 / (x * log(base)), base = -r / (base * log(base))),
    atan2 = expression(y = x / (x^2 + y^2), x = -y / (x^2 + y^2)),
    ifelse = expression(test = NULL, yes = test != 0, no = test == 0), pmin = chosen, pmax = chosen,
    beta = expression(a = r * (digamma(a) - digamma(a + b)), b = r * (digamma(b) - digamma(a + b))),
    lbeta = expression(a = digamma(a) - digamma(a + b), b = digamma(b) - digamma(a + b)),
    choose = expression(n = r * (digamma(n + 1) - digamma(n - round(k) + 1)), k = NULL),
    lchoose = expression(n = digamma(n + 1) - digamma(n - round(k) + 1), k = NULL),
    psigamma = expression(x = psigamma(x, deriv + 1), deriv = NULL),
    besselI = expression(
      x = besselI(x, nu + 1, scaled) + (times(nu, 1 / x) - scaled) * r, nu = NULL, scaled = NULL
    ),
    besselK = expression(
      x = (times(nu, 1 / x) + scaled) * r - besselK(x, nu + 1, scaled), nu = NULL, scaled = NULL
    )
  ))
}

#' Give operations their derivatives
#' @param operations A list, from new_operation().
#' @param derivatives A list of derivatives, named by the operation.
#' @noRd
with_derivatives <- function(operations, derivatives) {
  keys <- paste(names(derivatives), lengths(derivatives))
  lapply(operations, function(operation) {
    operation$is_flat <- operation$name %in% flat_operations
    key <- paste(operation$name, operation$arity)
    operation["derivative"] <- derivatives[base::match(key, keys)]
    operation
  })
}
