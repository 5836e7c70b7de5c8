# Expects each partial derivative of a call, in the variables of `at`, to be base R's differences.
expect_partials <- function(call, at, second = FALSE) {
  f <- eval(bquote(function(at) sum(with(at, .(call)))))
  in_base <- function(x) eval(call, relist(x, at), asNamespace("stats"))
  expected <- colSums(differences(in_base, unlist(at), 1e-6))
  found <- tryCatch(unlist(cl_grad(f)(at), use.names = FALSE), error = conditionMessage)
  testthat::expect_equal(found, expected, tolerance = 1e-6, label = deparse1(call))
  if (second) {
    joined <- function(x) f(relist(x, at))
    expected <- differences(function(x) unlist(cl_grad(f)(relist(x, at))), unlist(at))
    found <- unname(cl_hessian(joined)(unlist(at)))
    testthat::expect_equal(found, unname(expected), tolerance = 1e-6, label = deparse1(call))
  }
}

test_that("arithmetic and the special functions have their derivatives", {
  skip_without_fp64()
  at <- list(x = c(0.2, 0.45, 0.7), y = c(1.3, 2.2, 3.9))
  expect_partials(quote(x / y - x^y + x^2 * exp(-y) + y %% x + pmax(x, 0.5) + log(x, y)), at)
  skip_on_cran()
  for (call in expression(
    sqrt(x) + expm1(x) + log(x) + log10(y) + log2(y) + log1p(y) + atan2(x, y) + abs(x - 0.5),
    cos(x) + sin(y) + tan(x) + cospi(y) + sinpi(x) + tanpi(y),
    cosh(x) + sinh(y) + tanh(x) + acos(x) + 2 * asin(x) + atan(y) + acosh(y) + asinh(x) + atanh(x),
    gamma(x) + lgamma(y) + digamma(x) + trigamma(y), beta(x, y) + lbeta(y, x),
    choose(y + 3, 2) + lchoose(y + 3, 3) + psigamma(x, 1), besselI(x, 1.5, TRUE) + besselK(y, 0.7)
  )) {
    expect_partials(call, at)
  }
})

families <- list(
  norm = list(mean = 0.3, sd = 1.4), lnorm = list(meanlog = 0.3, sdlog = 1.4),
  logis = list(location = 0.3, scale = 1.4), cauchy = list(location = 0.3, scale = 1.4),
  exp = list(rate = 1.4), unif = list(min = -1, max = 5), weibull = list(shape = 1.7, scale = 2),
  gamma = list(shape = 1.7, rate = 2), gamma = list(shape = 0.4, scale = 2), chisq = list(df = 3),
  beta = list(shape1 = 2, shape2 = 3), t = list(df = 4.5), f = list(df1 = 3, df2 = 7),
  pois = list(lambda = 2.5), geom = list(prob = 0.3), binom = list(prob = 0.3),
  nbinom = list(size = 2.5, prob = 0.3), nbinom = list(size = 2.5, mu = 4)
)

test_that("the distributions have their derivatives", {
  skip_without_fp64()
  skip_on_cran()
  for (k in some_of(seq_along(families), 1 / 2)) {
    family <- names(families)[[k]]
    is_discrete <- family %in% c("pois", "geom", "binom", "nbinom")
    values <- if (family == "beta") c(0.1, 0.5, 0.9) else c(if (family == "t") -3 else 0.2, 0.9, 4)
    check <- function(kind, x, ..., fixed = NULL) {
      at <- c(if (!is_discrete) list(x = x), families[[k]][setdiff(names(families[[k]]), fixed)])
      arguments <- c(sapply(setdiff(names(at), "x"), as.name), families[[k]][fixed], list(...))
      first <- if (is_discrete) c(0, 2, 5) else quote(x)
      size <- if (family == "binom") list(size = 7)
      expect_partials(as.call(c(as.name(paste0(kind, family)), list(first), arguments, size)), at)
    }
    # Each family takes one scale and one tail, and these go round.
    is_odd <- k %% 2 == 1
    fixed <- switch(family, f = c("df1", "df2"), nbinom = "size")
    check("d", values, log = k %% 3 > 0)
    check("p", values, lower.tail = is_odd, log.p = k %% 3 != 1, fixed = fixed)
    if (!is_discrete) {
      p <- c(0.1, 0.8)
      check("q", if (is_odd) log(p) else p, lower.tail = k %% 3 > 0, log.p = is_odd, fixed = fixed)
    }
  }
})

test_that("the shapes of tails have second derivatives, and first ones far out", {
  skip_without_fp64()
  skip_on_cran()
  for (case in list(
    list(quote(pgamma(x, a, lower.tail = FALSE, log.p = TRUE)), list(x = c(0.5, 6), a = 2)),
    list(quote(pbeta(x, a, b)), list(x = c(0.1, 0.8), a = 2, b = 3)),
    list(quote(pt(x, a, log.p = TRUE)), list(x = c(-4, 0, 0.3, 4), a = 3))
  )) {
    expect_partials(case[[1]], case[[2]], second = TRUE)
  }
  shapes <- c(1e-3, 0.5, 30, 1e4, 1e4, 1e6)
  x <- c(0.01, 300, 1e-3, 9900, 1.3e4, 1e6 + 10)
  tail <- function(a) pgamma(x, a, lower.tail = FALSE, log.p = TRUE)
  step <- 1e-5 * pmin(shapes, sqrt(shapes))
  expected <- (tail(shapes + step) - tail(shapes - step)) / (2 * step)
  expect_equal(cl_grad(function(a) sum(tail(a)))(shapes) / expected, rep(1, 6), tolerance = 1e-5)
})
