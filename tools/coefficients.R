# Prints the tables of inst/kernels/math that are worked out in higher precision. It needs Rmpfr.
# Usage, from the project's root: Rscript tools/coefficients.R

precise <- function(x) Rmpfr::mpfr(x, 200)
half_turn <- Rmpfr::Const("pi", 200)

#' Print numbers as the members of a C array
#' @param name String: what the array is called.
#' @param values Numbers of Rmpfr.
show_table <- function(name, values) {
  cat(name, ":\n", toString(sprintf("K(%.17e)", Rmpfr::asNumeric(values))), "\n", sep = "")
}

#' Interpolate a function at Chebyshev's points of [-1, 1]
#' @param f A function of numbers of Rmpfr.
#' @param count Number: the points.
#' @return The polynomial's coefficients, from the highest power down.
interpolant <- function(f, count) {
  angles <- half_turn * (seq_len(count) - 0.5) / count
  values <- f(cos(angles))
  times_t <- function(polynomial) c(polynomial[-1], 0)
  before <- c(numeric(count - 1), 1)
  basis <- times_t(before)
  total <- sum(values) / count * before
  for (degree in seq_len(count - 1)) {
    total <- total + 2 * sum(values * cos(degree * angles)) / count * basis
    following <- 2 * times_t(basis) - before
    before <- basis
    basis <- following
  }
  total
}

# (z + 4) * pnorm(-z) * exp(z^2 / 2), as a function of t = (z - 4) / (z + 4).
scaled_tail <- function(t) {
  z <- 4 * (1 + t) / (1 - t)
  (z + 4) * Rmpfr::erfc(z / sqrt(precise(2))) / 2 * exp(z^2 / 2)
}
show_table("tail_coefficients, for doubles", interpolant(scaled_tail, 24))
show_table("tail_coefficients, for floats", interpolant(scaled_tail, 11))

counts <- precise(1:9)
show_table("small_peaks", c(precise(0), counts * log(counts) - counts - lgamma(counts + 1)))

# (exp(r) - 1 - r) / r^2, for r within log(2) / 2 of 0.
radius <- log(precise(2)) / 2
exp_rest <- function(t) (expm1(radius * t) - radius * t) / (radius * t)^2
show_table("exp_coefficients", interpolant(exp_rest, 10) / radius^(9:0))
