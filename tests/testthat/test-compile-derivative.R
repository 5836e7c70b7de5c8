differences <- function(f, x, step = 1e-5) {
  vapply(seq_along(x), function(k) {
    shift <- step * (seq_along(x) == k)
    (f(x + shift) - f(x - shift)) / (2 * step)
  }, f(x))
}

expect_gradients <- function(functions, point, a = c(0.5, 1.25), tolerance = 1e-6) {
  calls <- lapply(functions, function(g) bquote(cl_grad(.(g))(point * a)))
  f <- as.function(c(formals(function(a) NULL), as.call(c(quote(c), calls))))
  expected <- t(vapply(a, function(a) {
    unlist(lapply(functions, differences, point * a))
  }, numeric(length(functions) * length(point))))
  expect_like_r(unname(cl_function(f)(a)), expected, tolerance, tolerance)
}

test_that("a gradient goes through loops and branches", {
  array_types_here()
  newton <- function(p) {
    x <- 1
    while (abs(x^2 - p[1]) > 1e-6) x <- (x + p[1] / x) / 2
    for (k in 1:3) x <- if (x > p[2]) x - p[2] / 2 else x * p[2]
    x
  }
  expect_gradients(list(newton), c(3, 0.7), tolerance = 1e-4)
})

test_that("gradients of likelihoods, algebra and order statistics match differences", {
  skip_on_cran()
  skip_without_fp64()
  data <- c(0.9, 0.1, 0.5, 1.4, 2.3, 0.7)
  expect_gradients(point = c(0.9, 1.3, 0.4, 2.1, 0.6), list(
    function(p) sum(dgamma(data, p[1], p[2], log = TRUE), pnorm(data, p[3], p[4]), dt(p[5], p[1])),
    function(p) prod(p) + var(p) + median(p) + max(cumsum(sort(p)[1:2])) + sum(p[p > 1]^p[1]),
    function(p) {
      m <- diag(p[1:3]) + tcrossprod(p[3:5])
      log(det(m)) + sum(solve(m, p[1:3])) + sum(chol(m))
    },
    function(p) {
      path <- NULL
      for (k in 1:4) path <- c(path, sin(p[k]) * sum(path, 1))
      sum(sapply(path, function(z) ifelse(z > 1, sqrt(abs(z - 1)), z * p[5])))
    },
    function(p) integrate(function(z) exp(-p[1] * z), p[3], p[4])$value + lgamma(p[2])
  ))
})

test_that("a gradient has the form of its point, and may be made outside or taken again", {
  skip_on_cran()
  skip_without_fp64()
  g <- function(x, p, power = 3) p$scale * sum(p$beta^power) * x
  outside <- cl_grad(g, "p")
  h <- function(p) exp(p[1] * p[2]) + p[2]^3
  found <- cl_function(function(a) {
    list(
      p = outside(2, list(scale = a, beta = c(u = 1, w = a))),
      x = cl_grad(g)(a, list(scale = 2, beta = c(a, 0))),
      second = cl_hessian(h)(c(a, 1)), twice = cl_grad(cl_grad(sin))(a)
    )
  })(c(1, 2))
  expect_like_r(found$p$scale, c(4, 18))
  expect_like_r(found$p$beta, cbind(u = c(6, 12), w = c(6, 48)))
  expect_like_r(found$x, c(2, 16))
  expect_like_r(found$second[2, ], c(1, 3, 3, 4) * exp(2) + c(0, 0, 0, 6), 1e-14)
  expect_like_r(found$twice, -sin(1:2), 1e-14)
})

test_that("what has no derivative is refused", {
  array_types_here()
  refused <- function(g, ...) {
    expect_refusal(cl_function(function(a) cl_grad(g)(a))(1), "unsupported", ...)
  }
  refused(function(x) dbinom(2, x, 0.5), "`dbinom()` has no derivative in `size`")
  refused(function(x) rgamma(1, x), "draw from the gamma")
  refused(function(x) uniroot(function(z) z - x, c(0, 9))$root, "solution has no derivative")
  changing <- cl_function(function(a) cl_grad(function(x) a <<- x)(1))
  expect_refusal(changing(1), "unsupported", "cannot change")
})
