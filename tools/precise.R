# Distributions in 200-bit arithmetic, by the textbook formulas, for accuracy.R. It needs Rmpfr.

precise <- function(x) Rmpfr::mpfr(x, 200)
log_beta <- function(a, b) lgamma(a) + lgamma(b) - lgamma(a + b)
log_choose <- function(n, k) -log(n + 1) - log_beta(k + 1, n - k + 1)
times_log <- function(k, x) k * log(x + (k == 0))

#' Give a negative binomial distribution's chance of success
#' @param size,prob,mu Numbers of Rmpfr, as for dnbinom().
success <- function(size, prob, mu) {
  if (missing(mu)) prob else size / (size + mu)
}

# The logarithm of each density. R divides by the scale, which is `1 / rate` as a double.
log_densities <- list(
  gamma = function(x, shape, rate) {
    y <- precise(Rmpfr::asNumeric(x) / (1 / Rmpfr::asNumeric(rate)))
    (shape - 1) * log(y) - y - lgamma(shape) + log(rate)
  },
  chisq = function(x, df) log_densities$gamma(x, df / 2, precise(0.5)),
  beta = function(x, shape1, shape2) {
    (shape1 - 1) * log(x) + (shape2 - 1) * log1p(-x) - log_beta(shape1, shape2)
  },
  f = function(x, df1, df2) {
    odds <- x * df1 / df2
    df1 / 2 * log(odds) - (df1 + df2) / 2 * log1p(odds) - log_beta(df1 / 2, df2 / 2) - log(x)
  },
  cauchy = function(x, location, scale) -log(pi * scale) - log1p(((x - location) / scale)^2),
  weibull = function(x, shape, scale) {
    z <- precise(Rmpfr::asNumeric(x / scale))
    log(shape / scale) + (shape - 1) * log(z) - z^shape
  },
  binom = function(x, size, prob) log_choose(size, x) + x * log(prob) + (size - x) * log1p(-prob),
  nbinom = function(x, size, ...) {
    p <- success(size, ...)
    size * log(p) + times_log(x, 1 - p) - log(x + size) - log_beta(size, x + 1)
  },
  hyper = function(x, m, n, k) log_choose(m, x) + log_choose(n, k - x) - log_choose(m + n, k)
)

#' Evaluate 1 / (1 + a1 / (1 + a2 / ...)) by Lentz's method
#' @param part A function of n and the cases that have not converged, which gives their a(n).
#' @param count Number: the cases.
continued_fraction <- function(part, count) {
  values <- precise(rep(1, count))
  open <- seq_len(count)
  upper <- values
  lower <- 0 * values
  n <- 0
  while (length(open) > 0) {
    product <- 1
    for (n in n + 1:10) {
      a <- part(n, open)
      lower <- 1 / (1 + a * lower)
      upper <- 1 + a / upper
      product <- product * upper * lower
    }
    values[open] <- values[open] * product
    stays <- abs(Rmpfr::asNumeric(product - 1)) > 1e-24
    open <- open[stays]
    upper <- upper[stays]
    lower <- lower[stays]
  }
  1 / values
}

#' Give the logarithm of the incomplete beta function, or of its complement
#' @param odds,a,b Numbers of Rmpfr: x / (1 - x), and the shapes.
#' @param lower A flag: whether the lower tail is wanted.
log_beta_tail <- function(odds, a, b, lower) {
  swaps <- odds > (a + 1) / (b + 1)
  odds[swaps] <- 1 / odds[swaps]
  total <- a + b
  a <- a + swaps * (b - a)
  b <- total - a
  x <- odds / (1 + odds)
  fraction <- continued_fraction(count = length(x), function(n, at) {
    m <- n %/% 2
    above <- if (n %% 2 == 0) m * (b[at] - m) else -(a[at] + m) * (total[at] + m)
    above * x[at] / ((a[at] + n - 1) * (a[at] + n))
  })
  tail <- a * log(odds) - total * log1p(odds) - log(a) - log_beta(a, b) + log(fraction)
  tail[swaps == lower] <- log1p(-exp(tail[swaps == lower]))
  tail
}

#' Give that of the incomplete gamma function, which a second shape of 1e25 gives to 1e-15
#' @param x,a,lower As for log_beta_tail().
log_gamma_tail <- function(x, a, lower) {
  log_beta_tail(x / 1e25, a, 0 * a + 1e25, lower)
}

# The logarithm of each tail.
log_tails <- list(
  gamma = function(x, shape, rate, lower) log_gamma_tail(x * rate, shape, lower),
  chisq = function(x, df, lower) log_gamma_tail(x / 2, df / 2, lower),
  beta = function(x, shape1, shape2, lower) log_beta_tail(x / (1 - x), shape1, shape2, lower),
  f = function(x, df1, df2, lower) log_beta_tail(x * df1 / df2, df1 / 2, df2 / 2, lower),
  t = function(x, df, lower) {
    tail <- log_beta_tail(df / x^2, df / 2, 0 * df + 0.5, TRUE) - log(precise(2))
    tail[(x > 0) == lower] <- log1p(-exp(tail[(x > 0) == lower]))
    tail
  },
  unif = function(x, min, max, lower) log1p(-(if (lower) max - x else x - min) / (max - min)),
  pois = function(x, lambda, lower) log_gamma_tail(lambda, x + 1, !lower),
  binom = function(x, size, prob, lower) log_beta_tail(prob / (1 - prob), x + 1, size - x, !lower),
  nbinom = function(x, size, ..., lower) {
    p <- success(size, ...)
    log_beta_tail(p / (1 - p), size, x + 1, lower)
  }
)
