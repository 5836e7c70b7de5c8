test_that("roots, minima and integrals agree with R's within their tolerances", {
  skip_on_cran()
  skip_without_fp64()
  inner <- function(q, from) integrate(function(z) z * q, from, 0)$value
  expect_bodies(tolerance = 1e-4, alist(
    unlist(uniroot(function(z) z^3 - a, c(0, 2))[c("root", "f.root", "iter")]),
    uniroot(function(z, p) exp(z) - p, lower = 0, upper = 0.5, p = n, extendInt = "yes")$root,
    unlist(optimize(function(z) cos(z) - (z - a)^2, c(-1, 3), maximum = TRUE)),
    unlist(optimize(function(z, p) abs(z - p), c(0, 9), p = n, tol = 1e-6)),
    integrate(dgamma, 0, Inf, shape = a / 2)$value, integrate(dnorm, -Inf, a)$value,
    integrate(dexp, a, Inf, rate = n)$value,
    integrate(function(z) exp(-z^2 * a), -Inf, Inf)$value,
    integrate(function(z) 1 / sqrt(z), 0, a)$value,
    integrate(function(p) sapply(p, inner, a), 0, 1)$value
  ))
  # One interval is exact for these degrees, so this checks the rule's constants.
  powers <- cl_function(
    function(k) integrate(function(z) z^k, -1, 1, rel.tol = 1, abs.tol = 9)$value
  )
  expect_like_r(powers(seq(0, 30, 2)), 2 / seq(1, 31, 2), 1e-14)
  expect_cases(a = c(-1, 1), tolerance = 1e-4, alist(
    uniroot(function(z) z^2 - a, c(0, 2))$root, integrate(function(z) sqrt(z + a), 0, 1)$value,
    integrate(function(z) z^a, 0, 1)$value,
    optim(c(a, 1), function(p) log(p[1])^2 + p[2]^2)$convergence
  ))
})

test_that("optim() takes R's steps, and gives its fields", {
  skip_on_cran()
  skip_without_fp64()
  data <- withr::with_seed(2, rnorm(30, 1, 2))
  banana <- function(p, a) 100 * (p[2] - p[1]^2)^2 + (a - p[1])^2
  slopes <- function(p, a) c(-400 * p[1] * (p[2] - p[1]^2) - 2 * (a - p[1]), 200 * (p[2] - p[1]^2))
  loss <- function(p, a) -sum(dnorm(data * a, p["mu"], exp(p["log_sd"]), log = TRUE))
  fields <- c("par", "value", "counts", "convergence")
  scaled <- list(fnscale = -1, parscale = c(1, 2, 3))
  expect_bodies(tolerance = 1e-4, alist(
    unlist(optim(c(-1.2, 1), banana, a = a)[fields]),
    unlist(optim(c(-1.2, 1), banana, a = a, control = list(maxit = 20))[fields]),
    unlist(optim(c(-1.2, 1), banana, slopes, a = a, method = "BFGS")[fields]),
    unlist(optim(c(mu = 0, log_sd = 0), loss, a = a, method = "BFGS", hessian = TRUE)[c(1, 2, 6)]),
    optim(c(1, 1, 1), function(p) -sum((p - a)^2 * 1:3), method = "BFGS", control = scaled)$par
  ))
  fit <- cl_function(function(a) optim(c(-1.2, 1), banana, cl_grad(banana), a = a, method = "BFGS"))
  found <- fit(c(0.5, 1))
  expect_named(found, c(fields, "message"))
  expect_like_r(found$par, cbind(c(0.5, 1), c(0.25, 1)), 1e-4)
})

test_that("solvers reach what floats can hold", {
  array_types_here()
  f <- cl_function(function(a) {
    c(
      uniroot(function(z) z^2 - a, c(0, 4))$root, optimize(function(z) (z - a)^2, c(0, 9))$minimum,
      integrate(function(z) exp(-z / a), 0, Inf)$value
    )
  })
  expect_like_r(f(cl_array(c(4, 2.25), "float")), cbind(c(2, 1.5), c(4, 2.25), c(4, 2.25)), 2e-3)
})
